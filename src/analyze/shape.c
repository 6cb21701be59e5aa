#include "analyze/shape.h"

#include <math.h>

// A sampled heap's figures are fractions, and a change that is smaller than this is rounding.
static const double NO_CHANGE = 1e-4;

// Sums over the values at the ends of cycles 0 to n, each less the first value.
typedef struct {
  double values, squares, products; // The products are with the cycle's number.
  double change_squares;
} sums;

// `value` holds at the ends of the cycles from `from` up to, but not including, `to`.
static void add_level(sums *sum, double value, uint32_t from, uint32_t to) {
  double count = to - from;
  sum->values += count * value;
  sum->squares += count * value * value;
  sum->products += value * count * ((double)from + to - 1) / 2;
}

static void fit_line(emheap_shape *shape, const sums *sum) {
  double n = shape->cycles;
  double gain = emheap_gain(shape);
  double spread = n * (n + 1) * (n + 2) / 12; // of the cycles' numbers around their mean
  shape->slope = (sum->products - sum->values * n / 2) / spread;
  if (shape->cycles < 2) {
    return;
  }
  shape->change_deviation = sqrt(fmax(0, sum->change_squares - gain * gain / n) / (n - 1));
  double residuals =
      sum->squares - sum->values * sum->values / (n + 1) - shape->slope * shape->slope * spread;
  if (residuals <= NO_CHANGE) {
    return;
  }
  // The Durbin-Watson statistic gives the residuals' autocorrelation, which a short series
  // understates.
  double differences =
      sum->change_squares - 2 * shape->slope * gain + n * shape->slope * shape->slope;
  double correlation = 1 - differences / residuals / 2;
  correlation = fmin(0.95, fmax(0, correlation + (1 + 3 * correlation) / n));
  shape->slope_error = sqrt(residuals / (n - 1) / spread * (1 + correlation) / (1 - correlation));
}

emheap_shape emheap_shape_of(const emheap_history *history, emheap_step_figure figure,
                             uint32_t cycles) {
  emheap_shape shape = {.cycles = cycles, .is_periodic = true};
  sums sum = {0};
  uint32_t level_since = 0;
  uint32_t first_rise = 0;
  uint32_t period = 0;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_step, history->steps); i++) {
    const emheap_step *step = &EMHEAP_ITEMS(emheap_step, history->steps)[i];
    double change = step->figures[figure];
    if (step->cycle == 0) {
      shape.first = shape.last = shape.lowest = shape.highest = change;
    }
    if (step->cycle == 0 || step->cycle > cycles || fabs(change) < NO_CHANGE) {
      continue;
    }
    add_level(&sum, emheap_gain(&shape), level_since, step->cycle);
    level_since = step->cycle;
    sum.change_squares += change * change;
    shape.last += change;
    shape.lowest = fmin(shape.lowest, shape.last);
    shape.highest = fmax(shape.highest, shape.last);
    bool is_late = step->cycle > cycles / 2;
    shape.late_gain += is_late ? change : 0;
    if (change < 0) {
      shape.falls++;
      continue;
    }
    first_rise = shape.rises == 0 ? step->cycle : first_rise;
    period = shape.rises == 1 ? step->cycle - shape.last_rise : period;
    shape.is_periodic &= shape.rises == 0 || step->cycle - shape.last_rise == period;
    shape.smallest_step = shape.rises == 0 ? change : fmin(shape.smallest_step, change);
    shape.largest_step = fmax(shape.largest_step, change);
    shape.last_step = change;
    shape.risen += change;
    shape.rises++;
    shape.late_rises += is_late;
    shape.last_rise = step->cycle;
  }
  add_level(&sum, emheap_gain(&shape), level_since, cycles + 1);
  shape.is_periodic &= first_rise <= period && cycles - shape.last_rise < period;
  fit_line(&shape, &sum);
  return shape;
}

// Both use Wallace's approximation, which turns t into a normal deviate.

double emheap_chance_of(double estimate, double standard_error, uint32_t degrees_of_freedom) {
  if (estimate <= 0 || degrees_of_freedom == 0) {
    return 1;
  }
  if (standard_error <= 0) {
    return 0;
  }
  double t = estimate / standard_error;
  return erfc(sqrt((degrees_of_freedom - 0.5) * log1p(t * t / degrees_of_freedom) / 2)) / 2;
}

double emheap_errors_needed(double chance, uint32_t degrees_of_freedom) {
  // The normal tail is close to exp(-z²/2) / (z √(2π)), which one step solves well enough.
  double square = -2 * log(chance);
  square -= log(6.283185307 * square);
  return degrees_of_freedom ? sqrt(degrees_of_freedom * expm1(square / (degrees_of_freedom - 0.5)))
                            : 0;
}

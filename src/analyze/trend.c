#include "analyze/trend.h"

#include <math.h>

// The first mark of the second half. With an odd count, the mark in the middle is in neither half.
static uint32_t second_half(uint32_t count) { return count - count / 2; }

bool emheap_trend_begins_half(uint32_t mark, uint32_t count) {
  return mark == 0 || mark == second_half(count);
}

void emheap_trend_add(emheap_trend *trend, uint32_t mark, uint32_t count, double value) {
  if (mark == 0) {
    trend->first = trend->last = value;
  }
  trend->rises += value > trend->last;
  trend->fell |= value < trend->last;
  trend->last = value;
  int half = mark >= second_half(count);
  if (emheap_trend_begins_half(mark, count)) {
    trend->lowest[half] = trend->highest[half] = value;
  } else if (half == 1 || mark < count / 2) {
    trend->lowest[half] = fmin(trend->lowest[half], value);
    trend->highest[half] = fmax(trend->highest[half], value);
  }
}

double emheap_trend_growth(const emheap_trend *trend, uint32_t count) {
  if (!trend->fell) {
    return (trend->last - trend->first) / (count - 1);
  }
  double rise = fmin(trend->lowest[1] - trend->lowest[0], trend->highest[1] - trend->highest[0]);
  return fmax(rise, 0) / second_half(count);
}

// The statistics of one figure of a history, such as its live bytes at the end of each cycle.
// trend.h draws the conclusions.
#ifndef EMHEAP_ANALYZE_SHAPE_H
#define EMHEAP_ANALYZE_SHAPE_H

#include "analyze/history.h"

// The *late* cycles are the second half. With an odd count they have the one in the middle.
typedef struct {
  uint32_t cycles;
  double first, last; // the values at the start and at the end
  double lowest, highest;
  uint32_t rises, falls; // how many cycles ended higher, and lower, than they began
  uint32_t late_rises;
  uint32_t last_rise;                            // its cycle
  double last_step, smallest_step, largest_step; // the sizes of rises
  double late_gain;
  double risen;     // the sum of the rises
  bool is_periodic; // The rises are evenly spaced, from the start to the end.

  double change_deviation; // the standard deviation of a cycle's change
  // Of the least-squares line through the values: its slope, and the slope's standard error,
  // which is widened as far as neighbouring values lie on the same side of the line.
  double slope, slope_error;
} emheap_shape;

// Looks at the first `cycles` cycles, which must be at least 1.
emheap_shape emheap_shape_of(const emheap_history *history, emheap_step_figure figure,
                             uint32_t cycles);

static inline double emheap_gain(const emheap_shape *shape) { return shape->last - shape->first; }
static inline uint32_t emheap_late_cycles(uint32_t cycles) { return cycles - cycles / 2; }

// The chance that noise alone gives an estimate this far above 0, by Student's t distribution.
double emheap_chance_of(double estimate, double standard_error, uint32_t degrees_of_freedom);

// How many standard errors an estimate must have for that chance to be as low as `chance`.
double emheap_errors_needed(double chance, uint32_t degrees_of_freedom);

#endif

// Whether a figure grows from cycle to cycle, and by how much a cycle.
//
//     value at each mark     growth
//     100 116 132 148        16      The value never falls: its whole rise, divided by the cycles.
//     100 100 100 400        100     So a rare leak counts too.
//     100 900 100 900        0       The value falls at times: the rise from the first half of the
//     100 916 132 948        16      marks to the second, in their lowest or their highest value,
//                                    whichever is less. So a buffer that comes and goes is no leak.
#ifndef EMHEAP_ANALYZE_TREND_H
#define EMHEAP_ANALYZE_TREND_H

#include <stdbool.h>
#include <stdint.h>

// What the rule above needs to know of a series. It starts as all zeros.
typedef struct {
  double first, last;
  double lowest[2], highest[2]; // in each half of the marks
  uint32_t rises;               // how many cycles ended higher than they began
  bool fell;                    // whether any ended lower
} emheap_trend;

// Adds the value at a mark. There are `count` marks, numbered from 0, and they must come in order.
// A mark at which the value is unchanged may be skipped, unless it begins a half.
void emheap_trend_add(emheap_trend *trend, uint32_t mark, uint32_t count, double value);

// Whether `mark` is the first of either half of `count` marks.
bool emheap_trend_begins_half(uint32_t mark, uint32_t count);

// The growth a cycle, which is never below 0. `count` must be 2 or more.
double emheap_trend_growth(const emheap_trend *trend, uint32_t count);

#endif

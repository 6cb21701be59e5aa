// Whether one history grows from cycle to cycle, and by how much. docs/verdicts.md explains the
// rules to users, and test/unit/analyze/scenarios.c has the programs that they are measured on.
//
// Three series can show growth, and any one is enough:
//
// - The live blocks. A count shows a small leak that changing sizes would hide.
// - The blocks that have outlived every block that was freed, by the cycle of their birth. This
//   shows a leak among blocks that come and go.
// - The live bytes, for a buffer that grows.
//
// A series that never falls is judged by when it rose, and by how much:
//
//     at the end of each cycle            is                because
//     1  2  3  4  5  6  7  8  9 10        growing           it rises in most of the late cycles,
//     0  0  1  1  1  2  2  2  3  3        growing           or at even intervals.
//     0  0  0  0  0  0  1  1  1  1        perhaps growing   A late rise is as large as the others.
//     1  2  2  4  4  4  4  8  8  8        perhaps growing   So it is for a vector that doubles.
//     25 50 75 100 100 100 100 100 …      level             It has filled.
//     80 91 91 91 91 91 94 94 94 94       level             It is a high-water mark.
//
// A series that falls at times grows if its rise is too steady to be chance.
#ifndef EMHEAP_ANALYZE_TREND_H
#define EMHEAP_ANALYZE_TREND_H

#include "analyze/shape.h"

// What is known besides the history.
typedef struct {
  uint32_t cycles;
  bool knows_ages;
  bool is_mid_work;       // The snapshots were taken by the clock, and not between cycles of work.
  double sample_interval; // 0 if the figures are exact
  // How many of the histories that are being judged both rise and fall. The more there are, the
  // likelier it is that one of them rises by chance.
  uint32_t noisy_count;
} emheap_trend_context;

typedef enum { EMHEAP_LEVEL, EMHEAP_PERHAPS_GROWING, EMHEAP_GROWING } emheap_evidence;

typedef struct {
  emheap_evidence evidence;
  double bytes, blocks; // the growth a cycle; 0 if it is level
  uint32_t rises;       // in how many cycles it grew
  bool is_slowing;      // It rose at under half its mean rate in the late cycles.
  bool has_filled;      // Its blocks rose at first, never fell, and have long been level.
  bool is_settling;     // Its count rises only as blocks that last for some cycles pile up.
  double could_hide;    // if it is level: the bytes a cycle that would not have stood out
  // How many ends of cycles its oldest block from after the warm-up has been live at. UINT32_MAX if
  // the evidence does not rest on that block.
  uint32_t oldest_age;
  emheap_shape byte_shape, block_shape;
} emheap_trend;

emheap_trend emheap_judge_history(const emheap_history *history,
                                  const emheap_trend_context *context);

// Whether a history counts toward `noisy_count`.
bool emheap_is_noisy(const emheap_history *history, uint32_t cycles);

// How far a history's gain in bytes may be from the true one, because of sampling. 0 without it.
double emheap_sampling_error(const emheap_history *history, const emheap_trend_context *context);

#endif

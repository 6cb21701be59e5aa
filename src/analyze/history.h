// What some blocks have done from cycle to cycle. This is all that trend.h judges by.
//
// Only the cycles in which something changed have a step, so that many stacks and many cycles
// together stay cheap. Here a stack holds 2 blocks after the warm-up. In each cycle it frees one
// block from the cycle before, and allocates two:
//
//     cycle    live blocks    kept blocks
//     0        2              1             Cycle 0 is the level at the start.
//     1        +1             1
//     2        +1             2             `longest_life` is 1, and `deaths` is 2.
#ifndef EMHEAP_ANALYZE_HISTORY_H
#define EMHEAP_ANALYZE_HISTORY_H

#include "analyze/cycles.h"

typedef enum {
  EMHEAP_STEP_BYTES, // the change in live bytes
  EMHEAP_STEP_BLOCKS,
  EMHEAP_STEP_KEPT_BYTES, // of the blocks from this cycle that are live at the end of the last one
  EMHEAP_STEP_KEPT_BLOCKS,
  EMHEAP_STEP_FIGURES
} emheap_step_figure;

typedef struct {
  uint32_t cycle;
  double figures[EMHEAP_STEP_FIGURES];
} emheap_step;

// All zeros is an empty history.
typedef struct {
  emheap_buffer steps;   // emheap_step, in the order of their cycles
  uint32_t longest_life; // the most ends of cycles that a block was live at, and was then freed
  double deaths;         // how many blocks were freed in a later cycle than their own
} emheap_history;

// Adds a change in `cycle`, which is no earlier than any that the history has.
void emheap_history_add(emheap_history *history, uint32_t cycle, double bytes, double blocks);

// Adds `part` to `sum`. After the last part, call emheap_history_finish_sum.
void emheap_history_add_part(emheap_history *sum, const emheap_history *part);
void emheap_history_finish_sum(emheap_history *sum);

// Fills `histories` from a recording. `history_of` is by stack, and gives an index into those, or 0
// to leave the stack out. Returns whether the blocks' ages are known. If they are not, no block
// counts as freed in a later cycle.
bool emheap_read_histories(const emheap_recording *recording, const emheap_cycles *cycles,
                           const uint32_t *history_of, emheap_history *histories);

#endif

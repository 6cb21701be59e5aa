// Which of a recording's stacks a question is about, and which of them count as one. Stacks are
// matched by their frames' text, so a group can span two recordings.
#ifndef EMHEAP_ANALYZE_GROUPS_H
#define EMHEAP_ANALYZE_GROUPS_H

#include "analyze/replay.h"
#include "base/interner.h"

#define EMHEAP_ALL_HEAPS UINT32_MAX
#define EMHEAP_NO_HEAP (UINT32_MAX - 1)

// What a filter says about a frame. Regular expressions have been matched by then.
enum {
  EMHEAP_FOCUS = 1,  // A stack must have such a frame, if the filter requires it.
  EMHEAP_THREAD = 2, // Likewise.
  EMHEAP_IGNORE = 4, // A stack must have none.
};

typedef struct {
  const emheap_recording *recording;
  uint32_t heap;
  uint8_t required;
  uint8_t *frame_flags;
} emheap_selection;

// By ledger stack. The caller frees it.
bool *emheap_selected_stacks(const emheap_selection *selection);

typedef enum {
  EMHEAP_BY_PLACE,       // the same functions, lines and thread
  EMHEAP_ACROSS_THREADS, // the same functions and lines
  EMHEAP_BY_NAME,        // the same functions: what two builds have in common
} emheap_likeness;

typedef struct {
  emheap_likeness likeness;
  emheap_interner frames;
  emheap_interner paths;
} emheap_groups;

// By ledger stack: its group, up to `paths.count`, or 0 if it is not selected. The caller frees it.
uint32_t *emheap_group_stacks(emheap_groups *groups, const emheap_selection *selection);
void emheap_groups_free(emheap_groups *groups);

// A group's figures, and one stack to show for it.
typedef struct {
  double metrics[EMHEAP_METRIC_COUNT];
  double rank;
  const emheap_recording *recording;
  uint32_t stack; // 0: the group has no stack
  uint32_t rises; // see growth.h
} emheap_finding;

typedef struct {
  emheap_finding *items; // The caller frees it.
  uint32_t count;
  double totals[EMHEAP_METRIC_COUNT]; // of all that was selected, whatever its rank
} emheap_findings;

// Takes an item for each group, and keeps those that have a rank: gains first, each side by size.
emheap_findings emheap_rank_findings(emheap_finding *items, const emheap_groups *groups);

#endif

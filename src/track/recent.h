// The stacks that have allocated lately, so that most allocations never touch the call tree.
//
//     slot    frame     known
//     2       main      node 1      ┐
//     3       load                  │ fingerprint → the row of main → load → parse → push,
//     4       parse                 │               and the node that slot 3 can now be given
//     5       push                  ┘ ← top
//
// The key is a 64-bit fingerprint of the innermost slot that knows its node, and of those above it.
// A stack has a few keys, as its slots come to be known; docs/limits.md gives the odds of a clash.
//
// A hit gives its node to one slot, a quarter of the way up. So frames that last come to be known,
// and the next walk is shorter, while a deep stack is walked about four times over at most.
#ifndef EMHEAP_RECENT_H
#define EMHEAP_RECENT_H

#include "track/hot.h"
#include "track/thread.h"

// A hook can look its stack up before it has stamped its own slot. A seed then stands for that.
typedef enum { EMHEAP_HOOK_IS_ON_TOP, EMHEAP_HOOK_IS_MALLOC } emheap_seed;

typedef struct {
  uint64_t key;
  emheap_recent_stack *entry;
  emheap_slot *to_teach;
} emheap_lookup;

// `top` must be beneath the limit.
EMHEAP_HOT emheap_lookup emheap_look_up(const emheap_thread *thread, emheap_slot *top,
                                        emheap_seed seed) {
  // Both halves of each start are far above any frame or node, so no slot can cancel them.
  uint64_t key =
      seed == EMHEAP_HOOK_IS_MALLOC ? UINT64_C(0xd1b54a32d192ed03) : UINT64_C(0x8cb92ba72f3d8dd7);
  uint64_t word = 0;
  emheap_slot *slot = top + 1;
  do {
    __builtin_memcpy(&word, --slot, sizeof word);
    key = (__builtin_rotateleft64(key, 32) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  } while (word <= UINT32_MAX);
  return (emheap_lookup){key, &thread->recent[key >> thread->recent_shift],
                         top - (size_t)(top - slot) * 3 / 4};
}

// NULL for a miss.
EMHEAP_HOT emheap_ledger_row *emheap_recall(emheap_lookup lookup) {
  if (lookup.entry->key != lookup.key || !lookup.entry->row) {
    return NULL;
  }
  lookup.to_teach->known = lookup.entry->known;
  return lookup.entry->row;
}

// Once the slots have been given their nodes.
static inline void emheap_remember(emheap_lookup lookup, emheap_ledger_row *row) {
  *lookup.entry = (emheap_recent_stack){lookup.key, row, lookup.to_teach->known};
}

#endif

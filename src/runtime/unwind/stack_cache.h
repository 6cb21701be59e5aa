// A cache of the call stacks that have allocated lately, so that most allocations never touch the
// call tree. Each thread has its own. model/shadow_stack.h describes the slots that it reads.
//
//     slot    frame     node
//     2       main      1      ┐
//     3       load             │ key → the statistics of main → load → parse → push,
//     4       parse            │       and the node of main → load, for slot 3
//     5       push             ┘ ← top
//
// The key is a 64-bit hash of the innermost slot that has its node, and of all slots from there to
// the top. A stack has a few keys, because more of its slots get their nodes over time.
// docs/limits.md gives the odds of a collision.
//
// A hit fills in the node of one slot, a quarter of the way to the top. So long-lived frames get
// their nodes and the next lookup is shorter, while a deep stack is read about four times at most.
#ifndef EMHEAP_RUNTIME_UNWIND_STACK_CACHE_H
#define EMHEAP_RUNTIME_UNWIND_STACK_CACHE_H

#include "base/inline.h"
#include "runtime/threads/thread.h"

// Whether the hook's own frame is on the shadow stack. malloc looks its stack up before it stamps a
// slot, so its keys start from a different value instead.
typedef enum { EMHEAP_LEAF_IS_STAMPED, EMHEAP_LEAF_IS_MALLOC } emheap_leaf;

typedef struct {
  uint64_t key;
  emheap_cached_stack *entry; // where the stack is, or belongs
  emheap_slot *slot_to_fill;  // gets its node at a hit
} emheap_cache_probe;

// Hashes the stack. `top` must be lower than the shadow stack's limit.
EMHEAP_ALWAYS_INLINE emheap_cache_probe emheap_cache_probe_for(const emheap_thread *thread,
                                                               emheap_slot *top, emheap_leaf leaf) {
  // Both halves of each value are far above any frame or node, so no slot can cancel them.
  uint64_t key =
      leaf == EMHEAP_LEAF_IS_MALLOC ? UINT64_C(0xd1b54a32d192ed03) : UINT64_C(0x8cb92ba72f3d8dd7);
  uint64_t word = 0;
  emheap_slot *slot = top + 1;
  do {
    __builtin_memcpy(&word, --slot, sizeof word);
    key = ((key << 32 | key >> 32) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  } while (word <= UINT32_MAX); // The upper half is the slot's node.
  // In bytes, this takes half the instructions that it does in slots.
  size_t distance = (size_t)((char *)top - (char *)slot) * 3 / 4 / sizeof *slot * sizeof *slot;
  return (emheap_cache_probe){key, &thread->stack_cache[key >> thread->stack_cache_shift],
                              (emheap_slot *)((char *)top - distance)};
}

// NULL for a miss.
EMHEAP_ALWAYS_INLINE emheap_stack_stats *emheap_cache_lookup(emheap_cache_probe probe) {
  if (probe.entry->key != probe.key || !probe.entry->stack) {
    return NULL;
  }
  // The next lookup reads the slot as one word, and would have to wait for a store of half of it.
  typedef volatile uint64_t __attribute__((may_alias)) whole_slot;
  *(whole_slot *)probe.slot_to_fill =
      probe.slot_to_fill->frame | (uint64_t)probe.entry->node_plus_one << 32;
  return probe.entry->stack;
}

// Call after a miss, once every slot has been given its node.
static inline void emheap_cache_insert(emheap_cache_probe probe, emheap_stack_stats *stack) {
  *probe.entry = (emheap_cached_stack){probe.key, stack, probe.slot_to_fill->node_plus_one};
}

#endif

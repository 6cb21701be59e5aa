// A bad free is a free of a pointer that is no live block: a double free, or a pointer that the
// heap never gave out.
#ifndef EMHEAP_MODEL_BAD_FREE_H
#define EMHEAP_MODEL_BAD_FREE_H

#include <stdbool.h>
#include <stdint.h>

// An app keeps this many that differ in their stacks.
enum { EMHEAP_MAX_BAD_FREES = 32 };

// The bad frees that have the same stacks.
typedef struct {
  uint32_t node;       // the stack of the bad free
  uint32_t first_node; // the stack that had freed the block before; 0 if that is not known
  uint32_t stack;      // the id of the stack that had allocated it; 0 if that is not known
  uint64_t count;      // in an app, since the recording's last snapshot
} emheap_bad_free;

static inline bool emheap_bad_frees_match(const emheap_bad_free *a, const emheap_bad_free *b) {
  return a->node == b->node && a->first_node == b->first_node && a->stack == b->stack;
}

#endif

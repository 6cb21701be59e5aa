// Counts of blocks by size. Size class c has the sizes that take c bits: class 0 is size 0, class 1
// is 1, class 2 is 2 and 3, class 3 is 4 to 7, and so on.
#ifndef EMHEAP_MODEL_SIZE_HISTOGRAM_H
#define EMHEAP_MODEL_SIZE_HISTOGRAM_H

#include "model/stack_stats.h"

// Enough for every size below 2^40. Part of the recording format.
enum { EMHEAP_SIZE_CLASSES = 41 };

// What has been allocated and freed in each class.
typedef struct {
  struct {
    emheap_weight allocated;
    emheap_weight freed;
  } classes[EMHEAP_SIZE_CLASSES];
} emheap_size_histogram;

// EMHEAP_SIZE_CLASSES or more for a size that no class has.
static inline uint32_t emheap_size_class(uint64_t size) {
  return size ? 64 - (uint32_t)__builtin_clzll(size) : 0;
}

#endif

// Tells free, with one load, that a sampled heap does not have a block. Nearly every freed block is
// such a one, and a search of the block table would cost several loads and a mispredicted branch.
//
// Addresses that are a multiple of 256 KB apart share a counter of the table's blocks there:
//
//     blocks at 0x10020 and 0x50020     counts[0x1002] is 2
//     free(0x10030)                     counts[0x1003] is 0: surely absent
//     free(0x90020)                     counts[0x1002] is not 0: ask the table
//
// A counter that reaches its highest value stays there.
#ifndef EMHEAP_RUNTIME_BLOCKS_ADDRESS_FILTER_H
#define EMHEAP_RUNTIME_BLOCKS_ADDRESS_FILTER_H

#include <stdint.h>

enum { EMHEAP_FILTER_GRANULE_BITS = 4, EMHEAP_FILTER_COUNTERS = 16 * 1024 };

typedef struct {
  uint8_t counts[EMHEAP_FILTER_COUNTERS];
} emheap_address_filter;

static inline uint8_t *emheap_filter_count(emheap_address_filter *filter, uint64_t address) {
  return &filter->counts[(uint32_t)address >> EMHEAP_FILTER_GRANULE_BITS &
                         (EMHEAP_FILTER_COUNTERS - 1)];
}

// `change` is 1 or -1.
static inline void emheap_filter_add(emheap_address_filter *filter, uint64_t address, int change) {
  uint8_t *count = emheap_filter_count(filter, address);
  *count = (uint8_t)(*count == UINT8_MAX ? *count : *count + change);
}

#endif

// Finds the live block that an address is in, for the heap graph. The index, and what else a scan
// must remember, is in JS memory, because linear memory would never be given back.
#ifndef EMHEAP_BLOCK_INDEX_H
#define EMHEAP_BLOCK_INDEX_H

#include "track/block_order.h"
#include "track/js.h"

// js/bridge/graph.js has one array of numbers for each.
typedef enum {
  EMHEAP_STARTS,        // by block
  EMHEAP_ENDS,          // by block
  EMHEAP_LAST_SOURCES,  // by block: the last vertex that linked to it, plus 1
  EMHEAP_CLASSES,       // by block: its embind class, plus 1
  EMHEAP_FIRST_IN_ZONE, // by zone of addresses: how many blocks start before it
  EMHEAP_ROW_TRAITS,    // by ledger row
  EMHEAP_TYPE_NUMBERS,  // by symbol, and then by embind class: its name's number
} emheap_scratch;

static inline uintptr_t emheap_scratch_at(emheap_scratch array, uint32_t index) {
  return (uintptr_t)emheap_js_scratch_get(array, index);
}

#define EMHEAP_NO_BLOCK UINT32_MAX

typedef struct {
  uint32_t count;
  uintptr_t lowest;
  uintptr_t span;
} emheap_block_index;

// The tables must be frozen. False when JS has no memory for it.
bool emheap_index_blocks(emheap_block_index *index);

uint32_t emheap_search_blocks(const emheap_block_index *index, uintptr_t address);

static inline uint32_t emheap_block_around(const emheap_block_index *index, uintptr_t address) {
  return address - index->lowest < index->span ? emheap_search_blocks(index, address)
                                               : EMHEAP_NO_BLOCK;
}

#endif

// Finds the live block that contains an address, for the heap graph. Blocks are numbered from 0, by
// address. The index and the scan's other arrays are in JavaScript's memory, because linear memory
// would never be given back.
#ifndef EMHEAP_RUNTIME_INSPECT_BLOCK_INDEX_H
#define EMHEAP_RUNTIME_INSPECT_BLOCK_INDEX_H

#include "runtime/inspect/block_order.h"

// The arrays, with what indexes each. A zone is 1 KB of addresses.
typedef enum {
  EMHEAP_STARTS,        // by block
  EMHEAP_ENDS,          // by block
  EMHEAP_LAST_SOURCES,  // by block: the last vertex of the graph that linked to it, plus 1
  EMHEAP_CLASSES,       // by block: its embind class, plus 1
  EMHEAP_FIRST_IN_ZONE, // by zone: how many blocks start at lower addresses
  EMHEAP_STACK_TRAITS,  // by stack id
  EMHEAP_TYPE_NUMBERS,  // by symbol, and then by embind class: its name's number in the graph
} emheap_scratch;

static inline uintptr_t emheap_scratch_at(emheap_scratch array, uint32_t index) {
  return (uintptr_t)emheap_js_scratch_get(array, index);
}

#define EMHEAP_NO_BLOCK UINT32_MAX

typedef struct {
  uint32_t count;
  uintptr_t lowest; // the first block's address
  uintptr_t span;   // from there to the last block's end
} emheap_block_index;

// The caller holds all locks. False when JavaScript has no memory for the index.
bool emheap_index_blocks(emheap_block_index *index);

// The slow path of emheap_block_containing, for an address within the index's span.
uint32_t emheap_search_blocks(const emheap_block_index *index, uintptr_t address);

// The block's number, or EMHEAP_NO_BLOCK.
static inline uint32_t emheap_block_containing(const emheap_block_index *index, uintptr_t address) {
  return address - index->lowest < index->span ? emheap_search_blocks(index, address)
                                               : EMHEAP_NO_BLOCK;
}

#endif

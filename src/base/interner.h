// Gives distinct byte strings the ids 1, 2, 3…, and stores the strings end to end. Interning
// structs of one size therefore builds an array of them with no repeats. It uses malloc, so apps do
// not link it.
#ifndef EMHEAP_BASE_INTERNER_H
#define EMHEAP_BASE_INTERNER_H

#include "base/bytes.h"

// All zeros is empty.
typedef struct {
  emheap_buffer bytes;
  emheap_buffer ends;   // uint32_t: where each string ends in `bytes`
  emheap_buffer hashes; // uint32_t: each string's, which spares most comparisons and all rehashing
  uint32_t *slots;      // a hash table of ids, with linear probing; 0 is an empty slot
  uint32_t slot_count;  // a power of two
  uint32_t count;       // of the strings, and so the highest id
} emheap_interner;

// The string's id. A new string is copied, and gets the next id.
uint32_t emheap_intern(emheap_interner *interner, const void *bytes, size_t size);

// The string's id, or 0 if the string has not been interned.
uint32_t emheap_interner_find(const emheap_interner *interner, const void *bytes, size_t size);

// The string with this id. It is valid until the next emheap_intern.
emheap_string emheap_interned(const emheap_interner *interner, uint32_t id);

// Where the string with this id starts in `bytes`.
uint32_t emheap_interner_offset(const emheap_interner *interner, uint32_t id);

// Leaves the interner empty, and ready to be used again.
void emheap_interner_free(emheap_interner *interner);

#endif

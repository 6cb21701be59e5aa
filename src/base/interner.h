// Numbers distinct byte strings 1, 2, 3…, and keeps them end to end. Interning structs of one size
// therefore builds an array of them with no repeats.
#ifndef EMHEAP_BASE_INTERNER_H
#define EMHEAP_BASE_INTERNER_H

#include "base/bytes.h"

typedef struct {
  emheap_buffer bytes;
  emheap_buffer ends; // uint32_t
  uint32_t *slots;
  uint32_t slot_count;
  uint32_t count;
} emheap_interner;

uint32_t emheap_intern(emheap_interner *interner, const void *bytes, size_t size);

// 0 when it has not been interned.
uint32_t emheap_interner_find(const emheap_interner *interner, const void *bytes, size_t size);

emheap_string emheap_interned(const emheap_interner *interner, uint32_t id);

// Where a string starts in `bytes`.
uint32_t emheap_interner_offset(const emheap_interner *interner, uint32_t id);

void emheap_interner_free(emheap_interner *interner);

#endif

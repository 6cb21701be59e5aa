#include "base/interner.h"

#include <stdlib.h>

#include "base/hash.h"

uint32_t emheap_interner_offset(const emheap_interner *interner, uint32_t id) {
  return id > 1 ? EMHEAP_ITEMS(uint32_t, interner->ends)[id - 2] : 0;
}

emheap_string emheap_interned(const emheap_interner *interner, uint32_t id) {
  uint32_t start = emheap_interner_offset(interner, id);
  uint32_t size = emheap_interner_offset(interner, id + 1) - start;
  return (emheap_string){size > 0 ? (const char *)interner->bytes.bytes + start : "", size};
}

// The slot that holds the string's id, or the empty slot where the id belongs.
static uint32_t hash_of(emheap_string string) {
  return (uint32_t)emheap_hash_bytes(0, string.bytes, string.size);
}

// The slot that has the string's id, or the empty one where it belongs.
static uint32_t *slot_for(const emheap_interner *interner, emheap_string string, uint32_t hash) {
  for (uint32_t probe = hash;; probe++) {
    uint32_t *slot = &interner->slots[probe & (interner->slot_count - 1)];
    if (!*slot || (EMHEAP_ITEMS(uint32_t, interner->hashes)[*slot - 1] == hash &&
                   emheap_string_equals(emheap_interned(interner, *slot), string))) {
      return slot;
    }
  }
}

static void grow(emheap_interner *interner) {
  free(interner->slots);
  interner->slot_count = interner->slot_count ? interner->slot_count * 2 : 64;
  interner->slots = emheap_new_array(interner->slot_count, sizeof *interner->slots);
  for (uint32_t id = 1; id <= interner->count; id++) {
    uint32_t hash = EMHEAP_ITEMS(uint32_t, interner->hashes)[id - 1];
    *slot_for(interner, emheap_interned(interner, id), hash) = id;
  }
}

uint32_t emheap_intern(emheap_interner *interner, const void *bytes, size_t size) {
  if (interner->count >= interner->slot_count / 2) {
    grow(interner);
  }
  emheap_string string = {bytes, size};
  uint32_t hash = hash_of(string);
  uint32_t *slot = slot_for(interner, string, hash);
  if (!*slot) {
    emheap_append(&interner->bytes, bytes, size);
    uint32_t end = (uint32_t)interner->bytes.size;
    emheap_append(&interner->ends, &end, sizeof end);
    emheap_append(&interner->hashes, &hash, sizeof hash);
    *slot = ++interner->count;
  }
  return *slot;
}

uint32_t emheap_interner_find(const emheap_interner *interner, const void *bytes, size_t size) {
  emheap_string string = {bytes, size};
  return interner->count > 0 ? *slot_for(interner, string, hash_of(string)) : 0;
}

void emheap_interner_free(emheap_interner *interner) {
  emheap_buffer_free(&interner->bytes);
  emheap_buffer_free(&interner->ends);
  emheap_buffer_free(&interner->hashes);
  free(interner->slots);
  *interner = (emheap_interner){0};
}

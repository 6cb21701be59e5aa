// The one hash function behind every table.
#ifndef EMHEAP_HASH_H
#define EMHEAP_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t emheap_hash_add(uint64_t hash, uint64_t value) {
  hash = (hash + value + 1) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

static inline uint64_t emheap_hash_bytes(uint64_t hash, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    hash = emheap_hash_add(hash, (unsigned char)bytes[i]);
  }
  return emheap_hash_add(hash, size);
}

#endif

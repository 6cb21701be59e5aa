// The hash function of the search trees and the interner. It is fast, and not cryptographic.
#ifndef EMHEAP_BASE_HASH_H
#define EMHEAP_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

// Mixes `value` into `hash`. Start from 0.
static inline uint64_t emheap_hash_add(uint64_t hash, uint64_t value) {
  hash = (hash + value + 1) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

// Mixes in the bytes and their count, so that "ab" then "c" differs from "a" then "bc".
static inline uint64_t emheap_hash_bytes(uint64_t hash, const char *bytes, size_t size) {
  size_t i = 0;
  for (uint64_t word = 0; i + sizeof word <= size; i += sizeof word) {
    __builtin_memcpy(&word, bytes + i, sizeof word);
    hash = emheap_hash_add(hash, word);
  }
  for (; i < size; i++) {
    hash = emheap_hash_add(hash, (unsigned char)bytes[i]);
  }
  return emheap_hash_add(hash, size);
}

#endif

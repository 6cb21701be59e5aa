// Unsigned LEB128, the variable-length integer of wasm, protobuf and recordings: seven bits a byte,
// lowest first, with the top bit set in every byte but the last. 300 is 0xac 0x02.
#ifndef EMHEAP_BASE_VARINT_H
#define EMHEAP_BASE_VARINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/inline.h"

enum { EMHEAP_MAX_VARINT_SIZE = 10 };

// Returns how many bytes were written. `to` has room for EMHEAP_MAX_VARINT_SIZE.
EMHEAP_ALWAYS_INLINE size_t emheap_varint_encode(uint8_t *to, uint64_t number) {
  size_t size = 0;
  for (; number >= 0x80; number >>= 7) {
    to[size++] = (uint8_t)(number | 0x80);
  }
  to[size++] = (uint8_t)number;
  return size;
}

// Reads one number, taking each byte from `next_byte(input)`. False if the number is too long for
// 64 bits. Inlining turns `next_byte` into a direct call.
EMHEAP_ALWAYS_INLINE bool emheap_varint_decode(uint8_t (*next_byte)(void *input), void *input,
                                               uint64_t *number) {
  *number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    uint8_t byte = next_byte(input);
    *number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) {
      return true;
    }
  }
  return false;
}

#endif

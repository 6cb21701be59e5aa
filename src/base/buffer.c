#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/varint.h"

static void *checked(void *memory) {
  if (!memory) {
    (void)fputs("it needs more memory than there is\n", stderr);
    exit(EXIT_FAILURE);
  }
  return memory;
}

void *emheap_new_array(size_t count, size_t item_size) {
  return checked(calloc(count + 1, item_size));
}

void emheap_make_room(emheap_buffer *buffer, size_t more) {
  if (more > buffer->capacity - buffer->size) {
    buffer->capacity = buffer->size + more + buffer->size / 2 + 64;
    buffer->bytes = checked(realloc(buffer->bytes, buffer->capacity));
  }
}

void emheap_append(emheap_buffer *buffer, const void *bytes, size_t size) {
  if (size == 0) {
    return;
  }
  emheap_make_room(buffer, size);
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
}

void emheap_append_byte(emheap_buffer *buffer, uint8_t byte) {
  emheap_make_room(buffer, 1);
  buffer->bytes[buffer->size++] = byte;
}

void emheap_append_unsigned(emheap_buffer *buffer, uint64_t number) {
  emheap_make_room(buffer, EMHEAP_MAX_VARINT_SIZE);
  buffer->size += emheap_varint_encode(buffer->bytes + buffer->size, number);
}

void emheap_append_signed(emheap_buffer *buffer, int64_t number) {
  for (; number >= 0x40 || number < -0x40; number >>= 7) {
    emheap_append_byte(buffer, (uint8_t)(number | 0x80));
  }
  emheap_append_byte(buffer, (uint8_t)(number & 0x7f));
}

void emheap_append_sized(emheap_buffer *buffer, const void *bytes, size_t size) {
  emheap_append_unsigned(buffer, size);
  emheap_append(buffer, bytes, size);
}

void emheap_buffer_free(emheap_buffer *buffer) {
  free(buffer->bytes);
  *buffer = (emheap_buffer){0};
}

uint32_t emheap_count_up_to(const emheap_buffer *list, size_t item_size, uint32_t key) {
  uint32_t low = 0;
  uint32_t high = (uint32_t)(list->size / item_size);
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (*(const uint32_t *)(const void *)(list->bytes + middle * item_size) <= key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

#include "base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/varint.h"

void emheap_reject(emheap_reader *reader, const char *reason) {
  if (!*reader->error) {
    *reader->error = reason;
  }
  reader->at = reader->end;
}

emheap_reader emheap_read_part(emheap_reader *reader, size_t size) {
  if (size > (size_t)(reader->end - reader->at)) {
    emheap_reject(reader, EMHEAP_ENDS_TOO_SOON);
    size = 0;
  }
  reader->at += size;
  return (emheap_reader){reader->at - size, reader->at, reader->error};
}

static uint8_t next_byte(void *reader) { return emheap_read_byte(reader); }

uint64_t emheap_read_u64(emheap_reader *reader) {
  uint64_t number = 0;
  if (emheap_varint_decode(next_byte, reader, &number)) {
    return number;
  }
  emheap_reject(reader, "a number is too long");
  return 0;
}

uint32_t emheap_read_index(emheap_reader *reader, uint32_t limit) {
  uint64_t number = emheap_read_u64(reader);
  if (number >= limit) {
    emheap_reject(reader, "an index or a size is out of range");
    return 0;
  }
  return (uint32_t)number;
}

uint32_t emheap_read_u32(emheap_reader *reader) { return emheap_read_index(reader, UINT32_MAX); }

uint32_t emheap_read_count(emheap_reader *reader) {
  return emheap_read_index(reader, (uint32_t)(reader->end - reader->at) + 1);
}

emheap_reader emheap_read_sized(emheap_reader *reader) {
  return emheap_read_part(reader, emheap_read_u32(reader));
}

emheap_string emheap_read_string(emheap_reader *reader) {
  emheap_reader part = emheap_read_sized(reader);
  return (emheap_string){(const char *)part.at, (size_t)(part.end - part.at)};
}

uint32_t emheap_parse_decimal(emheap_string text, size_t *at) {
  uint32_t number = 0;
  for (; *at < text.size && text.bytes[*at] >= '0' && text.bytes[*at] <= '9'; ++*at) {
    number = number * 10 + (uint32_t)(text.bytes[*at] - '0');
  }
  return number;
}

static void *checked(void *memory) {
  if (!memory) {
    (void)fputs("it needs more memory than there is\n", stderr);
    exit(EXIT_FAILURE);
  }
  return memory;
}

// There is always an item 0, which is the index that a failed reader returns.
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

void emheap_append_rest(emheap_buffer *buffer, emheap_reader reader) {
  emheap_append(buffer, reader.at, (size_t)(reader.end - reader.at));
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

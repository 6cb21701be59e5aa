// Bytes and variable-length numbers, for the code that runs outside apps.
#ifndef EMHEAP_BASE_BYTES_H
#define EMHEAP_BASE_BYTES_H

#include <stdint.h>

#include "base/string.h"

// A reader that meets bad input records why in `*error`, where the first reason stays, and from
// then on is at its end and returns zeros. So a parser checks once, when it is done.
typedef struct {
  const uint8_t *at;
  const uint8_t *end;
  const char **error;
} emheap_reader;

#define EMHEAP_ENDS_TOO_SOON "it ends too soon"

void emheap_reject(emheap_reader *reader, const char *reason);

static inline bool emheap_has_more(const emheap_reader *reader) {
  return reader->at < reader->end && !*reader->error;
}

static inline uint8_t emheap_read_byte(emheap_reader *reader) {
  if (reader->at == reader->end) {
    emheap_reject(reader, EMHEAP_ENDS_TOO_SOON);
    return 0;
  }
  return *reader->at++;
}

uint64_t emheap_read_u64(emheap_reader *reader); // also skips a signed number
uint32_t emheap_read_u32(emheap_reader *reader);

// A number that must be below `limit`.
uint32_t emheap_read_index(emheap_reader *reader, uint32_t limit);

// The length of a list, which cannot be more than the bytes that are left.
uint32_t emheap_read_count(emheap_reader *reader);

emheap_reader emheap_read_part(emheap_reader *reader, size_t size);
emheap_reader emheap_read_sized(emheap_reader *reader);
emheap_string emheap_read_string(emheap_reader *reader);

// Reads the digits at `*at`, and moves it past them.
uint32_t emheap_parse_decimal(emheap_string text, size_t *at);

// This code never runs in an app, so running out of memory just ends it.
void *emheap_new_array(size_t count, size_t item_size);

// Bytes that grow, also used as a list of structs.
typedef struct {
  uint8_t *bytes;
  size_t size;
  size_t capacity;
} emheap_buffer;

void emheap_make_room(emheap_buffer *buffer, size_t more);
void emheap_append(emheap_buffer *buffer, const void *bytes, size_t size);
void emheap_append_byte(emheap_buffer *buffer, uint8_t byte);
void emheap_append_unsigned(emheap_buffer *buffer, uint64_t number);
void emheap_append_signed(emheap_buffer *buffer, int64_t number);
void emheap_append_sized(emheap_buffer *buffer, const void *bytes, size_t size);
void emheap_append_rest(emheap_buffer *buffer, emheap_reader reader);
void emheap_buffer_free(emheap_buffer *buffer);

// In a list sorted by each item's first field, a uint32_t: how many items have at most `key` there.
uint32_t emheap_count_up_to(const emheap_buffer *list, size_t item_size, uint32_t key);

#define EMHEAP_ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define EMHEAP_COUNT(type, buffer) ((uint32_t)((buffer).size / sizeof(type)))

#endif

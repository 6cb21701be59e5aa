// Reads untrusted bytes that are in memory, such as a wasm module, with every read checked against
// the end. Apps do not link this; they read through base/cursor.h.
#ifndef EMHEAP_BASE_BYTES_H
#define EMHEAP_BASE_BYTES_H

#include "base/buffer.h"
#include "base/string.h"

// A reader that meets bad input stores the reason in `*error`, moves to its end, and returns zeros
// from then on. So a parser checks once, when it is done. The readers for the parts of one input
// share their `error`, which keeps the first reason.
typedef struct {
  const uint8_t *at;
  const uint8_t *end;
  const char **error;
} emheap_reader;

// The reason given for a read past the end.
#define EMHEAP_ENDS_TOO_SOON "it ends too soon"

// Reports bad input. `reason` must outlive the reader.
void emheap_reject(emheap_reader *reader, const char *reason);

// False at the end, and after an error in any reader of the same input.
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

// Reads a varint. Also serves to skip a signed one.
uint64_t emheap_read_u64(emheap_reader *reader);

// Reads a varint that must be below UINT32_MAX.
uint32_t emheap_read_u32(emheap_reader *reader);

// Reads a varint that must be below `limit`.
uint32_t emheap_read_index(emheap_reader *reader, uint32_t limit);

// Reads the length of a list, which cannot be more than the number of bytes that are left.
uint32_t emheap_read_count(emheap_reader *reader);

// Moves past `size` bytes, and returns a reader for them.
emheap_reader emheap_read_part(emheap_reader *reader, size_t size);

// These two move past a varint and that many bytes, and return the bytes without copying them.
emheap_reader emheap_read_sized(emheap_reader *reader);
emheap_string emheap_read_string(emheap_reader *reader);

// A buffer's bytes, until it next changes.
static inline emheap_string emheap_string_in(const emheap_buffer *buffer) {
  return (emheap_string){buffer->size > 0 ? (const char *)buffer->bytes : "", buffer->size};
}

// Appends the bytes that `reader` has not read yet.
void emheap_append_rest(emheap_buffer *buffer, emheap_reader reader);

#endif

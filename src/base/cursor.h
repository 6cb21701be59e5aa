// Reads numbers and strings through a small window, from bytes that need not be in this program's
// memory. It allocates nothing, so an app can use it to read its recording, which JS holds.
#ifndef EMHEAP_BASE_CURSOR_H
#define EMHEAP_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes that can only be read by copying a range of them.
typedef struct {
  void (*read)(const void *context, uint64_t at, void *to, size_t size);
  const void *context;
  uint64_t size;
} emheap_source;

// A position in a source. Reading past `end`, or a bad number, sets `damaged` and moves the cursor
// to its end, where every read gives 0. So a parser checks `damaged` once, when it is done.
typedef struct {
  const emheap_source *source;
  uint64_t at;
  uint64_t end;
  bool damaged;
  uint64_t window_at; // `window` is a copy of the source from here up to `window_end`
  uint64_t window_end;
  uint8_t window[256];
} emheap_cursor;

// A range of a source's bytes.
typedef struct {
  uint64_t at;
  uint32_t size;
} emheap_span;

// A cursor for the bytes from `at` up to, but not including, `end`.
emheap_cursor emheap_cursor_over(const emheap_source *source, uint64_t at, uint64_t end);

// Reads one byte, and refills the window if it has been used up.
uint8_t emheap_next_byte(emheap_cursor *cursor);

// Reads four bytes, little-endian.
uint32_t emheap_next_word(emheap_cursor *cursor);

// Reads a varint.
uint64_t emheap_next_number(emheap_cursor *cursor);

// Reads a varint, which damages the cursor unless it is below `limit` and fits in 32 bits.
uint32_t emheap_next_below(emheap_cursor *cursor, uint64_t limit);

// Moves past a varint and that many bytes, and returns where the bytes are.
emheap_span emheap_next_string(emheap_cursor *cursor);

#endif

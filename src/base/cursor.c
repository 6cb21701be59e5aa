#include "base/cursor.h"

#include "base/varint.h"

emheap_cursor emheap_cursor_over(const emheap_source *source, uint64_t at, uint64_t end) {
  return (emheap_cursor){.source = source, .at = at, .end = end};
}

static uint32_t damage(emheap_cursor *cursor) {
  cursor->damaged = true;
  cursor->at = cursor->end;
  return 0;
}

uint8_t emheap_next_byte(emheap_cursor *cursor) {
  if (cursor->at >= cursor->end) {
    return (uint8_t)damage(cursor);
  }
  if (cursor->at >= cursor->window_end) {
    uint64_t left = cursor->end - cursor->at;
    size_t size = left < sizeof cursor->window ? (size_t)left : sizeof cursor->window;
    cursor->source->read(cursor->source->context, cursor->at, cursor->window, size);
    cursor->window_at = cursor->at;
    cursor->window_end = cursor->at + size;
  }
  return cursor->window[cursor->at++ - cursor->window_at];
}

uint32_t emheap_next_word(emheap_cursor *cursor) {
  uint32_t word = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    word |= (uint32_t)emheap_next_byte(cursor) << shift;
  }
  return word;
}

static uint8_t emheap_next_varint_byte(void *cursor) { return emheap_next_byte(cursor); }

uint64_t emheap_next_number(emheap_cursor *cursor) {
  uint64_t number = 0;
  return emheap_varint_decode(emheap_next_varint_byte, cursor, &number) ? number : damage(cursor);
}

uint32_t emheap_next_below(emheap_cursor *cursor, uint64_t limit) {
  uint64_t number = emheap_next_number(cursor);
  return number < limit && number <= UINT32_MAX ? (uint32_t)number : damage(cursor);
}

emheap_span emheap_next_string(emheap_cursor *cursor) {
  uint32_t size = emheap_next_below(cursor, UINT32_MAX);
  if (size > cursor->end - cursor->at) {
    size = damage(cursor);
  }
  cursor->at += size;
  return (emheap_span){cursor->at - size, size};
}

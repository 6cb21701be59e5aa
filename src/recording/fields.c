#include "recording/fields.h"

enum { PIECE_SIZE = 128 };

void emheap_put_range(emheap_writer *writer, const emheap_source *source, uint64_t at,
                      uint64_t size) {
  for (uint64_t end = at + size; at < end && !writer->failed; at += PIECE_SIZE) {
    char piece[PIECE_SIZE];
    size_t part = end - at < PIECE_SIZE ? (size_t)(end - at) : PIECE_SIZE;
    source->read(source->context, at, piece, part);
    emheap_put_bytes(writer, piece, part);
  }
}

void emheap_put_text_field(emheap_writer *writer, const emheap_text *text,
                           const emheap_source *texts) {
  emheap_put_varint(writer, text->size);
  if (text->bytes) {
    emheap_put_bytes(writer, text->bytes + text->offset, text->size);
  } else {
    emheap_put_range(writer, texts, text->offset, text->size);
  }
}

emheap_text emheap_next_text_field(emheap_cursor *cursor) {
  emheap_span span = emheap_next_string(cursor);
  return (emheap_text){.offset = (uint32_t)span.at, .size = span.size};
}

void emheap_put_counters_field(emheap_writer *writer, const emheap_counters_field *counters) {
  emheap_put_varint(writer, counters->count);
  for (uint32_t i = 0; i < counters->count; i++) {
    emheap_put_varint(writer, counters->values[i]);
  }
}

emheap_counters_field emheap_next_counters_field(emheap_cursor *cursor) {
  emheap_counters_field counters = {0};
  for (uint32_t left = emheap_next_below(cursor, UINT32_MAX); left > 0 && !cursor->damaged;
       left--) {
    uint64_t value = emheap_next_number(cursor);
    if (counters.count < EMHEAP_MAX_COUNTERS) {
      counters.values[counters.count++] = value;
    }
  }
  return counters;
}

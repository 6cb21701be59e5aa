#include "symbolize/source_map.h"

#include <string.h>

// A VLQ has five bits a digit, lowest first, and its sign in the lowest bit of all. Each field of a
// segment is the difference from that field in the segment before.
static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
enum { DIGIT_BITS = 5, CONTINUES = 1 << DIGIT_BITS };

static int64_t read_vlq(emheap_reader *reader) {
  uint64_t bits = 0;
  for (int shift = 0; shift < 40; shift += DIGIT_BITS) {
    const char *found = memchr(BASE64, emheap_read_byte(reader), sizeof BASE64 - 1);
    if (!found) {
      break;
    }
    uint64_t digit = (uint64_t)(found - BASE64);
    bits |= (digit & (CONTINUES - 1)) << shift;
    if (digit < CONTINUES) {
      return bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
    }
  }
  emheap_reject(reader, "its source map is damaged");
  return 0;
}

static void append_vlq(emheap_buffer *out, int64_t number) {
  uint64_t bits = number < 0 ? (uint64_t)-number << 1 | 1 : (uint64_t)number << 1;
  for (; bits >= CONTINUES; bits >>= DIGIT_BITS) {
    emheap_append_byte(out, (uint8_t)BASE64[(bits & (CONTINUES - 1)) | CONTINUES]);
  }
  emheap_append_byte(out, (uint8_t)BASE64[bits]);
}

static bool segment_goes_on(const emheap_reader *reader) {
  return emheap_has_more(reader) && *reader->at != ',';
}

void emheap_read_mappings(const emheap_buffer *mappings, emheap_buffer *list) {
  enum { OFFSET, SOURCE, LINE, FIELDS = 5 };
  if (mappings->size == 0) {
    return;
  }
  const char *error = NULL;
  emheap_reader reader = {mappings->bytes, mappings->bytes + mappings->size, &error};
  uint32_t fields[FIELDS] = {0};
  while (emheap_has_more(&reader)) {
    int count = 0;
    for (; count < FIELDS && segment_goes_on(&reader); count++) {
      fields[count] += (uint32_t)read_vlq(&reader);
    }
    emheap_mapping mapping = {.offset = fields[OFFSET], .source = UINT32_MAX};
    if (count > LINE) {
      mapping = (emheap_mapping){fields[OFFSET], fields[SOURCE], fields[LINE] + 1};
    }
    emheap_append(list, &mapping, sizeof mapping);
    emheap_read_part(&reader, emheap_has_more(&reader)); // the comma
  }
}

const char *emheap_relocate_mappings(const emheap_buffer *mappings,
                                     const emheap_offset_map *offsets, emheap_buffer *out) {
  const char *error = NULL;
  if (mappings->size == 0) {
    return NULL;
  }
  emheap_reader reader = {mappings->bytes, mappings->bytes + mappings->size, &error};
  int64_t old_offset = 0;
  int64_t new_offset = 0;
  while (emheap_has_more(&reader)) {
    old_offset += read_vlq(&reader);
    int64_t moved = emheap_offset_map_lookup(offsets, (uint32_t)old_offset);
    append_vlq(out, moved - new_offset);
    new_offset = moved;
    // The segment's other fields stay as they are.
    for (uint8_t byte = 0; byte != ',' && emheap_has_more(&reader);) {
      byte = emheap_read_byte(&reader);
      emheap_append_byte(out, byte);
    }
  }
  return error;
}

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

// A segment has the first one, four or five of these.
enum { OFFSET, SOURCE, LINE, COLUMN, NAME, FIELDS };

const char *emheap_read_mappings(const emheap_buffer *text, emheap_buffer *list) {
  if (text->size == 0) {
    return NULL;
  }
  const char *error = NULL;
  emheap_reader reader = {text->bytes, text->bytes + text->size, &error};
  uint32_t fields[FIELDS] = {0};
  while (emheap_has_more(&reader)) {
    int count = 0;
    for (; count < FIELDS && segment_goes_on(&reader); count++) {
      fields[count] += (uint32_t)read_vlq(&reader);
    }
    emheap_mapping mapping = {.offset = fields[OFFSET],
                              .source = count > COLUMN ? fields[SOURCE] : EMHEAP_UNMAPPED,
                              .line = fields[LINE],
                              .column = fields[COLUMN],
                              .name = count > NAME ? fields[NAME] : EMHEAP_UNMAPPED};
    emheap_append(list, &mapping, sizeof mapping);
    emheap_read_part(&reader, emheap_has_more(&reader)); // the comma
  }
  return error;
}

void emheap_write_mappings(const emheap_buffer *list, const emheap_offset_map *offsets,
                           emheap_buffer *text) {
  int64_t previous[FIELDS] = {0};
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_mapping, *list); i++) {
    emheap_mapping mapping = EMHEAP_ITEMS(emheap_mapping, *list)[i];
    uint32_t fields[FIELDS] = {emheap_offset_map_lookup(offsets, mapping.offset), mapping.source,
                               mapping.line, mapping.column, mapping.name};
    int count = mapping.name == EMHEAP_UNMAPPED ? NAME : FIELDS;
    if (i > 0) {
      emheap_append_byte(text, ',');
    }
    for (int field = 0; field < (mapping.source == EMHEAP_UNMAPPED ? SOURCE : count); field++) {
      append_vlq(text, fields[field] - previous[field]);
      previous[field] = fields[field];
    }
  }
}

emheap_mapping emheap_mapping_at(const emheap_buffer *list, uint32_t offset) {
  uint32_t count = emheap_count_up_to(list, sizeof(emheap_mapping), offset);
  return count > 0 ? EMHEAP_ITEMS(emheap_mapping, *list)[count - 1]
                   : (emheap_mapping){.source = EMHEAP_UNMAPPED, .name = EMHEAP_UNMAPPED};
}

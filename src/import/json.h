// Reads JSON in place, with no tree: a value is a place in the text. The text is checked once, as a
// whole, so nothing else here can fail. A value of the wrong type reads as empty, or as 0.
#ifndef EMHEAP_IMPORT_JSON_H
#define EMHEAP_IMPORT_JSON_H

#include "base/bytes.h"

enum { EMHEAP_DEEPEST_JSON = 64 };

// `at` is NULL for a value that is not there.
typedef struct {
  const char *at;
  const char *end; // of the whole text
} emheap_json;

// Without a value when the text is not JSON, or nests too deeply. `*stop` is then where.
emheap_json emheap_json_parse(emheap_string text, size_t *stop);

emheap_json emheap_json_member(emheap_json object, const char *key);
emheap_json emheap_json_first(emheap_json array);
emheap_json emheap_json_next(emheap_json item);

#define EMHEAP_EACH(item, array)                                                                   \
  for (emheap_json(item) = emheap_json_first(array); (item).at; (item) = emheap_json_next(item))

bool emheap_json_is_array(emheap_json value);
bool emheap_json_is_string(emheap_json value);
bool emheap_json_is_number(emheap_json value);
bool emheap_json_is_true(emheap_json value);
double emheap_json_number(emheap_json value);

// `otherwise` unless it is a number from 0 up to but not including `limit`.
uint32_t emheap_json_index(emheap_json value, uint32_t limit, uint32_t otherwise);

// Decodes into `buffer`, in place of what that held.
emheap_string emheap_json_string(emheap_json value, emheap_buffer *buffer);
bool emheap_json_equals(emheap_json value, const char *text);

#endif

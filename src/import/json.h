// Reads the values of a JSON document. The parsing is a library's: see json_host.h.
//
// Only parsing can fail. A value that is missing or of the wrong type reads as empty, or as 0, so
// lookups can be chained:
//
//     EMHEAP_EACH(frame, emheap_json_member(emheap_json_member(root, "shared"), "frames")) { … }
#ifndef EMHEAP_IMPORT_JSON_H
#define EMHEAP_IMPORT_JSON_H

#include "base/bytes.h"
#include "import/json_host.h"

// One value of the document. All zeros is a missing value.
typedef struct {
  emheap_json_type type;
  double content; // a number's value, or the host's handle
  uint32_t array; // the handle of the array that the value is an item of
  uint32_t next;  // the index of the following item; 0 if the value is not an item
} emheap_json;

// Returns the root. Values of an earlier document may no longer be used. If the text is not JSON,
// the root is missing, and `message`, unless it is NULL, gets the parser's explanation.
emheap_json emheap_json_parse(emheap_string text, emheap_buffer *message);

// Each of these gives a missing value if there is no such member or item.
emheap_json emheap_json_member(emheap_json object, const char *key);
emheap_json emheap_json_first(emheap_json array);
emheap_json emheap_json_next(emheap_json item);

// A loop over an array, which declares the variable `item`.
#define EMHEAP_EACH(item, array)                                                                   \
  for (emheap_json(item) = emheap_json_first(array); emheap_json_exists(item);                     \
       (item) = emheap_json_next(item))

static inline bool emheap_json_exists(emheap_json value) {
  return value.type != EMHEAP_JSON_MISSING;
}

static inline bool emheap_json_is_array(emheap_json value) {
  return value.type == EMHEAP_JSON_ARRAY;
}

static inline bool emheap_json_is_string(emheap_json value) {
  return value.type == EMHEAP_JSON_STRING;
}

static inline bool emheap_json_is_number(emheap_json value) {
  return value.type == EMHEAP_JSON_NUMBER;
}

static inline bool emheap_json_is_true(emheap_json value) { return value.type == EMHEAP_JSON_TRUE; }

static inline double emheap_json_number(emheap_json value) {
  return emheap_json_is_number(value) ? value.content : 0;
}

// The value if it is a number from 0 up to but not including `limit`, and else `otherwise`.
uint32_t emheap_json_index(emheap_json value, uint32_t limit, uint32_t otherwise);

// A string's UTF-8 bytes. They are put in `buffer`, in place of what that held.
emheap_string emheap_json_string(emheap_json value, emheap_buffer *buffer);

// Whether the value is a string with this text.
bool emheap_json_equals(emheap_json value, const char *text);

#endif

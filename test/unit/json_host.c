// The JSON host of the native tests: src/import/json_host.h, answered by the Jansson library.
#include "import/json_host.h"

#include <jansson.h>
#include <string.h>

#include "base/bytes.h"

static json_t *document;
static emheap_buffer values; // json_t *: a handle is an index into this list

static json_t *value_of(uint32_t handle) { return EMHEAP_ITEMS(json_t *, values)[handle]; }

static emheap_json_type found(json_t *value, double *content) {
  static const emheap_json_type TYPES[] = {
      [JSON_OBJECT] = EMHEAP_JSON_OBJECT, [JSON_ARRAY] = EMHEAP_JSON_ARRAY,
      [JSON_STRING] = EMHEAP_JSON_STRING, [JSON_REAL] = EMHEAP_JSON_NUMBER,
      [JSON_TRUE] = EMHEAP_JSON_TRUE,     [JSON_FALSE] = EMHEAP_JSON_FALSE,
      [JSON_NULL] = EMHEAP_JSON_NULL};
  if (!value) {
    return EMHEAP_JSON_MISSING;
  }
  *content = json_is_real(value) ? json_real_value(value) : EMHEAP_COUNT(void *, values);
  emheap_append(&values, (const void *)&value, sizeof(void *));
  return TYPES[json_typeof(value)];
}

emheap_json_type emheap_json_host_parse(const char *text, size_t size, double *content) {
  json_error_t error;
  json_decref(document);
  values.size = 0;
  document =
      json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
  if (document) {
    return found(document, content);
  }
  document = json_string_nocheck(error.text);
  found(document, content);
  return EMHEAP_JSON_MISSING;
}

emheap_json_type emheap_json_host_member(uint32_t object, const char *key, size_t key_size,
                                         double *content) {
  return found(json_object_getn(value_of(object), key, key_size), content);
}

emheap_json_type emheap_json_host_item(uint32_t array, uint32_t index, double *content) {
  return found(json_array_get(value_of(array), index), content);
}

size_t emheap_json_host_string(uint32_t string, uint8_t *to, size_t capacity) {
  size_t size = json_string_length(value_of(string));
  if (size > 0 && size <= capacity) {
    memcpy(to, json_string_value(value_of(string)), size);
  }
  return size;
}

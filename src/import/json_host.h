// The functions through which C reads JSON that a library outside it has parsed. In the analyzer
// they are imports: js/analysis/json-host.js answers them with JSON.parse. Native tests link
// test/unit/json_host.c. Only json.c calls them.
//
// The host holds one parsed document at a time. A function that finds a value returns its type, and
// sets `*content` to a number's value, or to the handle of a string, an array or an object.
#ifndef EMHEAP_IMPORT_JSON_HOST_H
#define EMHEAP_IMPORT_JSON_HOST_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
  EMHEAP_JSON_MISSING, // There is no such member or item, or the text is not JSON.
  EMHEAP_JSON_NULL,
  EMHEAP_JSON_FALSE,
  EMHEAP_JSON_TRUE,
  EMHEAP_JSON_NUMBER,
  EMHEAP_JSON_STRING,
  EMHEAP_JSON_ARRAY,
  EMHEAP_JSON_OBJECT,
} emheap_json_type;

#ifdef __wasm__
#define EMHEAP_JSON_IMPORT(name) __attribute__((import_module("json"), import_name(name)))
#else
#define EMHEAP_JSON_IMPORT(name)
#endif

// Parses UTF-8 text, in place of the last document, and finds its root. If the text is not JSON,
// `*content` is the handle of a string with the parser's message.
EMHEAP_JSON_IMPORT("parse")
emheap_json_type emheap_json_host_parse(const char *text, size_t size, double *content);

// Finds the member of an object.
EMHEAP_JSON_IMPORT("member")
emheap_json_type emheap_json_host_member(uint32_t object, const char *key, size_t key_size,
                                         double *content);

// Finds the item of an array.
EMHEAP_JSON_IMPORT("item")
emheap_json_type emheap_json_host_item(uint32_t array, uint32_t index, double *content);

// Copies a string out as UTF-8, and returns its size. A result above `capacity` means that nothing
// was copied, and is a capacity that is enough.
EMHEAP_JSON_IMPORT("string")
size_t emheap_json_host_string(uint32_t string, uint8_t *to, size_t capacity);

#endif

// A view of text that need not end in a zero byte, and comparisons of such views.
#ifndef EMHEAP_BASE_STRING_H
#define EMHEAP_BASE_STRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Does not own its bytes.
typedef struct {
  const char *bytes;
  size_t size;
} emheap_string;

// A view of a C string, without its zero byte.
emheap_string emheap_string_of(const char *text);

// Compares byte for byte. An empty string's `bytes` may be NULL.
bool emheap_string_equals(emheap_string a, emheap_string b);

// Whether `text` begins with the C string `prefix`.
bool emheap_string_starts_with(emheap_string text, const char *prefix);

// Whether `name` equals one of `patterns`, a list that ends in NULL. A pattern that ends in '*'
// matches any ending.
bool emheap_name_matches(emheap_string name, const char *const *patterns);

// Reads the decimal digits at index `*at`, and moves `*at` past them. 0 if there are none. The
// result wraps at 2^32.
uint32_t emheap_parse_decimal(emheap_string text, size_t *at);

#endif

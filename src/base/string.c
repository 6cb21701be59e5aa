#include "base/string.h"

#include <string.h>

emheap_string emheap_string_of(const char *text) { return (emheap_string){text, strlen(text)}; }

bool emheap_string_equals(emheap_string a, emheap_string b) {
  if (a.size != b.size) {
    return false;
  }
  // In wasm, memcmp goes a byte at a time unless both strings are aligned.
  size_t at = 0;
  while (at + sizeof(uint64_t) <= a.size &&
         memcmp(a.bytes + at, b.bytes + at, sizeof(uint64_t)) == 0) {
    at += sizeof(uint64_t);
  }
  return at == a.size || memcmp(a.bytes + at, b.bytes + at, a.size - at) == 0;
}

// How many of the first bytes are alike. Most pairs differ at once, so `other` is not measured
// first.
static size_t common_size(emheap_string text, const char *other) {
  size_t size = 0;
  while (size < text.size && other[size] && other[size] == text.bytes[size]) {
    size++;
  }
  return size;
}

bool emheap_string_starts_with(emheap_string text, const char *prefix) {
  return !prefix[common_size(text, prefix)];
}

bool emheap_name_matches(emheap_string name, const char *const *patterns) {
  for (; *patterns; patterns++) {
    size_t size = common_size(name, *patterns);
    const char *rest = *patterns + size;
    bool has_matched_star = !*rest && size > 0 && rest[-1] == '*';
    if (*rest ? rest[0] == '*' && !rest[1] : size == name.size || has_matched_star) {
      return true;
    }
  }
  return false;
}

uint32_t emheap_parse_decimal(emheap_string text, size_t *at) {
  uint32_t number = 0;
  for (; *at < text.size && text.bytes[*at] >= '0' && text.bytes[*at] <= '9'; ++*at) {
    number = number * 10 + (uint32_t)(text.bytes[*at] - '0');
  }
  return number;
}

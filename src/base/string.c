#include "base/string.h"

#include <string.h>

emheap_string emheap_string_of(const char *text) { return (emheap_string){text, strlen(text)}; }

bool emheap_string_equals(emheap_string a, emheap_string b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static bool starts_with(emheap_string text, emheap_string prefix) {
  return text.size >= prefix.size &&
         emheap_string_equals((emheap_string){text.bytes, prefix.size}, prefix);
}

bool emheap_string_starts_with(emheap_string text, const char *prefix) {
  return starts_with(text, emheap_string_of(prefix));
}

bool emheap_name_matches(emheap_string name, const char *const *patterns) {
  for (; *patterns; patterns++) {
    emheap_string pattern = emheap_string_of(*patterns);
    bool open = pattern.bytes[pattern.size - 1] == '*';
    pattern.size -= open;
    if (open ? starts_with(name, pattern) : emheap_string_equals(name, pattern)) {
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

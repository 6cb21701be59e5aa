#include "symbolize/rust_names.h"

#include <string.h>

enum { HASH_DIGITS = 16, HASH_SIZE = sizeof "::h" - 1 + HASH_DIGITS };

static const char *const ESCAPES[][2] = {
    {"..", "::"},  {"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"},
    {"$GT$", ">"}, {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},
};

static emheap_string after(emheap_string text, size_t count) {
  return (emheap_string){text.bytes + count, text.size - count};
}

// How many lower-case hex digits `text` begins with. `value` gets the last eight of them.
static size_t read_hex(emheap_string text, uint32_t *value) {
  static const char DIGITS[] = "0123456789abcdef";
  size_t count = 0;
  *value = 0;
  for (; count < text.size; count++) {
    const char *digit = memchr(DIGITS, text.bytes[count], sizeof DIGITS - 1);
    if (!digit) {
      break;
    }
    *value = *value << 4 | (uint32_t)(digit - DIGITS);
  }
  return count;
}

static bool ends_in_hash(emheap_string name) {
  return name.size > HASH_SIZE &&
         emheap_string_starts_with(after(name, name.size - HASH_SIZE), "::h") &&
         read_hex(after(name, name.size - HASH_DIGITS), &(uint32_t){0}) == HASH_DIGITS;
}

static void append_utf8(emheap_buffer *out, uint32_t code) {
  static const uint8_t FIRST_BITS[] = {0, 0xC0, 0xE0, 0xF0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  emheap_append_byte(out, (uint8_t)(FIRST_BITS[more] | code >> 6 * more));
  while (more-- > 0) {
    emheap_append_byte(out, 0x80 | (code >> 6 * more & 0x3F));
  }
}

// Appends what the escape or the byte at the start of `text` stands for, and returns its size.
static size_t append_unescaped(emheap_buffer *out, emheap_string text) {
  for (size_t i = 0; i < sizeof ESCAPES / sizeof *ESCAPES; i++) {
    if (emheap_string_starts_with(text, ESCAPES[i][0])) {
      emheap_append(out, ESCAPES[i][1], strlen(ESCAPES[i][1]));
      return strlen(ESCAPES[i][0]);
    }
  }
  uint32_t code = 0;
  size_t digits = emheap_string_starts_with(text, "$u") ? read_hex(after(text, 2), &code) : 0;
  if (digits > 0 && code <= 0x10FFFF && emheap_string_starts_with(after(text, 2 + digits), "$")) {
    append_utf8(out, code);
    return digits + 3;
  }
  emheap_append_byte(out, (uint8_t)text.bytes[0]);
  return 1;
}

emheap_string emheap_demangle_rust(emheap_string name, emheap_buffer *scratch) {
  if (!ends_in_hash(name)) {
    return name;
  }
  scratch->size = 0;
  name.size -= HASH_SIZE;
  for (size_t at = 0; at < name.size;) {
    // A part of the path may not begin with an escape, so the compiler puts a "_" before one.
    bool starts_part = at == 0 || name.bytes[at - 1] == ':';
    at += starts_part && emheap_string_starts_with(after(name, at), "_$");
    at += append_unescaped(scratch, after(name, at));
  }
  return (emheap_string){(const char *)scratch->bytes, scratch->size};
}

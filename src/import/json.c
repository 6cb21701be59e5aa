#include "import/json.h"

#include <stdlib.h>
#include <string.h>

static char peek(const char *at, const char *end) { return at && at < end ? *at : (char)0; }
static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *skip_space(const char *at, const char *end) {
  while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
    at++;
  }
  return at;
}

// The functions that check return whether all was well, and leave `text->at` where they stopped.
static bool take(emheap_json *text, const char *set) {
  bool found = is_one_of(peek(text->at, text->end), set);
  text->at += found;
  return found;
}

static bool check_digits(emheap_json *text) {
  const char *start = text->at;
  while (is_digit(peek(text->at, text->end))) {
    text->at++;
  }
  return text->at > start;
}

static bool check_number(emheap_json *text) {
  take(text, "-");
  if (!check_digits(text) || (take(text, ".") && !check_digits(text))) {
    return false;
  }
  if (!take(text, "eE")) {
    return true;
  }
  take(text, "+-");
  return check_digits(text);
}

static bool check_escape(emheap_json *text) {
  if (!take(text, "u")) {
    return take(text, "\"\\/bfnrt");
  }
  int digits = 0;
  while (digits < 4 && take(text, "0123456789abcdefABCDEF")) {
    digits++;
  }
  return digits == 4;
}

static bool check_string(emheap_json *text) {
  if (!take(text, "\"")) {
    return false;
  }
  while ((unsigned char)peek(text->at, text->end) >= ' ') {
    char c = *text->at++;
    if (c == '"') {
      return true;
    }
    if (c == '\\' && !check_escape(text)) {
      return false;
    }
  }
  return false;
}

static bool check_word(emheap_json *text, const char *word) {
  bool found =
      emheap_string_starts_with((emheap_string){text->at, (size_t)(text->end - text->at)}, word);
  text->at += found ? strlen(word) : 0;
  return found;
}

static bool take_mark(emheap_json *text, const char *mark) {
  text->at = skip_space(text->at, text->end);
  bool found = take(text, mark);
  text->at = skip_space(text->at, text->end);
  return found;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
static bool check_value(emheap_json *text, int depth) {
  char first = peek(text->at, text->end);
  if (first == '"') {
    return check_string(text);
  }
  if (first == '-' || is_digit(first)) {
    return check_number(text);
  }
  if (depth == EMHEAP_DEEPEST_JSON || !take_mark(text, "[{")) {
    return check_word(text, "true") || check_word(text, "false") || check_word(text, "null");
  }
  const char *closing = first == '[' ? "]" : "}";
  if (take(text, closing)) {
    return true;
  }
  do {
    if ((first == '{' && !(check_string(text) && take_mark(text, ":"))) ||
        !check_value(text, depth + 1)) {
      return false;
    }
  } while (take_mark(text, ","));
  return take(text, closing);
}

emheap_json emheap_json_parse(emheap_string text, size_t *stop) {
  const char *end = text.bytes + text.size;
  emheap_json value = {skip_space(text.bytes, end), end};
  emheap_json rest = value;
  bool valid = check_value(&rest, 0) && skip_space(rest.at, end) == end;
  // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): only a missing value is null
  *stop = (size_t)(rest.at - text.bytes);
  return (emheap_json){valid ? value.at : NULL, end};
}

static const char *skip_string(const char *at) {
  for (at++; *at != '"'; at++) {
    at += *at == '\\';
  }
  return at + 1;
}

// From inside an array or an object, to the comma or the bracket after the value.
static const char *skip_value(const char *at) {
  for (int depth = 0; depth > 0 || (*at != ',' && *at != ']' && *at != '}');) {
    depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    at = *at == '"' ? skip_string(at) : at + 1;
  }
  return at;
}

static emheap_json inside(emheap_json value, char opening) {
  const char *at =
      peek(value.at, value.end) == opening ? skip_space(value.at + 1, value.end) : NULL;
  return (emheap_json){at && *at != ']' && *at != '}' ? at : NULL, value.end};
}

emheap_json emheap_json_first(emheap_json array) { return inside(array, '['); }

emheap_json emheap_json_next(emheap_json item) {
  const char *at = item.at ? skip_value(item.at) : NULL;
  return (emheap_json){at && *at == ',' ? skip_space(at + 1, item.end) : NULL, item.end};
}

emheap_json emheap_json_member(emheap_json object, const char *key) {
  emheap_json member = inside(object, '{');
  while (member.at && !emheap_json_equals(member, key)) {
    member = emheap_json_next(member);
  }
  if (member.at) {
    member.at = skip_space(skip_space(skip_string(member.at), member.end) + 1, member.end);
  }
  return member;
}

bool emheap_json_is_array(emheap_json value) { return peek(value.at, value.end) == '['; }
bool emheap_json_is_string(emheap_json value) { return peek(value.at, value.end) == '"'; }
bool emheap_json_is_true(emheap_json value) { return peek(value.at, value.end) == 't'; }

bool emheap_json_is_number(emheap_json value) {
  return is_digit(peek(value.at, value.end)) || peek(value.at, value.end) == '-';
}

double emheap_json_number(emheap_json value) {
  char text[64] = {0};
  double whole = 0;
  bool plain = true;
  for (size_t i = 0; emheap_json_is_number(value) && i < sizeof text - 1; i++) {
    char c = peek(value.at + i, value.end);
    if (!is_digit(c) && !is_one_of(c, "+-.eE")) {
      break;
    }
    text[i] = c;
    whole = 10 * whole + (c - '0');
    plain &= is_digit(c);
  }
  return plain ? whole : strtod(text, NULL);
}

uint32_t emheap_json_index(emheap_json value, uint32_t limit, uint32_t otherwise) {
  double number = emheap_json_number(value);
  return emheap_json_is_number(value) && number >= 0 && number < limit ? (uint32_t)number
                                                                       : otherwise;
}

static uint32_t read_unit(const char *digits) {
  char text[5] = {0};
  memcpy(text, digits, 4);
  return (uint32_t)strtoul(text, NULL, 16);
}

static void append_character(emheap_buffer *buffer, uint32_t code) {
  static const uint8_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  emheap_append_byte(buffer, (uint8_t)(LEADS[more] | code >> 6 * more));
  while (more-- > 0) {
    emheap_append_byte(buffer, (uint8_t)(0x80 | (code >> 6 * more & 0x3f)));
  }
}

// `at` is after the backslash. Returns where the escape ends.
static const char *append_escape(emheap_buffer *buffer, const char *at) {
  static const char LETTERS[] = "bfnrt";
  if (*at != 'u') {
    const char *letter = strchr(LETTERS, *at);
    emheap_append(buffer, letter ? &"\b\f\n\r\t"[letter - LETTERS] : at, 1);
    return at + 1;
  }
  uint32_t code = read_unit(at + 1);
  at += 5;
  if (code >> 10 == 0xd800 >> 10 && at[0] == '\\' && at[1] == 'u' &&
      read_unit(at + 2) >> 10 == 0xdc00 >> 10) {
    code = 0x10000 + ((code & 0x3ff) << 10 | (read_unit(at + 2) & 0x3ff));
    at += 6;
  }
  append_character(buffer, code);
  return at;
}

emheap_string emheap_json_string(emheap_json value, emheap_buffer *buffer) {
  buffer->size = 0;
  for (const char *at = emheap_json_is_string(value) ? value.at + 1 : "\""; *at != '"';) {
    size_t plain = 0;
    while (at[plain] != '"' && at[plain] != '\\') {
      plain++;
    }
    emheap_append(buffer, at, plain);
    at = at[plain] == '\\' ? append_escape(buffer, at + plain + 1) : at + plain;
  }
  return (emheap_string){buffer->size > 0 ? (const char *)buffer->bytes : "", buffer->size};
}

bool emheap_json_equals(emheap_json value, const char *text) {
  return emheap_json_is_string(value) &&
         emheap_string_equals(
             (emheap_string){value.at + 1, (size_t)(skip_string(value.at) - value.at) - 2},
             emheap_string_of(text));
}

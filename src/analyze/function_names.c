#include "analyze/function_names.h"

#include <ctype.h>
#include <string.h>

#include "model/names.h"

// In lower case. MAKES and LOADS count as a name's first or last word, and ACTS as its first.
static const char *const MAKES[] = {"new",   "make",      "create", "alloc",     "allocate",
                                    "clone", "duplicate", "copy",   "construct", "build",
                                    "spawn", "acquire",   NULL};
static const char *const LOADS[] = {"load", "parse",   "read",     "open",        "decode",
                                    "init", "compile", "generate", "deserialize", NULL};
static const char *const ACTS[] = {
    "on",     "handle",    "process", "update",   "render",  "draw",     "run",      "main",
    "tick",   "step",      "do",      "apply",    "execute", "validate", "check",    "send",
    "submit", "save",      "show",    "refresh",  "flush",   "log",      "record",   "remember",
    "track",  "subscribe", "cache",   "register", "store",   "notify",   "dispatch", NULL};

static emheap_string slice(emheap_string text, size_t from, size_t to) {
  return from < to ? (emheap_string){text.bytes + from, to - from} : emheap_string_of("");
}

static bool is_identifier(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool is_at(emheap_string text, size_t at, emheap_string part) {
  bool same = at <= text.size && part.size <= text.size - at;
  for (size_t i = 0; same && i < part.size; i++) {
    same = tolower((unsigned char)text.bytes[at + i]) == tolower((unsigned char)part.bytes[i]);
  }
  return same;
}

static bool ends_with(emheap_string text, emheap_string part) {
  return part.size <= text.size && is_at(text, text.size - part.size, part);
}

// Splits at the last `::` or `.` that is outside all brackets and before the parameters.
static emheap_name_parts split(emheap_string name) {
  size_t scope_end = 0;
  size_t base = 0;
  int depth = 0;
  for (size_t i = 0; i < name.size; i++) {
    emheap_string rest = slice(name, i, name.size);
    char c = name.bytes[i];
    if (depth == 0 && ((i == base && emheap_string_starts_with(rest, "operator")) ||
                       (c == '(' && !emheap_string_starts_with(rest, "(anonymous")))) {
      break;
    }
    depth += (c == '<' || c == '(' || c == '[') - (c == '>' || c == ')' || c == ']');
    if (depth == 0 && (c == '.' || emheap_string_starts_with(rest, "::"))) {
      scope_end = i;
      base = i + (c == '.' ? 1 : 2);
    }
  }
  size_t end = base;
  while (end < name.size && is_identifier(name.bytes[end])) {
    end++;
  }
  return (emheap_name_parts){slice(name, 0, scope_end), slice(name, base, end)};
}

emheap_name_parts emheap_split_name(emheap_string name) {
  return split(emheap_without_return_type(name));
}

emheap_string emheap_bare_type(emheap_string type) { return split(type).base; }

// The word at or after `*at`, which then moves past it. Empty after the last.
static emheap_string next_word(emheap_string identifier, size_t *at) {
  const unsigned char *bytes = (const unsigned char *)identifier.bytes;
  while (*at < identifier.size && !isalpha(bytes[*at])) {
    ++*at;
  }
  size_t start = *at;
  while (*at < identifier.size && isalpha(bytes[*at]) &&
         !(*at > start && isupper(bytes[*at]) && islower(bytes[*at - 1]))) {
    ++*at;
  }
  return slice(identifier, start, *at);
}

static emheap_string first_word(emheap_string identifier) {
  return next_word(identifier, &(size_t){0});
}

static emheap_string last_word(emheap_string identifier) {
  emheap_string last = emheap_string_of("");
  size_t at = 0;
  for (emheap_string word; (word = next_word(identifier, &at)).size;) {
    last = word;
  }
  return last;
}

static bool is_one_of(emheap_string word, const char *const *words) {
  while (*words && !(word.size == strlen(*words) && is_at(word, 0, emheap_string_of(*words)))) {
    words++;
  }
  return *words != NULL;
}

static bool stands_for_malloc(emheap_string base) {
  static const char *const ALONE[] = {"allocate", "reallocate", NULL};
  static const char *const FIRST[] = {"malloc", "calloc", "realloc", NULL};
  return ends_with(last_word(base), emheap_string_of("alloc")) ||
         ends_with(last_word(base), emheap_string_of("dup")) || is_one_of(base, ALONE) ||
         is_one_of(first_word(base), FIRST);
}

emheap_purpose emheap_purpose_of(emheap_string name) {
  emheap_name_parts parts = emheap_split_name(name);
  emheap_string first = first_word(parts.base);
  emheap_string last = last_word(parts.base);
  if (parts.base.size > 0 && emheap_string_equals(parts.base, emheap_bare_type(parts.scope))) {
    return EMHEAP_PURPOSE_CONSTRUCTS;
  }
  if (is_one_of(first, ACTS)) {
    return EMHEAP_PURPOSE_ACTS;
  }
  if (stands_for_malloc(parts.base) || emheap_mentions(name, emheap_string_of("operator new"))) {
    return EMHEAP_PURPOSE_ALLOCATES;
  }
  // After a C library's prefix, the verb is the second word: cJSON_CreateObject.
  const char *prefix_end = memchr(parts.base.bytes, '_', parts.base.size);
  size_t at = prefix_end ? (size_t)(prefix_end - parts.base.bytes) : 0;
  emheap_string second = next_word(parts.base, &at);
  if (is_one_of(first, MAKES) || is_one_of(last, MAKES) || is_one_of(second, MAKES) ||
      emheap_string_starts_with(name, "new ")) {
    return EMHEAP_PURPOSE_MAKES;
  }
  return is_one_of(first, LOADS) || is_one_of(last, LOADS) || is_one_of(second, LOADS)
             ? EMHEAP_PURPOSE_LOADS
             : EMHEAP_PURPOSE_UNKNOWN;
}

emheap_string emheap_product_of(emheap_string name) {
  emheap_purpose purpose = emheap_purpose_of(name);
  emheap_name_parts parts = emheap_split_name(name);
  if (purpose == EMHEAP_PURPOSE_UNKNOWN || purpose == EMHEAP_PURPOSE_ACTS) {
    return emheap_string_of("");
  }
  if (purpose == EMHEAP_PURPOSE_CONSTRUCTS) {
    return parts.base;
  }
  size_t at = 0;
  emheap_string first = next_word(parts.base, &at);
  if (!is_one_of(first, MAKES) && !is_one_of(first, LOADS)) {
    return first;
  }
  return at < parts.base.size ? last_word(parts.base) : emheap_bare_type(parts.scope);
}

bool emheap_is_method_of(emheap_string name, emheap_string bare_type) {
  emheap_name_parts parts = emheap_split_name(name);
  emheap_string own = parts.scope.size > 0 ? emheap_bare_type(parts.scope) : first_word(parts.base);
  return bare_type.size > 0 && own.size == bare_type.size && is_at(own, 0, bare_type);
}

emheap_string emheap_family_of(emheap_string name) {
  emheap_name_parts parts = emheap_split_name(name);
  emheap_string text = parts.scope.size > 0 ? parts.scope : parts.base;
  size_t end = 0;
  while (end < text.size && isalnum((unsigned char)text.bytes[end])) {
    end++;
  }
  return slice(text, 0, parts.scope.size > 0 || end < text.size ? end : 0);
}

bool emheap_mentions(emheap_string text, emheap_string part) {
  for (size_t at = 0; part.size > 0 && at + part.size <= text.size; at++) {
    size_t end = at + part.size;
    if (text.bytes[at] == part.bytes[0] && emheap_string_equals(slice(text, at, end), part) &&
        (at == 0 || !is_identifier(text.bytes[at - 1])) &&
        (end == text.size || !is_identifier(text.bytes[end]))) {
      return true;
    }
  }
  return false;
}

uint32_t emheap_count_shared_words(emheap_string identifier, emheap_string text) {
  uint32_t count = 0;
  size_t next = 0;
  for (emheap_string word; (word = next_word(identifier, &next)).size;) {
    size_t at = 0;
    while (at < text.size && !is_at(text, at, word)) {
      at++;
    }
    count += word.size > 2 && at < text.size;
  }
  return count;
}

emheap_string emheap_template_argument(emheap_string name, uint32_t index) {
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < name.size; i++) {
    char c = name.bytes[i];
    if (start > 0 && depth == 1 && (c == ',' || c == '>')) {
      if (index == 0 || c == '>') {
        return slice(name, index == 0 ? start : i, i);
      }
      index--;
      start = i + 2;
    }
    start = start == 0 && c == '<' ? i + 1 : start;
    depth += start > 0 ? (c == '<' || c == '(') - (c == '>' || c == ')') : 0;
  }
  return emheap_string_of("");
}

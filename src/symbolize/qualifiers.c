#include "symbolize/qualifiers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A function that may need a qualifier.
typedef struct {
  emheap_built_function *function;
  uint32_t unit; // the id of its home's path, as append_unit writes it
  bool is_system;
} candidate;

static bool contains(emheap_string text, const char *part) {
  for (size_t at = 0; at < text.size; at++) {
    if (text.bytes[at] == *part &&
        emheap_string_starts_with((emheap_string){text.bytes + at, text.size - at}, part)) {
      return true;
    }
  }
  return false;
}

// What follows the last `separator`, or all of the text.
static emheap_string after_last(emheap_string text, char separator) {
  size_t at = text.size;
  while (at > 0 && text.bytes[at - 1] != separator) {
    at--;
  }
  return (emheap_string){text.bytes + at, text.size - at};
}

// CMake's objects have two extensions, as in "mesh.c.o".
static emheap_string without_extensions(emheap_string name) {
  static const char *const COMPILED[] = {"o",  "obj", "bc",  "a",  "c",
                                         "cc", "cpp", "cxx", "rs", NULL};
  for (;;) {
    emheap_string extension = after_last(name, '.');
    if (extension.size == name.size || !emheap_name_matches(extension, COMPILED)) {
      return name;
    }
    name.size -= extension.size + 1;
  }
}

static emheap_string text_of(const emheap_buffer *buffer) {
  return (emheap_string){buffer->size > 0 ? (const char *)buffer->bytes : "", buffer->size};
}

// Writes a path with a slash before each part, and no "." or "..". An archive counts as a folder:
// "lib/libmesh.a(util.c.o)" becomes "/lib/libmesh/util". A header is known by its name alone,
// because a library and its users often have it in different folders.
static void append_unit(emheap_string path, emheap_buffer *unit) {
  bool is_member = path.size > 0 && path.bytes[path.size - 1] == ')';
  path.size -= is_member;
  for (size_t start = 0, end = 0; start < path.size; start = end + 1) {
    for (end = start; end < path.size && !strchr(is_member ? "/\\(" : "/\\", path.bytes[end]);) {
      end++;
    }
    emheap_string part = {path.bytes + start, end - start};
    emheap_string stem = without_extensions(part);
    if (end == path.size && stem.size == part.size) {
      unit->size = 0;
    }
    if (emheap_string_equals(part, emheap_string_of(".."))) {
      unit->size -= unit->size > 0 ? after_last(text_of(unit), '/').size + 1 : 0;
    } else if (stem.size > 0 && !emheap_string_equals(part, emheap_string_of("."))) {
      emheap_append_byte(unit, '/');
      emheap_append(unit, stem.bytes, stem.size);
    }
  }
}

// The size of the shortest ending of whole parts that `unit` has and `other` does not.
static size_t distinct_ending(emheap_string unit, emheap_string other) {
  size_t size = 1;
  while (size < unit.size && size <= other.size &&
         unit.bytes[unit.size - size] == other.bytes[other.size - size]) {
    size++;
  }
  while (size < unit.size && unit.bytes[unit.size - size] != '/') {
    size++;
  }
  return size;
}

// Appends the qualifier of `one`, or nothing if no other from `first` up to `end` makes it need
// one.
static void append_qualifier(const emheap_interner *units, const candidate *one,
                             const candidate *first, const candidate *end, emheap_buffer *name) {
  emheap_string unit = emheap_interned(units, one->unit);
  size_t size = unit.size > 0 ? after_last(unit, '/').size + 1 : 0;
  bool is_needed = false;
  bool needs_number = unit.size == 0;
  uint32_t number = 1;
  for (const candidate *other = first; other < end; other++) {
    bool shares_unit = other->unit == one->unit;
    if ((shares_unit && other->function->copy == one->function->copy) ||
        (other->is_system && !one->is_system)) {
      continue;
    }
    is_needed = true;
    needs_number |= shares_unit;
    number += shares_unit && other->function->copy < one->function->copy;
    if (!shares_unit && unit.size > 0) {
      size_t needed = distinct_ending(unit, emheap_interned(units, other->unit));
      size = needed > size ? needed : size;
    }
  }
  if (!is_needed) {
    return;
  }
  emheap_append(name, EMHEAP_QUALIFIER_START, strlen(EMHEAP_QUALIFIER_START));
  if (size > 0) {
    emheap_append(name, unit.bytes + unit.size - size + 1, size - 1);
  }
  if (needs_number) {
    char text[sizeof " #4294967295"];
    emheap_append(name, text, (size_t)snprintf(text, sizeof text, size ? " #%u" : "#%u", number));
  }
  emheap_append_byte(name, ']');
}

// The pool has each string once, so equal names have equal offsets.
static int compare_names(const void *a, const void *b) {
  uint32_t first = ((const candidate *)a)->function->entry.name;
  uint32_t second = ((const candidate *)b)->function->entry.name;
  return (first > second) - (first < second);
}

// Names that start with two underscores are the compiler's, such as __cxx_global_var_init.
static emheap_buffer list_candidates(emheap_site_table_builder *table, emheap_interner *units) {
  emheap_buffer list = {0};
  emheap_buffer unit = {0};
  for (uint32_t i = 0; i < table->functions.count; i++, unit.size = 0) {
    emheap_built_function *function =
        &EMHEAP_ITEMS(emheap_built_function, table->functions.bytes)[i];
    const char *pool = text_of(&table->strings.bytes).bytes;
    emheap_string name = {pool + function->entry.name, function->entry.name_size};
    emheap_string home = {pool + function->home, function->home_size};
    if ((home.size == 0 && !function->copy) || function->entry.role != EMHEAP_ROLE_PLAIN ||
        emheap_string_starts_with(name, "__") || emheap_is_library_name(name)) {
      continue;
    }
    append_unit(home, &unit);
    candidate found = {.function = function,
                       .unit = emheap_intern(units, text_of(&unit).bytes, unit.size),
                       .is_system = contains(text_of(&unit), "/system/lib/") ||
                                    contains(text_of(&unit), "/lib/wasm32-emscripten/") ||
                                    contains(text_of(&unit), "/lib/wasm64-emscripten/")};
    emheap_append(&list, &found, sizeof found);
  }
  emheap_buffer_free(&unit);
  return list;
}

void emheap_add_qualifiers(emheap_site_table_builder *table) {
  emheap_interner units = {0};
  emheap_buffer list = list_candidates(table, &units);
  candidate *all = EMHEAP_ITEMS(candidate, list);
  uint32_t count = EMHEAP_COUNT(candidate, list);
  if (count > 0) {
    qsort(all, count, sizeof *all, compare_names);
  }
  emheap_buffer name = {0};
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_names(&all[first], &all[end]) == 0) {
      end++;
    }
    for (uint32_t i = first; i < end && end - first > 1; i++, name.size = 0) {
      emheap_site_function *entry = &all[i].function->entry;
      emheap_append(&name, text_of(&table->strings.bytes).bytes + entry->name, entry->name_size);
      append_qualifier(&units, &all[i], &all[first], &all[end], &name);
      entry->name = emheap_site_table_add_string(table, text_of(&name));
      entry->name_size = (uint32_t)name.size;
    }
  }
  emheap_buffer_free(&name);
  emheap_buffer_free(&list);
  emheap_interner_free(&units);
}

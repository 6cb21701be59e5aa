// Assembles small wasm modules for the native tests.
#ifndef TEST_MODULE_H
#define TEST_MODULE_H

#include <string.h>

#include "unit.h"
#include "wasm/instruction.h"
#include "wasm/module.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

// The bytes of a string literal, which may hold zeros.
#define BYTES(literal) {literal, sizeof(literal) - 1}

// Every module has these types. The last is the first again.
enum { VOID_TO_VOID, VOID_TO_I32, I32_TO_VOID, I32_TO_I32, THREE_TO_I32, VOID_TO_VOID_AGAIN };

// Imports come first. An export has its function's name.
typedef struct {
  const char *name;
  emheap_string code; // the instructions before the last `end`; none at all for an import
  uint8_t type;
  bool is_exported;
  bool is_in_table;
} test_function;

// The table has a fixed size, and its functions start at this index.
enum { FIRST_TABLE_INDEX = 1 };

typedef struct {
  uint32_t count;
  emheap_buffer items;
} test_list;

static inline emheap_buffer *next_item(test_list *list) {
  list->count++;
  return &list->items;
}

static inline void append_bytes(emheap_buffer *out, emheap_string bytes) {
  emheap_append(out, bytes.bytes, bytes.size);
}

// Appends a section or a subsection that holds `prefix` and then the list, which this frees.
static inline void append_list(emheap_buffer *out, uint8_t id, emheap_string prefix,
                               test_list *list) {
  emheap_buffer content = {0};
  append_bytes(&content, prefix);
  emheap_append_unsigned(&content, list->count);
  emheap_append(&content, list->items.bytes, list->items.size);
  emheap_append_byte(out, id);
  emheap_append_sized(out, content.bytes, content.size);
  emheap_buffer_free(&content);
  emheap_buffer_free(&list->items);
}

// `lists` is by section id, with the function names under SECTION_CUSTOM.
static inline void add_to_lists(test_list *lists, const test_function *function, uint32_t index) {
  size_t name_size = strlen(function->name);
  emheap_append_unsigned(next_item(&lists[SECTION_CUSTOM]), index);
  emheap_append_sized(&lists[SECTION_CUSTOM].items, function->name, name_size);
  if (function->code.bytes) {
    emheap_append_byte(next_item(&lists[SECTION_FUNCTION]), function->type);
    emheap_buffer *body = next_item(&lists[SECTION_CODE]);
    emheap_append_unsigned(body, function->code.size + 2);
    emheap_append_byte(body, 0); // no locals
    append_bytes(body, function->code);
    emheap_append_byte(body, OP_END);
  } else {
    emheap_buffer *import = next_item(&lists[SECTION_IMPORT]);
    emheap_append_sized(import, "env", 3);
    emheap_append_sized(import, function->name, name_size);
    emheap_append(import, (uint8_t[]){0, function->type}, 2);
  }
  if (function->is_exported) {
    emheap_buffer *export = next_item(&lists[SECTION_EXPORT]);
    emheap_append_sized(export, function->name, name_size);
    emheap_append_byte(export, 0);
    emheap_append_unsigned(export, index);
  }
  if (function->is_in_table) {
    emheap_append_unsigned(next_item(&lists[SECTION_ELEMENT]), index);
  }
}

static inline emheap_buffer assemble(const test_function *functions, uint32_t count) {
  static const emheap_string NOTHING = BYTES("");
  static const emheap_string HEADER = BYTES("\0asm\1\0\0\0");
  static const emheap_string TYPES = BYTES("\x60\0\0"
                                           "\x60\0\1\x7f"
                                           "\x60\1\x7f\0"
                                           "\x60\1\x7f\1\x7f"
                                           "\x60\3\x7f\x7f\x7f\1\x7f"
                                           "\x60\0\0");
  static const emheap_string TABLE = BYTES("\x70\1\x10\x10");
  static const emheap_string MEMORY = BYTES("\0\1");
  static const emheap_string ONE_SEGMENT = BYTES("\1\0\x41\1\x0b");

  test_list lists[SECTION_KINDS] = {[SECTION_TYPE] = {.count = VOID_TO_VOID_AGAIN + 1}};
  append_bytes(&lists[SECTION_TYPE].items, TYPES);
  append_bytes(next_item(&lists[SECTION_TABLE]), TABLE);
  append_bytes(next_item(&lists[SECTION_MEMORY]), MEMORY);
  for (uint32_t i = 0; i < count; i++) {
    add_to_lists(lists, &functions[i], i);
  }

  emheap_buffer wasm = {0};
  append_bytes(&wasm, HEADER);
  for (int id = SECTION_TYPE; id <= SECTION_CODE; id++) {
    if (id != SECTION_START) {
      append_list(&wasm, (uint8_t)id, id == SECTION_ELEMENT ? ONE_SEGMENT : NOTHING, &lists[id]);
    }
  }
  emheap_buffer names = {0};
  emheap_append_sized(&names, "name", 4);
  append_list(&names, FUNCTION_NAMES_SUBSECTION, NOTHING, &lists[SECTION_CUSTOM]);
  emheap_append_byte(&wasm, SECTION_CUSTOM);
  emheap_append_sized(&wasm, names.bytes, names.size);
  emheap_buffer_free(&names);
  return wasm;
}

static inline bool is_text(emheap_string text, const char *expected) {
  return emheap_string_equals(text, emheap_string_of(expected));
}

#endif

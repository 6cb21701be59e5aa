#include "symbolize/link_map.h"

#include <string.h>

enum { INDENT = 8 };
enum { OUTPUT_SECTION, INPUT_SECTION, SYMBOL };
enum { ADDRESS, OFFSET, SIZE, COLUMNS };

typedef struct {
  uint64_t numbers[COLUMNS];
  size_t kind; // the number of indents: OUTPUT_SECTION, INPUT_SECTION or SYMBOL
  emheap_string text;
  bool has_address; // It is about linear memory, and not, for example, the code section.
} map_line;

// Returns false for a line that cannot be read.
static bool parse_line(emheap_string line, map_line *parsed) {
  static const char DIGITS[16] = {'0', '1', '2', '3', '4', '5', '6', '7',
                                  '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};
  size_t at = 0;
  *parsed = (map_line){.has_address = true};
  for (int i = 0; i < COLUMNS; i++) {
    while (at < line.size && line.bytes[at] == ' ') {
      at++;
    }
    if (i == ADDRESS && at < line.size && line.bytes[at] == '-') {
      parsed->has_address = false;
      at++;
    }
    for (const char *digit = NULL;
         at < line.size && (digit = memchr(DIGITS, line.bytes[at], sizeof DIGITS)); at++) {
      parsed->numbers[i] = 16 * parsed->numbers[i] + (uint64_t)(digit - DIGITS);
    }
    if (at == line.size || line.bytes[at] != ' ' || parsed->numbers[i] > UINT32_MAX) {
      return false;
    }
  }
  size_t start = ++at;
  while (at < line.size && line.bytes[at] == ' ') {
    at++;
  }
  parsed->kind = (at - start) / INDENT;
  parsed->text = (emheap_string){line.bytes + at, line.size - at};
  return true;
}

typedef struct {
  emheap_site_table_builder *table;
  bool is_constant;     // of the current output section
  bool is_ignored;      // of the current input section
  uint64_t covered;     // Each lower address has been dealt with. Symbols can overlap.
  uint64_t section_end; // of the current input section
} map_reader;

// Gives `name` to the bytes from `covered` to `end`, unless they are too few to hold a pointer.
static void add_symbol_up_to(map_reader *state, uint64_t end, emheap_string name) {
  static const char VTABLE[] = "vtable for ";
  size_t prefix_size = emheap_string_starts_with(name, VTABLE) ? strlen(VTABLE) : 0;
  if (end >= state->covered + sizeof(uint32_t) && !state->is_ignored &&
      (prefix_size || !state->is_constant)) {
    emheap_site_symbol symbol = {.address = (uint32_t)state->covered,
                                 .size = (uint32_t)(end - state->covered),
                                 .is_vtable = prefix_size > 0};
    emheap_site_table_add_symbol(
        state->table, symbol, (emheap_string){name.bytes + prefix_size, name.size - prefix_size});
  }
  state->covered = end > state->covered ? end : state->covered;
}

static void read_line(map_reader *state, map_line parsed) {
  uint64_t address = parsed.numbers[ADDRESS];
  // Any gap before this line has no symbol.
  add_symbol_up_to(state, parsed.kind == SYMBOL ? address : state->section_end,
                   emheap_string_of("data"));
  if (parsed.kind == OUTPUT_SECTION) {
    state->is_constant = emheap_string_starts_with(parsed.text, ".rodata") ||
                         emheap_string_starts_with(parsed.text, "em_");
  } else if (parsed.kind == INPUT_SECTION) {
    state->is_ignored = emheap_string_starts_with(parsed.text, EMHEAP_IGNORED_OBJECT);
    state->covered = address > state->covered ? address : state->covered;
    state->section_end = address + parsed.numbers[SIZE];
  } else {
    add_symbol_up_to(state, address + parsed.numbers[SIZE], parsed.text);
    if (emheap_string_equals(parsed.text, emheap_string_of(EMHEAP_ANCHOR))) {
      state->table->anchor = (uint32_t)address;
    }
  }
}

// Reads the next line from offset `*at` that can be read. False at the end.
static bool next_line(const emheap_buffer *map, size_t *at, map_line *parsed) {
  while (*at < map->size) {
    size_t start = *at;
    size_t end = start;
    while (end < map->size && map->bytes[end] != '\n') {
      end++;
    }
    *at = end + 1;
    size_t size = end - start - (end > start && map->bytes[end - 1] == '\r');
    if (parse_line((emheap_string){(const char *)map->bytes + start, size}, parsed)) {
      return true;
    }
  }
  return false;
}

void emheap_read_link_map(const emheap_buffer *map, emheap_site_table_builder *table) {
  map_reader state = {.table = table};
  map_line parsed;
  for (size_t at = 0; next_line(map, &at, &parsed);) {
    if (parsed.has_address) {
      read_line(&state, parsed);
    }
  }
  read_line(&state, (map_line){0}); // Ends the last section.
}

// Only the code section has input sections with no address. Each reads "OBJECT:(FUNCTION)".
void emheap_read_function_objects(const emheap_buffer *map, emheap_buffer *objects) {
  map_line parsed;
  for (size_t at = 0; next_line(map, &at, &parsed);) {
    if (parsed.has_address || parsed.kind != INPUT_SECTION) {
      continue;
    }
    emheap_string object = {parsed.text.bytes, 0};
    while (object.size + 1 < parsed.text.size && memcmp(object.bytes + object.size, ":(", 2) != 0) {
      object.size++;
    }
    emheap_append(objects, &object, sizeof object);
  }
}

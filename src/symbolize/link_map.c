#include "symbolize/link_map.h"

#include <string.h>

enum { INDENT = 8 };

typedef struct {
  uint64_t figures[3]; // address, offset, size
  size_t level;        // 0 for an output section, 1 for an input section, 2 for a symbol
  emheap_string text;
} entry;

// False for a line that is not about memory.
static bool parse(emheap_string line, entry *found) {
  static const char DIGITS[16] = {'0', '1', '2', '3', '4', '5', '6', '7',
                                  '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};
  size_t at = 0;
  *found = (entry){0};
  for (int i = 0; i < 3; i++) {
    while (at < line.size && line.bytes[at] == ' ') {
      at++;
    }
    for (const char *digit = NULL;
         at < line.size && (digit = memchr(DIGITS, line.bytes[at], sizeof DIGITS)); at++) {
      found->figures[i] = 16 * found->figures[i] + (uint64_t)(digit - DIGITS);
    }
    if (at == line.size || line.bytes[at] != ' ' || found->figures[i] > UINT32_MAX) {
      return false;
    }
  }
  size_t start = ++at;
  while (at < line.size && line.bytes[at] == ' ') {
    at++;
  }
  found->level = (at - start) / INDENT;
  found->text = (emheap_string){line.bytes + at, line.size - at};
  return true;
}

typedef struct {
  emheap_table_builder *table;
  bool is_constant;
  bool is_ours;
  uint64_t covered; // Symbols can overlap, or share an address.
  uint64_t section_end;
} reading;

static void add(reading *state, uint64_t end, emheap_string name) {
  static const char VTABLE[] = "vtable for ";
  size_t skipped = emheap_string_starts_with(name, VTABLE) ? strlen(VTABLE) : 0;
  if (end >= state->covered + sizeof(uint32_t) && !state->is_ours &&
      (skipped || !state->is_constant)) {
    emheap_site_symbol symbol = {.address = (uint32_t)state->covered,
                                 .size = (uint32_t)(end - state->covered),
                                 .is_vtable = skipped > 0};
    emheap_table_add_symbol(state->table, symbol,
                            (emheap_string){name.bytes + skipped, name.size - skipped});
  }
  state->covered = end > state->covered ? end : state->covered;
}

static void take(reading *state, entry found) {
  uint64_t address = found.figures[0];
  add(state, found.level == 2 ? address : state->section_end, emheap_string_of("data"));
  if (found.level == 0) {
    state->is_constant = emheap_string_starts_with(found.text, ".rodata") ||
                         emheap_string_starts_with(found.text, "em_");
  } else if (found.level == 1) {
    state->is_ours = emheap_string_starts_with(found.text, "-:");
    state->covered = address > state->covered ? address : state->covered;
    state->section_end = address + found.figures[2];
  } else {
    add(state, address + found.figures[2], found.text);
    if (emheap_string_equals(found.text, emheap_string_of(EMHEAP_ANCHOR))) {
      state->table->anchor = (uint32_t)address;
    }
  }
}

void emheap_read_link_map(const emheap_buffer *map, emheap_table_builder *table) {
  reading state = {.table = table};
  for (size_t at = 0, end = 0; at < map->size; at = end + 1) {
    for (end = at; end < map->size && map->bytes[end] != '\n';) {
      end++;
    }
    entry found;
    size_t size = end - at - (end > at && map->bytes[end - 1] == '\r');
    if (parse((emheap_string){(const char *)map->bytes + at, size}, &found)) {
      take(&state, found);
    }
  }
  take(&state, (entry){0});
}

#include "symbolize/source_lines.h"

#include <string.h>

#include "symbolize/source_map.h"

static emheap_string text_of(const emheap_buffer *buffer) {
  return (emheap_string){(const char *)buffer->bytes, buffer->size};
}

// Removes the first line from `text`, and returns it. A line with no newline counts as none.
static emheap_string take_line(emheap_string *text) {
  const char *end = text->size > 0 ? memchr(text->bytes, '\n', text->size) : NULL;
  if (!end) {
    return emheap_string_of("");
  }
  emheap_string line = {text->bytes, (size_t)(end - text->bytes)};
  *text = (emheap_string){end + 1, text->size - line.size - 1};
  line.size -= line.size > 0 && end[-1] == '\r';
  return line;
}

void emheap_source_lines_init(emheap_source_lines *lines, const emheap_debug_info *input) {
  *lines = (emheap_source_lines){.dwarf_lines = text_of(&input->dwarf_lines)};
  emheap_read_mappings(&input->mappings, &lines->mappings);
  for (emheap_string rest = text_of(&input->sources);
       rest.size > 0 && memchr(rest.bytes, '\n', rest.size);) {
    emheap_string source = take_line(&rest);
    emheap_append(&lines->sources, &source, sizeof source);
  }
}

static bool take_prefix(emheap_string *text, const char *prefix) {
  size_t size = emheap_string_starts_with(*text, prefix) ? strlen(prefix) : 0;
  *text = (emheap_string){text->bytes + size, text->size - size};
  return size > 0;
}

// Some builds of the system libraries have damaged line tables.
static bool is_file_name(emheap_string text) {
  for (size_t i = 0; i < text.size; i++) {
    if ((unsigned char)text.bytes[i] < ' ') {
      return false;
    }
  }
  return !emheap_string_equals(text, emheap_string_of("??"));
}

// Reads one of llvm-symbolizer's answers. It has a function's name and indented fields for each
// location, and then an empty line.
//
// Where wasm-opt has removed the start of an inlined call, the DWARF has that call start at address
// 0, so the call seems to cover code that is not its own. Then only the innermost line is right.
static void read_dwarf_answer(emheap_source_lines *lines) {
  bool has_false_callers = false;
  bool starts_at_zero = false;
  for (emheap_string line; (line = take_line(&lines->dwarf_lines)).size > 0;) {
    uint32_t count = EMHEAP_COUNT(emheap_source_location, lines->locations);
    if (count == 0 || !take_prefix(&line, "  ")) {
      has_false_callers |= starts_at_zero;
      emheap_append(&lines->locations, &(emheap_source_location){.function = line, .file = {"", 0}},
                    sizeof(emheap_source_location));
      continue;
    }
    emheap_source_location *location =
        &EMHEAP_ITEMS(emheap_source_location, lines->locations)[count - 1];
    if (take_prefix(&line, "Filename: ")) {
      location->file = is_file_name(line) ? line : location->file;
    } else if (take_prefix(&line, "Line: ")) {
      location->line = emheap_parse_decimal(line, &(size_t){0});
    } else {
      starts_at_zero |= emheap_string_equals(line, emheap_string_of("Function start address: 0x0"));
    }
  }
  lines->locations.size =
      has_false_callers ? sizeof(emheap_source_location) : lines->locations.size;
}

// How many mappings start at or before `offset`.
static uint32_t mappings_up_to(const emheap_source_lines *lines, uint32_t offset) {
  return emheap_count_up_to(&lines->mappings, sizeof(emheap_mapping), offset);
}

static emheap_string source_of(const emheap_source_lines *lines, const emheap_mapping *mapping) {
  return mapping->source < EMHEAP_COUNT(emheap_string, lines->sources)
             ? EMHEAP_ITEMS(emheap_string, lines->sources)[mapping->source]
             : emheap_string_of("");
}

void emheap_source_lines_next(emheap_source_lines *lines, uint32_t function, uint32_t call) {
  lines->locations.size = 0;
  read_dwarf_answer(lines);
  uint32_t count = mappings_up_to(lines, call);
  if (lines->locations.size > 0 || count == 0) {
    return;
  }
  const emheap_mapping *mapping = &EMHEAP_ITEMS(emheap_mapping, lines->mappings)[count - 1];
  if (mapping->offset >= function) {
    emheap_source_location location = {.file = source_of(lines, mapping), .line = mapping->line};
    emheap_append(&lines->locations, &location, sizeof location);
  }
}

emheap_string emheap_source_lines_file_of(const emheap_source_lines *lines, uint32_t from,
                                          uint32_t to) {
  uint32_t first = mappings_up_to(lines, from - 1);
  return first < mappings_up_to(lines, to - 1)
             ? source_of(lines, &EMHEAP_ITEMS(emheap_mapping, lines->mappings)[first])
             : emheap_string_of("");
}

void emheap_source_lines_free(emheap_source_lines *lines) {
  emheap_buffer_free(&lines->mappings);
  emheap_buffer_free(&lines->sources);
  emheap_buffer_free(&lines->locations);
}

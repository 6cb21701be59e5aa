#include "stamp/source_lines.h"

#include <stdio.h>
#include <string.h>

#include "stamp/source_map.h"

static void list_calls(const emheap_plan *plan, emheap_buffer *out) {
  const emheap_module *module = plan->module;
  uint32_t code =
      (uint32_t)(emheap_module_section(module, SECTION_CODE)->content.at - module->bytes);
  for (uint32_t i = 0; i < module->function_count; i++) {
    for (uint32_t call = plan->graph.first_call[i]; call < plan->graph.first_call[i + 1]; call++) {
      if (emheap_plan_needs_frame(plan, i, call)) {
        char line[32];
        uint32_t offset = emheap_call_at(&plan->graph, call)->offset;
        emheap_append(out, line,
                      (size_t)snprintf(line, sizeof line, "%u %u\n", offset, offset - code));
      }
    }
  }
}

const char *emheap_list_calls(const emheap_buffer *wasm, emheap_buffer *out) {
  return emheap_with_plan(wasm, list_calls, out);
}

static emheap_string text_of(const emheap_buffer *buffer) {
  return (emheap_string){(const char *)buffer->bytes, buffer->size};
}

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

void emheap_source_lines_init(emheap_source_lines *lines, const emheap_debug_input *input) {
  *lines = (emheap_source_lines){.symbols = text_of(&input->symbols)};
  emheap_read_mappings(&input->mappings, &lines->mappings);
  for (emheap_string rest = text_of(&input->sources);
       rest.size > 0 && memchr(rest.bytes, '\n', rest.size);) {
    emheap_string source = take_line(&rest);
    emheap_append(&lines->sources, &source, sizeof source);
  }
}

// Takes ":12" off the end.
static uint32_t take_last_number(emheap_string *text) {
  size_t at = text->size;
  while (at > 0 && text->bytes[at - 1] != ':') {
    at--;
  }
  size_t size = at > 0 ? at - 1 : 0;
  uint32_t number = emheap_parse_decimal(*text, &at);
  text->size = size;
  return number;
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

static bool contains(emheap_string text, emheap_string part) {
  for (size_t at = 0; at + part.size <= text.size; at++) {
    if (emheap_string_equals((emheap_string){text.bytes + at, part.size}, part)) {
      return true;
    }
  }
  return false;
}

// Each answer is pairs of lines, "function" and "file:line:column", and then an empty line.
static void read_symbols(emheap_source_lines *lines) {
  for (emheap_place place; (place.function = take_line(&lines->symbols)).size > 0;) {
    place.file = take_line(&lines->symbols);
    take_last_number(&place.file);
    place.line = take_last_number(&place.file);
    if (!is_file_name(place.file)) {
      place.file.size = 0;
    }
    emheap_append(&lines->places, &place, sizeof place);
  }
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

void emheap_source_lines_next(emheap_source_lines *lines, emheap_string name, uint32_t function, uint32_t call) {
  lines->places.size = 0;
  read_symbols(lines);
  // wasm-opt moves the functions that it removes to address 0, where they cover others.
  uint32_t depth = EMHEAP_COUNT(emheap_place, lines->places);
  if (depth > 0 && !contains(name, emheap_source_name(EMHEAP_ITEMS(emheap_place, lines->places)[depth - 1].function))) {
    lines->places.size = 0;
  }
  uint32_t count = mappings_up_to(lines, call);
  if (lines->places.size > 0 || count == 0) {
    return;
  }
  const emheap_mapping *mapping = &EMHEAP_ITEMS(emheap_mapping, lines->mappings)[count - 1];
  if (mapping->offset >= function) {
    emheap_place place = {.file = source_of(lines, mapping), .line = mapping->line};
    emheap_append(&lines->places, &place, sizeof place);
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
  emheap_buffer_free(&lines->places);
}

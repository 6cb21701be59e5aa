#include "symbolize/dwarf_lines.h"

#include <stdlib.h>
#include <string.h>

static void append_decimal(emheap_buffer *out, uint32_t number, char separator) {
  char text[sizeof "4294967295"];
  size_t start = sizeof text;
  text[--start] = separator;
  do {
    text[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  emheap_append(out, text + start, sizeof text - start);
}

void emheap_write_dwarf_addresses(const emheap_call_sites *sites, emheap_buffer *out) {
  uint32_t code = emheap_module_code_offset(sites->module);
  emheap_buffer list = emheap_list_call_sites(sites);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_call_site, list); i++) {
    uint32_t offset = EMHEAP_ITEMS(emheap_call_site, list)[i].call.offset;
    append_decimal(out, offset, ' ');
    append_decimal(out, offset - code, '\n');
  }
  emheap_buffer_free(&list);
}

emheap_string emheap_take_line(emheap_string *text) {
  const char *end = text->size > 0 ? memchr(text->bytes, '\n', text->size) : NULL;
  if (!end) {
    return emheap_string_of("");
  }
  emheap_string line = {text->bytes, (size_t)(end - text->bytes)};
  *text = (emheap_string){end + 1, text->size - line.size - 1};
  line.size -= line.size > 0 && end[-1] == '\r';
  return line;
}

static bool take_prefix(emheap_string *text, const char *prefix) {
  size_t size = emheap_string_starts_with(*text, prefix) ? strlen(prefix) : 0;
  *text = (emheap_string){text->bytes + size, text->size - size};
  return size > 0;
}

// Empty if the file is unknown. Some builds of the system libraries have damaged line tables.
static emheap_string file_name(emheap_string text) {
  bool is_name = !emheap_string_equals(text, emheap_string_of("??"));
  for (size_t i = 0; i < text.size; i++) {
    is_name &= (unsigned char)text.bytes[i] >= ' ';
  }
  return is_name ? text : emheap_string_of("");
}

// An answer has a function's name and indented fields for each location, and then an empty line.
uint32_t emheap_read_dwarf_answer(emheap_string *answers, emheap_buffer *locations) {
  uint32_t start = 0;
  emheap_source_location *location = NULL;
  for (emheap_string line; (line = emheap_take_line(answers)).size > 0;) {
    if (!location || !take_prefix(&line, "  ")) {
      start = 0;
      emheap_source_location named = {.function = line, .function_file = {"", 0}, .file = {"", 0}};
      emheap_append(locations, &named, sizeof named);
      location = EMHEAP_ITEMS(emheap_source_location, *locations) +
                 EMHEAP_COUNT(emheap_source_location, *locations) - 1;
    } else if (take_prefix(&line, "Filename: ")) {
      location->file = file_name(line);
    } else if (take_prefix(&line, "Function start filename: ")) {
      location->function_file = file_name(line);
    } else if (take_prefix(&line, "Function start address: 0x")) {
      // The newline ends the digits.
      start = line.bytes[0] > ' ' ? (uint32_t)strtoul(line.bytes, NULL, 16) : 0;
    } else if (take_prefix(&line, "Line: ")) {
      location->line = emheap_parse_decimal(line, &(size_t){0});
    }
  }
  return start;
}

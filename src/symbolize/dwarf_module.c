#include "symbolize/dwarf_module.h"

#include <string.h>

// A function's extent in DWARF's addresses, which are offsets in the code section.
typedef struct {
  uint32_t start, end;
} extent;

static emheap_buffer function_extents(const emheap_module *module) {
  uint32_t code = emheap_module_code_offset(module);
  emheap_buffer list = {0};
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_reader body = emheap_module_function(module, i)->body;
    extent function = {emheap_module_offset(module, body.at) - code,
                       emheap_module_offset(module, body.end) - code};
    emheap_append(&list, &function, sizeof function);
  }
  return list;
}

// The low half, if an address has 64 bits.
static uint32_t read_address(const uint8_t *at) {
  return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

// In DWARF 4, which emcc writes, the section is nothing but pairs of addresses.
static void empty_false_ranges(const emheap_module *module, uint8_t *pairs, size_t size) {
  size_t width = module->memory64 ? sizeof(uint64_t) : sizeof(uint32_t);
  emheap_buffer functions = function_extents(module);
  for (size_t at = 0; at + 2 * width <= size; at += 2 * width) {
    extent range = {read_address(pairs + at), read_address(pairs + at + width)};
    uint32_t count = emheap_count_up_to(&functions, sizeof(extent), range.start);
    const extent *function = count > 0 ? &EMHEAP_ITEMS(extent, functions)[count - 1] : NULL;
    if (function && function->start == range.start && function->end != range.end) {
      memcpy(pairs + at + width, pairs + at, width);
    }
  }
  emheap_buffer_free(&functions);
}

// Makes a section a custom one with an empty name. Its size stays, so no code moves.
static void blank_section(uint8_t *section, size_t size) {
  size_t content = 1;
  while (section[content++] >= 0x80) { // the size, as LEB128
  }
  if (content < size) {
    section[0] = SECTION_CUSTOM;
    section[content] = 0;
  }
}

void emheap_write_dwarf_module(const emheap_module *module, emheap_buffer *out) {
  emheap_append(out, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    size_t start = out->size;
    emheap_copy_section(section, out);
    if (section->id == SECTION_EXPORT ||
        (section->id == SECTION_CUSTOM && !emheap_string_starts_with(section->name, ".debug_"))) {
      blank_section(out->bytes + start, out->size - start);
    } else if (emheap_string_equals(section->name, emheap_string_of(".debug_ranges"))) {
      size_t size = (size_t)(section->content.end - section->content.at);
      empty_false_ranges(module, out->bytes + out->size - size, size);
    }
  }
}

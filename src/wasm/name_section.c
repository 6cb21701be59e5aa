#include "wasm/name_section.h"

static void write_function_names(const emheap_name_source *names, emheap_buffer *out) {
  emheap_buffer name = {0};
  emheap_append_unsigned(out, names->function_count);
  for (uint32_t i = 0; i < names->function_count; i++, name.size = 0) {
    names->append_name(names->context, i, &name);
    emheap_append_unsigned(out, i);
    emheap_append_sized(out, name.bytes, name.size);
  }
  emheap_buffer_free(&name);
}

void emheap_write_name_section(const emheap_section *old, const emheap_name_source *names,
                               emheap_buffer *out) {
  emheap_buffer content = {0};
  emheap_buffer subsection = {0};
  emheap_append_sized(&content, old->name.bytes, old->name.size);
  for (emheap_reader reader = old->content; emheap_has_more(&reader); subsection.size = 0) {
    uint8_t id = emheap_read_byte(&reader);
    emheap_reader old_subsection = emheap_read_sized(&reader);
    if (id == FUNCTION_NAMES_SUBSECTION) {
      write_function_names(names, &subsection);
    } else {
      emheap_append_rest(&subsection, old_subsection);
    }
    emheap_append_byte(&content, id);
    emheap_append_sized(&content, subsection.bytes, subsection.size);
  }
  emheap_append_byte(out, SECTION_CUSTOM);
  emheap_append_sized(out, content.bytes, content.size);
  emheap_buffer_free(&subsection);
  emheap_buffer_free(&content);
}

#include "instrument/name_section.h"

static void write_function_names(const emheap_naming *naming, emheap_buffer *out) {
  emheap_buffer name = {0};
  emheap_append_unsigned(out, naming->function_count);
  for (uint32_t i = 0; i < naming->function_count; i++, name.size = 0) {
    naming->append_name(naming->context, i, &name);
    emheap_append_unsigned(out, i);
    emheap_append_sized(out, name.bytes, name.size);
  }
  emheap_buffer_free(&name);
}

void emheap_write_name_section(const emheap_section *old, const emheap_naming *naming,
                               emheap_buffer *out) {
  emheap_buffer content = {0};
  emheap_buffer part = {0};
  emheap_append_sized(&content, old->name.bytes, old->name.size);
  for (emheap_reader reader = old->content; emheap_has_more(&reader); part.size = 0) {
    uint8_t id = emheap_read_byte(&reader);
    emheap_reader old_part = emheap_read_sized(&reader);
    if (id == NAMES_OF_FUNCTIONS) {
      write_function_names(naming, &part);
    } else {
      emheap_append_rest(&part, old_part);
    }
    emheap_append_byte(&content, id);
    emheap_append_sized(&content, part.bytes, part.size);
  }
  emheap_append_byte(out, SECTION_CUSTOM);
  emheap_append_sized(out, content.bytes, content.size);
  emheap_buffer_free(&part);
  emheap_buffer_free(&content);
}

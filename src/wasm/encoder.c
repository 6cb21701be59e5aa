#include "wasm/encoder.h"

void emheap_put_indexed(emheap_buffer *out, uint8_t opcode, uint32_t index) {
  emheap_append_byte(out, opcode);
  emheap_append_unsigned(out, index);
}

void emheap_put_constant(emheap_buffer *out, bool wide, int64_t value) {
  emheap_append_byte(out, wide ? OP_I64_CONST : OP_I32_CONST);
  emheap_append_signed(out, value);
}

void emheap_put_global(emheap_buffer *out, bool wide, int64_t value) {
  enum { MUTABLE = 1 };
  emheap_append_byte(out, wide ? TYPE_I64 : TYPE_I32);
  emheap_append_byte(out, MUTABLE);
  emheap_put_constant(out, wide, value);
  emheap_append_byte(out, OP_END);
}

void emheap_put_callee_id(emheap_buffer *out, const emheap_module *module, uint32_t function) {
  emheap_table_offset offset = module->table_offset;
  int64_t position = emheap_module_function(module, function)->element_position;
  if (position == 0) {
    emheap_put_constant(out, module->table64, EMHEAP_NO_CALLEE - 1 - (int64_t)function);
  } else if (offset.opcode == OP_GLOBAL_GET) {
    emheap_put_indexed(out, OP_GLOBAL_GET, offset.value);
    emheap_put_constant(out, module->table64, position - 1);
    emheap_append_byte(out, module->table64 ? OP_I64_ADD : OP_I32_ADD);
  } else {
    emheap_put_constant(out, module->table64, offset.value + position - 1);
  }
}

void emheap_extend_list(emheap_buffer *out, emheap_reader list, uint32_t added) {
  uint32_t count = emheap_has_more(&list) ? emheap_read_count(&list) : 0;
  emheap_append_unsigned(out, count + added);
  emheap_append_rest(out, list);
}

bool emheap_has_code_offsets(const emheap_section *section) {
  static const char *const NAMES[] = {".debug_*", "external_debug_info", "metadata.code.*", NULL};
  return emheap_name_matches(section->name, NAMES);
}

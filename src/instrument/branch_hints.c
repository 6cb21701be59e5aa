#include "instrument/branch_hints.h"

#include "wasm/encoder.h"

void emheap_hint_unlikely(emheap_branch_hints *hints, size_t offset) {
  static const uint8_t UNLIKELY = 0;
  emheap_append_unsigned(&hints->branches, offset);
  emheap_append_sized(&hints->branches, &UNLIKELY, sizeof UNLIKELY);
  hints->branch_count++;
}

void emheap_end_function_hints(emheap_branch_hints *hints, uint32_t function) {
  if (hints->branch_count == 0) {
    return;
  }
  emheap_append_unsigned(&hints->functions, function);
  emheap_append_unsigned(&hints->functions, hints->branch_count);
  emheap_append(&hints->functions, hints->branches.bytes, hints->branches.size);
  hints->function_count++;
  hints->branches.size = 0;
  hints->branch_count = 0;
}

void emheap_write_branch_hints(const emheap_branch_hints *hints, emheap_buffer *wasm) {
  static const char NAME[] = "metadata.code.branch_hint";
  if (hints->function_count == 0) {
    return;
  }
  emheap_buffer content = {0};
  emheap_append_sized(&content, NAME, sizeof NAME - 1);
  emheap_append_unsigned(&content, hints->function_count);
  emheap_append(&content, hints->functions.bytes, hints->functions.size);
  emheap_append_byte(wasm, SECTION_CUSTOM);
  emheap_append_sized(wasm, content.bytes, content.size);
  emheap_buffer_free(&content);
}

void emheap_branch_hints_free(emheap_branch_hints *hints) {
  emheap_buffer_free(&hints->functions);
  emheap_buffer_free(&hints->branches);
}

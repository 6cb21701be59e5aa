#include "symbolize/external_symbols.h"

#include "recording/record_buffer.h"
#include "recording/symbols_format.h"

static emheap_site_function function_at(const emheap_site_table_builder *table, uint32_t id) {
  return EMHEAP_ITEMS(emheap_built_function, table->functions.bytes)[id - 1].entry;
}

static emheap_site_frame frame_at(const emheap_site_table_builder *table, uint32_t id) {
  return EMHEAP_ITEMS(emheap_site_frame, table->frames.bytes)[id - 1];
}

static emheap_string string_at(const emheap_site_table_builder *table, uint32_t at, uint32_t size) {
  return (emheap_string){size ? (const char *)table->strings.bytes.bytes + at : "", size};
}

// A raw frame stands for a frame and all that it is inlined into. It has the role that says the
// most: plain if any of them is, else an allocator's if any is, and else one that is never shown.
static emheap_raw_frame raw_frame_of(const emheap_site_table_builder *table, uint32_t id) {
  uint32_t role = EMHEAP_ROLE_PROFILER;
  uint32_t traits = 0;
  uint32_t wasm_function = 0;
  for (; id; id = frame_at(table, id).inlined_into) {
    wasm_function = frame_at(table, id).function;
    emheap_site_function function = function_at(table, wasm_function);
    uint32_t own = emheap_traits_of(string_at(table, function.name, function.name_size));
    traits |= role == EMHEAP_ROLE_PLAIN ? own & EMHEAP_TRAIT_REGISTRAR : own;
    role = function.role < role ? function.role : role;
  }
  return (emheap_raw_frame){
      .wasm_function = wasm_function & 0xffffff, .role = role & 0xf, .traits = traits & 0xf};
}

void emheap_write_raw_table(const emheap_site_table_builder *table, bool with_data_symbols,
                            emheap_buffer *out) {
  emheap_site_header header = emheap_site_table_header(table);
  header.is_raw = true;
  header.has_lines = false;
  header.function_count = header.frame_count;
  header.range_counts[EMHEAP_NAME_BY_FUNCTION_INDEX] = 0;
  header.symbol_count = with_data_symbols ? header.symbol_count : 0;
  emheap_append(out, &header, sizeof header);
  for (uint32_t id = 1; id <= header.frame_count; id++) {
    emheap_raw_frame frame = raw_frame_of(table, id);
    emheap_append(out, &frame, sizeof frame);
  }
  for (size_t byte = 0; byte < sizeof(emheap_site_range); byte++) {
    for (int key = 0; key < EMHEAP_RANGE_KEYS; key++) {
      for (size_t i = 0; i < header.range_counts[key]; i++) {
        emheap_append_byte(out, table->ranges[key].bytes[i * sizeof(emheap_site_range) + byte]);
      }
    }
  }
  for (uint32_t i = 0; i < header.symbol_count; i++) {
    emheap_site_symbol symbol = EMHEAP_ITEMS(emheap_site_symbol, table->symbols)[i];
    symbol.name = symbol.name_size = 0;
    emheap_append(out, &symbol, sizeof symbol);
  }
}

static emheap_text text_at(const emheap_site_table_builder *table, uint32_t at, uint32_t size) {
  return emheap_text_field_of(string_at(table, at, size));
}

void emheap_write_symbols_file(const emheap_site_table_builder *table, emheap_buffer *out) {
  emheap_site_header header = emheap_site_table_header(table);
  emheap_append(out, EMHEAP_SYMBOLS_SIGNATURE, EMHEAP_SIGNATURE_SIZE);
  emheap_append(out, (const uint8_t[4]){EMHEAP_FORMAT_VERSION}, 4);
  emheap_append(out, header.build_id, sizeof header.build_id);
  for (uint32_t id = 1; id <= header.function_count; id++) {
    emheap_site_function function = function_at(table, id);
    emheap_append_function_record(
        out, &(emheap_function_fields){.id = id,
                                       .role = function.role,
                                       .name = text_at(table, function.name, function.name_size),
                                       .file = text_at(table, function.file, function.file_size)});
  }
  for (uint32_t id = 1; id <= header.frame_count; id++) {
    emheap_site_frame frame = frame_at(table, id);
    bool is_own_file = frame.file == function_at(table, frame.function).file &&
                       frame.file_size == function_at(table, frame.function).file_size;
    emheap_append_frame_record(
        out, &(emheap_frame_fields){
                 .id = id,
                 .function = frame.function,
                 .inlined_into = frame.inlined_into,
                 .file = text_at(table, frame.file, is_own_file ? 0 : frame.file_size),
                 .line = frame.line});
  }
  for (uint32_t i = 0; i < header.symbol_count; i++) {
    emheap_site_symbol symbol = EMHEAP_ITEMS(emheap_site_symbol, table->symbols)[i];
    emheap_append_record(out, EMHEAP_SYMBOLS_DATA_NAME,
                         string_at(table, symbol.name, symbol.name_size));
  }
  emheap_append_record(out, EMHEAP_RECORD_END, emheap_string_of(""));
}

#include "symbolize/site_table_builder.h"

#include "symbolize/rust_names.h"

uint32_t emheap_site_table_add_string(emheap_site_table_builder *table, emheap_string string) {
  uint32_t id = emheap_intern(&table->strings, string.bytes, string.size);
  return emheap_interner_offset(&table->strings, id);
}

uint32_t emheap_site_table_add_function(emheap_site_table_builder *table, emheap_string name,
                                        emheap_string file, emheap_role role,
                                        emheap_function_home home) {
  name = emheap_demangle_rust(name, &table->demangled);
  emheap_built_function function = {
      .entry = {.name_size = (uint32_t)name.size, .file_size = (uint32_t)file.size, .role = role},
      .home_size = (uint32_t)home.path.size,
      .copy = home.copy};
  function.entry.name = emheap_site_table_add_string(table, name);
  function.entry.file = emheap_site_table_add_string(table, file);
  function.home = emheap_site_table_add_string(table, home.path);
  return emheap_intern(&table->functions, &function, sizeof function);
}

uint32_t emheap_site_table_add_frame(emheap_site_table_builder *table, uint32_t function,
                                     emheap_string file, uint32_t line, uint32_t inlined_into) {
  emheap_site_frame frame = {.function = function, .inlined_into = inlined_into};
  if (line > 0 && file.size > 0) {
    frame.line = line;
    frame.file = emheap_site_table_add_string(table, file);
    frame.file_size = (uint32_t)file.size;
    table->has_lines = true;
  }
  return emheap_intern(&table->frames, &frame, sizeof frame);
}

void emheap_site_table_add_range(emheap_site_table_builder *table, emheap_range_key key,
                                 uint32_t start, uint32_t frame) {
  emheap_buffer *ranges = &table->ranges[key];
  uint32_t count = EMHEAP_COUNT(emheap_site_range, *ranges);
  if (count == 0 || EMHEAP_ITEMS(emheap_site_range, *ranges)[count - 1].frame != frame) {
    emheap_append(ranges, &(emheap_site_range){start, frame}, sizeof(emheap_site_range));
  }
}

void emheap_site_table_add_symbol(emheap_site_table_builder *table, emheap_site_symbol symbol,
                                  emheap_string name) {
  name = emheap_demangle_rust(name, &table->demangled);
  symbol.name = emheap_site_table_add_string(table, name);
  symbol.name_size = (uint32_t)name.size;
  emheap_append(&table->symbols, &symbol, sizeof symbol);
}

static uint64_t add_to_hash(uint64_t hash, const emheap_buffer *buffer) {
  return emheap_hash_bytes(hash, (const char *)buffer->bytes, buffer->size);
}

emheap_site_header emheap_site_table_header(const emheap_site_table_builder *table) {
  emheap_site_header header = {.function_count = table->functions.count,
                               .frame_count = table->frames.count,
                               .symbol_count = EMHEAP_COUNT(emheap_site_symbol, table->symbols),
                               .anchor = table->anchor,
                               .has_lines = table->has_lines,
                               .capture_offset = table->capture_offset,
                               .capture_caller = table->capture_caller};
  uint64_t hash = add_to_hash(table->code_hash, &table->strings.bytes);
  hash = add_to_hash(add_to_hash(hash, &table->functions.bytes), &table->frames.bytes);
  hash = add_to_hash(hash, &table->symbols);
  for (int key = 0; key < EMHEAP_RANGE_KEYS; key++) {
    header.range_counts[key] = EMHEAP_COUNT(emheap_site_range, table->ranges[key]);
    hash = add_to_hash(hash, &table->ranges[key]);
  }
  for (int i = 0; i < EMHEAP_BUILD_ID_SIZE; i++, hash >>= 4) {
    header.build_id[i] = "0123456789abcdef"[hash & 15];
  }
  return header;
}

void emheap_site_table_write(const emheap_site_table_builder *table, emheap_buffer *out) {
  emheap_site_header header = emheap_site_table_header(table);
  emheap_append(out, &header, sizeof header);
  for (uint32_t i = 0; i < table->functions.count; i++) {
    emheap_append(out, &EMHEAP_ITEMS(emheap_built_function, table->functions.bytes)[i].entry,
                  sizeof(emheap_site_function));
  }
  emheap_append(out, table->frames.bytes.bytes, table->frames.bytes.size);
  for (int key = 0; key < EMHEAP_RANGE_KEYS; key++) {
    emheap_append(out, table->ranges[key].bytes, table->ranges[key].size);
  }
  emheap_append(out, table->symbols.bytes, table->symbols.size);
  emheap_append(out, table->strings.bytes.bytes, table->strings.bytes.size);
}

void emheap_site_table_builder_free(emheap_site_table_builder *table) {
  emheap_interner_free(&table->strings);
  emheap_interner_free(&table->functions);
  emheap_interner_free(&table->frames);
  for (int key = 0; key < EMHEAP_RANGE_KEYS; key++) {
    emheap_buffer_free(&table->ranges[key]);
  }
  emheap_buffer_free(&table->symbols);
  emheap_buffer_free(&table->demangled);
}

// Builds the site table that model/site_table.h describes.
#ifndef EMHEAP_SYMBOLIZE_TABLE_BUILDER_H
#define EMHEAP_SYMBOLIZE_TABLE_BUILDER_H

#include "base/interner.h"
#include "model/names.h"
#include "model/site_table.h"

typedef struct {
  emheap_interner strings;
  emheap_interner functions;
  emheap_interner frames;
  emheap_buffer ranges[2]; // by an emheap_range_key
  emheap_buffer symbols;
  uint32_t anchor;
  bool has_lines;
  uint32_t capture_offset;
} emheap_table_builder;

uint32_t emheap_table_add_function(emheap_table_builder *table, emheap_string name,
                                   emheap_string file, emheap_role role);
uint32_t emheap_table_add_frame(emheap_table_builder *table, uint32_t function, emheap_string file,
                                uint32_t line, uint32_t inlined_into);

// Starts must come in order.
void emheap_table_add_range(emheap_table_builder *table, emheap_range_key key, uint32_t start,
                            uint32_t frame);

void emheap_table_add_symbol(emheap_table_builder *table, emheap_site_symbol symbol,
                             emheap_string name);

void emheap_table_write(const emheap_table_builder *table, emheap_buffer *out);
void emheap_table_free(emheap_table_builder *table);

#endif

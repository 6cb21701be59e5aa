// Builds the site table that model/site_table.h describes. Equal strings, functions and frames are
// stored once.
#ifndef EMHEAP_SYMBOLIZE_SITE_TABLE_BUILDER_H
#define EMHEAP_SYMBOLIZE_SITE_TABLE_BUILDER_H

#include "base/interner.h"
#include "model/names.h"
#include "model/site_table.h"

// What tells a function from others of its name; see qualifiers.h.
typedef struct {
  emheap_string path; // of its source file, or else of its object file; empty if unknown
  uint32_t copy;      // If not 0, it differs from every function with another `copy`.
} emheap_function_home;

typedef struct {
  emheap_site_function entry;
  uint32_t home, home_size; // the home's path, in the strings
  uint32_t copy;
} emheap_built_function;

// A zeroed builder is empty. The fields from `anchor` on go into the table's header.
typedef struct {
  emheap_interner strings;
  emheap_interner functions;               // emheap_built_function
  emheap_interner frames;                  // emheap_site_frame
  emheap_buffer ranges[EMHEAP_RANGE_KEYS]; // emheap_site_range, by an emheap_range_key
  emheap_buffer symbols;                   // emheap_site_symbol
  emheap_buffer demangled;                 // scratch space for one name
  uint64_t code_hash;                      // of the module, for the build id
  uint32_t anchor;
  bool has_lines;
  uint32_t capture_offset;
  uint32_t capture_caller;
} emheap_site_table_builder;

// Returns the string's offset in the pool.
uint32_t emheap_site_table_add_string(emheap_site_table_builder *table, emheap_string string);

// Returns the function's number, from 1.
uint32_t emheap_site_table_add_function(emheap_site_table_builder *table, emheap_string name,
                                        emheap_string file, emheap_role role,
                                        emheap_function_home home);

// Returns the frame's number, from 1. The frame has a line only if both `file` and `line` are
// given. `inlined_into` is a frame, or 0.
uint32_t emheap_site_table_add_frame(emheap_site_table_builder *table, uint32_t function,
                                     emheap_string file, uint32_t line, uint32_t inlined_into);

// Says that the code from `start` on has this frame. Each key's starts must come in rising order.
void emheap_site_table_add_range(emheap_site_table_builder *table, emheap_range_key key,
                                 uint32_t start, uint32_t frame);

// Adds a data symbol, and fills in its name. Addresses must come in rising order.
void emheap_site_table_add_symbol(emheap_site_table_builder *table, emheap_site_symbol symbol,
                                  emheap_string name);

// The header of the finished table. Its build id is a hash of `code_hash` and of all in the table.
emheap_site_header emheap_site_table_header(const emheap_site_table_builder *table);

// Appends the table, in the form that the app reads.
void emheap_site_table_write(const emheap_site_table_builder *table, emheap_buffer *out);

// Frees the builder's lists.
void emheap_site_table_builder_free(emheap_site_table_builder *table);

#endif

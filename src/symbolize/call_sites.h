// Gives a frame of the site table to each call site: a call that can be on the stack when an
// allocation or a free happens. The frame has the function's name and the call's source line, and
// leads to the frames of any functions that the call was inlined through.
#ifndef EMHEAP_SYMBOLIZE_CALL_SITES_H
#define EMHEAP_SYMBOLIZE_CALL_SITES_H

#include "symbolize/site_table_builder.h"
#include "symbolize/source_lines.h"
#include "wasm/call_graph.h"
#include "wasm/offset_map.h"

// The caller's choice of call sites: the calls from a function that `has_frames` to a vertex that
// `uses_heap`.
typedef struct {
  const emheap_module *module;
  const emheap_call_graph *graph;
  const emheap_role *roles;  // by function
  const bool *has_frames;    // by function
  const bool *uses_heap;     // by vertex
  uint32_t capture_function; // the import whose call is the table's `capture_offset`
} emheap_call_sites;

// Appends a line for each call site, for llvm-symbolizer to look up: its offset in the file, and
// its offset in the code section.
void emheap_list_call_sites(const emheap_call_sites *sites, emheap_buffer *out);

// Adds the functions and frames to the table, with the ranges that go by function index. `linked`
// is the module as the linker wrote it, or NULL. Returns the frame of each call of the call graph,
// which is 0 unless the call is a call site. The caller frees that array.
uint32_t *emheap_add_call_site_frames(const emheap_call_sites *sites, const emheap_module *linked,
                                      const emheap_debug_info *debug,
                                      emheap_site_table_builder *table);

// Adds the ranges that go by file offset, for those `call_frames`. `offsets` says where the code is
// in the module that will run; an empty map means that it has not moved.
void emheap_add_call_site_ranges(const emheap_call_sites *sites, const uint32_t *call_frames,
                                 const emheap_offset_map *offsets,
                                 emheap_site_table_builder *table);

#endif

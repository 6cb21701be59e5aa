// Gives a frame of the site table to each call site. The frame has the function's name and the
// call's source line, and leads to the frames of any functions that the call was inlined through.
#ifndef EMHEAP_SYMBOLIZE_SITE_FRAMES_H
#define EMHEAP_SYMBOLIZE_SITE_FRAMES_H

#include "symbolize/call_lines.h"
#include "symbolize/site_table_builder.h"
#include "wasm/offset_map.h"

// Adds the functions and frames to the table, with the ranges that go by function index. Returns
// the frame of each call of the call graph, which is 0 unless the call is a call site. The caller
// frees that array.
uint32_t *emheap_add_call_site_frames(const emheap_call_sites *sites, emheap_call_lines *lines,
                                      emheap_function_names *names,
                                      emheap_site_table_builder *table);

// Adds the ranges that go by file offset, for those `call_frames`. `offsets` says where the code is
// in the module that will run; an empty map means that it has not moved.
void emheap_add_call_site_ranges(const emheap_call_sites *sites, const uint32_t *call_frames,
                                 const emheap_offset_map *offsets,
                                 emheap_site_table_builder *table);

#endif

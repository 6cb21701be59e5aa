// Writes the content of the rewritten code section. Both functions fill in the body of
// emheap_read_site_table, add points to `offsets` whose new offsets count from the start of `out`,
// and leave any failure in the module's `error`.
#ifndef EMHEAP_INSTRUMENT_CODE_SECTION_H
#define EMHEAP_INSTRUMENT_CODE_SECTION_H

#include "instrument/branch_hints.h"
#include "instrument/stamp_plan.h"
#include "wasm/offset_map.h"

// Writes each function with its stamps, and then the thunks. `call_frames` has the frame to stamp
// for each call of the call graph, or 0 for none.
void emheap_write_stamped_code(const emheap_stamp_plan *plan, const uint32_t *call_frames,
                               emheap_buffer *out, emheap_offset_map *offsets,
                               emheap_branch_hints *hints);

// Writes the code with no stamps. No instruction moves within the section, so DWARF stays right.
void emheap_write_unstamped_code(const emheap_stamp_plan *plan, emheap_buffer *out,
                                 emheap_offset_map *offsets);

#endif

// Writes the instrumented copy of a module, section by section: the site table as one more data
// segment, any fillers, and optionally the stamps, with the globals and thunks that they need. No
// function, global or segment of the module changes its index.
#ifndef EMHEAP_INSTRUMENT_REWRITE_H
#define EMHEAP_INSTRUMENT_REWRITE_H

#include "instrument/stamp_plan.h"
#include "wasm/offset_map.h"

typedef struct {
  // For each call of the call graph, the frame to stamp, or 0 for none. NULL to add no stamps at
  // all. Stamps move code, so with them DWARF is dropped.
  const uint32_t *call_frames;

  // Appends the site table. The table holds offsets in the new code, so this is called once
  // `offsets` is complete.
  void (*write_site_table)(void *context, const emheap_offset_map *offsets, emheap_buffer *out);
  void *context;
} emheap_rewrite_options;

// Writes the new module to `wasm`, and where its code went to `offsets`. Both start empty. A
// failure is left in the module's `error`, and then neither is of any use.
void emheap_rewrite(const emheap_stamp_plan *plan, const emheap_rewrite_options *options,
                    emheap_buffer *wasm, emheap_offset_map *offsets);

// Appends a copy of the module without its DWARF. The linker puts that after the code, so no code
// moves.
void emheap_drop_dwarf(const emheap_module *module, emheap_buffer *wasm);

#endif

// The steps of the rewriter program, on buffers in memory. They join src/instrument, which changes
// the code, to src/symbolize, which names it. protocol.h describes each step and each buffer.
#ifndef EMHEAP_REWRITER_STEPS_H
#define EMHEAP_REWRITER_STEPS_H

#include "base/bytes.h"
#include "rewriter/protocol.h"

typedef struct {
  emheap_buffer wasm; // Identical code folding changes these bytes in place.
  emheap_buffer original_wasm;
  emheap_buffer link_map;
  emheap_buffer mappings;
  emheap_buffer sources;
  emheap_buffer numbered_mappings;
  emheap_buffer dwarf_lines;
  emheap_buffer raw_table;
} emheap_step_input;

typedef struct {
  emheap_buffer wasm;
  emheap_buffer mappings;
  emheap_buffer call_sites;
  emheap_buffer dwarf_wasm;
  emheap_buffer symbols;
  const char *warning; // or NULL
} emheap_step_output;

// Runs the step with this EMHEAP_STEP_ name. Returns NULL, or why the step failed, in which case
// the output is empty. The port shows a reason after "the wasm is left as it is, because".
const char *emheap_run_step(const char *name, emheap_step_input *input, emheap_step_output *output);

// Leaves the output empty.
void emheap_step_output_free(emheap_step_output *output);

#endif

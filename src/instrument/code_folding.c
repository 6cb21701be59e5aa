#include "instrument/code_folding.h"

#include <stdlib.h>

#include "base/interner.h"

// Merging callees makes twins of their callers. Few are found after this many rounds.
enum { MOST_ROUNDS = 6 };

// A first twin's index is the smaller, so it fits where the old one stood.
static void overwrite_index(uint8_t *at, uint32_t index) {
  for (; *at >= 0x80; at++, index >>= 7) {
    *at = (uint8_t)(index | 0x80);
  }
  *at = (uint8_t)index;
}

// False when it has found no new twin.
static bool find_twins(const emheap_plan *plan, uint32_t *twins) {
  const emheap_module *module = plan->module;
  uint32_t *firsts = emheap_new_array(module->function_count, sizeof *firsts);
  emheap_interner bodies = {0};
  emheap_buffer body = {0};
  bool found = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++, body.size = 0) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    if (twins[i] || plan->reaches[i] || plan->functions[i].role != EMHEAP_ROLE_PLAIN) {
      twins[i] = twins[i] && twins[twins[i]] ? twins[twins[i]] : twins[i];
      continue;
    }
    emheap_append_unsigned(&body, emheap_module_type(module, function->type)->signature);
    emheap_append_rest(&body, function->body);
    uint32_t *first = &firsts[emheap_intern(&bodies, body.bytes, body.size)];
    twins[i] = *first;
    found |= *first != 0;
    *first = *first ? *first : i;
  }
  emheap_buffer_free(&body);
  emheap_interner_free(&bodies);
  free(firsts);
  return found;
}

void emheap_merge_twins(const emheap_plan *plan, uint8_t *bytes) {
  const emheap_module *module = plan->module;
  uint32_t *twins = emheap_new_array(plan->graph.vertex_count, sizeof *twins);
  for (int round = 0; round < MOST_ROUNDS && find_twins(plan, twins); round++) {
    for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_call, plan->graph.calls); i++) {
      const emheap_call *call = emheap_call_at(&plan->graph, i);
      if (twins[call->target]) {
        overwrite_index(bytes + call->offset + 1, twins[call->target]);
      }
    }
  }
  // The dynamic linker finds a function's address by looking for its export in the table.
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_reference, module->references); i++) {
    const emheap_reference *reference = &EMHEAP_ITEMS(emheap_reference, module->references)[i];
    if (reference->section == SECTION_ELEMENT && twins[reference->function] &&
        !emheap_module_function(module, reference->function)->exported) {
      overwrite_index(bytes + (reference->start - module->bytes), twins[reference->function]);
    }
  }
  free(twins);
}

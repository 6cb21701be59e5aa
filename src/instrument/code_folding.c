#include "instrument/code_folding.h"

#include <stdlib.h>

#include "base/interner.h"

// Folding callees can make their callers identical. Few more are found after this many rounds.
enum { MAX_ROUNDS = 6 };

// Overwrites a LEB128 number, keeping its length. The function that is kept has the lower index, so
// the new number fits.
static void overwrite_index(uint8_t *at, uint32_t index) {
  for (; *at >= 0x80; at++, index >>= 7) {
    *at = (uint8_t)(index | 0x80);
  }
  *at = (uint8_t)index;
}

// Sets `folded_into` for each duplicate to the first function with its type and body. It stays 0
// for any other function. Returns whether there was a new duplicate.
static bool find_duplicates(const emheap_stamp_plan *plan, uint32_t *folded_into) {
  const emheap_module *module = plan->module;
  uint32_t *first_with_body = emheap_new_array(module->function_count, sizeof *first_with_body);
  emheap_interner bodies = {0};
  emheap_buffer body = {0};
  bool found = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++, body.size = 0) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    if (folded_into[i] || plan->can_allocate[i] || emheap_names_a_free(plan, i) ||
        plan->roles[i] != EMHEAP_ROLE_PLAIN) {
      // The function that this one was folded into may have been folded since.
      folded_into[i] = folded_into[i] && folded_into[folded_into[i]] ? folded_into[folded_into[i]]
                                                                     : folded_into[i];
      continue;
    }
    emheap_append_unsigned(&body, function->type);
    emheap_append_rest(&body, function->body);
    uint32_t *first = &first_with_body[emheap_intern(&bodies, body.bytes, body.size)];
    folded_into[i] = *first;
    found |= *first != 0;
    *first = *first ? *first : i;
  }
  emheap_buffer_free(&body);
  emheap_interner_free(&bodies);
  free(first_with_body);
  return found;
}

void emheap_fold_identical_code(const emheap_stamp_plan *plan, uint8_t *bytes) {
  const emheap_module *module = plan->module;
  uint32_t *folded_into = emheap_new_array(plan->graph.vertex_count, sizeof *folded_into);
  for (int round = 0; round < MAX_ROUNDS && find_duplicates(plan, folded_into); round++) {
    for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_call, plan->graph.calls); i++) {
      const emheap_call *call = emheap_call_at(&plan->graph, i);
      if (folded_into[call->target]) {
        overwrite_index(bytes + call->offset + 1, folded_into[call->target]);
      }
    }
  }
  // The dynamic linker finds a function's address by looking for its export in the table, so an
  // exported function keeps its entry.
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_function_reference, module->references); i++) {
    const emheap_function_reference *reference =
        &EMHEAP_ITEMS(emheap_function_reference, module->references)[i];
    if (reference->section == SECTION_ELEMENT && folded_into[reference->function] &&
        !emheap_module_function(module, reference->function)->is_exported) {
      overwrite_index(bytes + (reference->start - module->bytes), folded_into[reference->function]);
    }
  }
  free(folded_into);
}

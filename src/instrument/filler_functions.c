#include "instrument/filler_functions.h"

#include "base/interner.h"

// The engines' own figures. A module may have no more than MAX_FUNCTIONS.
enum { SMALL_BYTES = 50, LOWEST_PERCENT = 25, HIGHEST_PERCENT = 50, MAX_FUNCTIONS = 1000 * 1000 };

// The estimate below can be a little high, and the app must not get a higher budget than it would
// have.
enum { ESTIMATE_PERCENT = 90 };

// The share of small functions that the plain build would have. There, wasm-opt inlines each
// function that has one caller, and keeps one of several identical ones.
static uint32_t plain_percent(const emheap_stamp_plan *plan) {
  const emheap_module *module = plan->module;
  emheap_interner bodies = {0};
  uint64_t small = 0;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    size_t size = (size_t)(function->body.end - function->body.at);
    uint32_t known = bodies.count;
    if (plan->roles[i] != EMHEAP_ROLE_PROFILER &&
        (function->is_exported || !emheap_is_called_once(&plan->graph, module, i)) &&
        emheap_intern(&bodies, function->body.at, size) > known) {
      small += size < SMALL_BYTES;
    }
  }
  uint32_t percent = bodies.count ? (uint32_t)(ESTIMATE_PERCENT * small / bodies.count) : 0;
  emheap_interner_free(&bodies);
  return percent;
}

uint32_t emheap_count_fillers(const emheap_stamp_plan *plan, emheap_reader code) {
  int64_t percent = plain_percent(plan);
  percent = percent < HIGHEST_PERCENT ? percent : HIGHEST_PERCENT;
  int64_t all = emheap_read_count(&code);
  int64_t small = 0;
  while (emheap_has_more(&code)) {
    emheap_reader body = emheap_read_sized(&code);
    small += body.end - body.at < SMALL_BYTES;
  }
  int64_t count = (percent * all - 100 * small) / (100 - percent);
  bool fits = plan->module->import_count + all + count <= MAX_FUNCTIONS;
  return percent > LOWEST_PERCENT && count > 0 && fits ? (uint32_t)count : 0;
}

void emheap_append_fillers(emheap_buffer *code, uint32_t count) {
  static const uint8_t BODY[] = {0, OP_UNREACHABLE, OP_END}; // with no locals
  for (uint32_t i = 0; i < count; i++) {
    emheap_append_sized(code, BODY, sizeof BODY);
  }
}

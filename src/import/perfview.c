// PerfView's JSON: one metric, with stacks leaf first. Uno has the samples at the top, PerfView has
// them under "StackSource", and export/perfview.c writes both.
#include "export/labels.h"
#include "import/conversion.h"

static emheap_metric metric_of(emheap_conversion *state, emheap_json root) {
  emheap_json name = emheap_json_member(root, EMHEAP_METRIC_KEY);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    if (emheap_json_equals(name, emheap_metric_name((emheap_metric)metric))) {
      return (emheap_metric)metric;
    }
  }
  if (emheap_json_exists(name)) {
    emheap_loaded_reject(&state->model, "its \"" EMHEAP_METRIC_KEY "\" names no known metric");
  }
  return EMHEAP_LIVE_BYTES;
}

bool emheap_import_perfview(emheap_conversion *state, emheap_json root) {
  emheap_json samples = emheap_json_member(root, "Samples");
  if (!emheap_json_exists(samples)) {
    samples = emheap_json_member(emheap_json_member(root, "StackSource"), "Samples");
  }
  if (!emheap_json_is_array(samples)) {
    return false;
  }
  emheap_metric metric = metric_of(state, root);
  EMHEAP_EACH(sample, samples) {
    emheap_json stack = emheap_json_member(sample, "Stack");
    if (!emheap_json_is_array(stack)) {
      emheap_loaded_reject(&state->model, "it is damaged: a sample has no stack");
    }
    state->frames.size = 0;
    EMHEAP_EACH(name, stack) {
      uint32_t id = emheap_convert_frame(state, name, (emheap_json){0});
      emheap_append(&state->frames, &id, sizeof id);
    }
    for (uint32_t i = EMHEAP_COUNT(uint32_t, state->frames); i-- > 0;) {
      emheap_append(&state->stack, &EMHEAP_ITEMS(uint32_t, state->frames)[i], sizeof(uint32_t));
    }
    emheap_convert_weight(state, emheap_convert_stack(state), 0, metric,
                          emheap_json_member(sample, "Metric"));
  }
  state->known_metrics = 1U << metric;
  return true;
}

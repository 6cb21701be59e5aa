#include "import/conversion.h"

#include <ctype.h>
#include <stdlib.h>

#include "import/labels.h"
#include "import/uno.h"

uint32_t emheap_convert_frame(emheap_conversion *state, emheap_json name, emheap_json file) {
  if (!emheap_json_is_string(name)) {
    emheap_loaded_reject(&state->model, "it is damaged: a frame has no name");
  }
  emheap_string label = emheap_json_string(name, &state->name);
  state->is_uno &= emheap_is_uno_label(label);
  emheap_frame_description description = emheap_parse_label(label);
  if (emheap_json_is_string(file)) {
    description.file = emheap_json_string(file, &state->file);
  }
  return emheap_label_is_caveat(label) ? 0 : emheap_loaded_frame(&state->model, description);
}

uint32_t emheap_convert_stack(emheap_conversion *state) {
  if (state->is_uno && !state->model.error) {
    emheap_clean_uno_stack(&state->model, &state->stack);
  }
  uint32_t node = 0;
  for (uint32_t i = 0; i < EMHEAP_COUNT(uint32_t, state->stack); i++) {
    uint32_t frame = EMHEAP_ITEMS(uint32_t, state->stack)[i];
    node = frame ? emheap_loaded_child(&state->model, node, frame) : node;
  }
  state->stack.size = 0;
  return node;
}

// PerfView's own files have their numbers in quotes. Anything that is no number gives -1.
static double number_of(emheap_conversion *state, emheap_json value) {
  if (emheap_json_is_number(value)) {
    return emheap_json_number(value);
  }
  emheap_json_string(value, &state->name);
  emheap_append_byte(&state->name, 0);
  return isdigit(state->name.bytes[0]) ? strtod((const char *)state->name.bytes, NULL) : -1;
}

void emheap_convert_weight(emheap_conversion *state, uint32_t node, uint32_t heap,
                           emheap_metric metric, emheap_json weight) {
  emheap_profile *profile = &state->model.profile;
  double value = number_of(state, weight);
  if (!(value >= 0 && value < EMHEAP_MAX_WEIGHT)) {
    emheap_loaded_reject(&state->model, "it is damaged: a stack's weight is not a number of bytes");
  }
  if (state->model.error) {
    return;
  }
  uint32_t *stack = &emheap_call_tree_node(&profile->tree, node)->stack;
  if (!*stack || emheap_stack_stats_at(&profile->stacks, *stack)->heap != heap) {
    *stack = emheap_loaded_add_stack(&state->model, node, heap);
  }
  bool in_fixed_point = heap == 0 && profile->sample_interval;
  emheap_stack_stats_at(&profile->stacks, *stack)->counts.metrics[metric] +=
      (uint64_t)value << (in_fixed_point ? EMHEAP_FRACTION_BITS : 0);
}

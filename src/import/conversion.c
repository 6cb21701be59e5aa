#include "import/conversion.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "import/labels.h"
#include "import/uno.h"
#include "recording/counters.h"
#include "recording/record_buffer.h"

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
  emheap_convert_amount(state, node, heap, metric, number_of(state, weight));
}

void emheap_convert_amount(emheap_conversion *state, uint32_t node, uint32_t heap,
                           emheap_metric metric, double amount) {
  emheap_profile *profile = &state->model.profile;
  if (!(amount >= 0 && amount < EMHEAP_MAX_WEIGHT)) {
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
      (uint64_t)round(ldexp(amount, in_fixed_point ? EMHEAP_FRACTION_BITS : 0));
}

void emheap_write_conversion(emheap_conversion *state, const char *label, const char *settings,
                             emheap_buffer *recording) {
  emheap_profile *profile = &state->model.profile;
  emheap_writer writer = emheap_writer_to(recording);
  emheap_recorder recorder = {.profile = profile, .writer = &writer};
  emheap_record_header(&recorder, (emheap_header_fields){.start_time = state->origin.start_time,
                                                         .known_metrics = state->known_metrics,
                                                         .settings = emheap_text_field_of(
                                                             emheap_string_of(settings))});
  emheap_record_origin(&recorder, &state->origin);
  if (state->labels.size > 0) {
    emheap_record_labels(&recorder, emheap_string_in(&state->labels));
  }
  emheap_record_loaded_mark(&recorder, label, state->origin.microseconds, state->origin.is_change);
  emheap_put_end(&writer);
  emheap_writer_flush(&writer);
}

void emheap_conversion_free(emheap_conversion *state) {
  emheap_buffer_free(&state->labels);
  emheap_buffer_free(&state->stack);
  emheap_buffer_free(&state->name);
  emheap_buffer_free(&state->file);
  emheap_buffer_free(&state->frames);
}

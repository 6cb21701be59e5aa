// speedscope's JSON, as export/speedscope.c and Uno write it. The first profile is malloc's live
// bytes.
#include <string.h>

#include "export/labels.h"
#include "import/conversion.h"

static void read_samples(emheap_conversion *state, emheap_json profile, uint32_t heap,
                         emheap_metric metric) {
  uint32_t count = EMHEAP_COUNT(uint32_t, state->frames);
  emheap_json weight = emheap_json_first(emheap_json_member(profile, "weights"));
  emheap_json samples = emheap_json_member(profile, "samples");
  bool sound = emheap_json_is_array(samples);
  EMHEAP_EACH(sample, samples) {
    sound &= emheap_json_is_array(sample) && emheap_json_exists(weight);
    EMHEAP_EACH(item, sample) {
      uint32_t index = emheap_json_index(item, count, count);
      sound &= index < count;
      if (sound) {
        emheap_append(&state->stack, &EMHEAP_ITEMS(uint32_t, state->frames)[index],
                      sizeof(uint32_t));
      }
    }
    if (!sound || state->model.error) {
      break;
    }
    emheap_convert_weight(state, emheap_convert_stack(state), heap, metric, weight);
    weight = emheap_json_next(weight);
  }
  if (!sound || emheap_json_exists(weight)) {
    emheap_loaded_reject(&state->model,
                         "it is damaged: its samples do not match its frames and weights");
  }
  state->known_metrics |= 1U << metric;
}

// A profile after the first is named "metric" if it is malloc's, and "heap: metric" if it is a
// custom heap's. Those with other names are skipped.
static void read_further_profile(emheap_conversion *state, emheap_json profile) {
  emheap_string name = emheap_json_string(emheap_json_member(profile, "name"), &state->name);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    emheap_string ending = emheap_string_of(emheap_metric_name((emheap_metric)metric));
    size_t rest = name.size - ending.size;
    if (name.size < ending.size ||
        !emheap_string_equals((emheap_string){name.bytes + rest, ending.size}, ending)) {
      continue;
    }
    size_t separator = strlen(EMHEAP_HEAP_METRIC_SEPARATOR);
    if (rest >= separator && metric == EMHEAP_LIVE_BYTES) {
      emheap_loaded_add_heap(&state->model, (emheap_string){name.bytes, rest - separator});
    }
    read_samples(state, profile, rest > 0 ? state->model.profile.heap_count - 1 : 0,
                 (emheap_metric)metric);
  }
}

static uint32_t thread_frame(emheap_conversion *state, emheap_json name) {
  emheap_frame_description thread = {.role = EMHEAP_ROLE_THREAD,
                                     .name = emheap_json_string(name, &state->name)};
  return emheap_loaded_frame(&state->model, thread);
}

bool emheap_import_speedscope(emheap_conversion *state, emheap_json root) {
  emheap_json profile = emheap_json_first(emheap_json_member(root, "profiles"));
  if (!emheap_json_equals(emheap_json_member(profile, "unit"), "bytes") ||
      !emheap_json_equals(emheap_json_member(profile, "type"), "sampled")) {
    return false;
  }
  // A function's line is left out, because it is right for one stack only.
  EMHEAP_EACH(frame, emheap_json_member(emheap_json_member(root, "shared"), "frames")) {
    emheap_json name = emheap_json_member(frame, "name");
    uint32_t id = emheap_json_is_true(emheap_json_member(frame, EMHEAP_THREAD_KEY))
                      ? thread_frame(state, name)
                      : emheap_convert_frame(state, name, emheap_json_member(frame, "file"));
    emheap_append(&state->frames, &id, sizeof id);
  }
  read_samples(state, profile, 0, EMHEAP_LIVE_BYTES);
  while (emheap_json_exists(profile = emheap_json_next(profile)) && !state->model.error) {
    read_further_profile(state, profile);
  }
  return true;
}

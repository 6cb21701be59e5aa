#include "import/hotkey_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/json.h"
#include "import/labels.h"
#include "model/loaded_profile.h"
#include "recording/counters.h"
#include "recording/recorder.h"

#define FOREIGN                                                                                    \
  "it is not a heap profile. emheap reads .emheap recordings, and the .speedscope.json and "       \
  ".PerfView.json files from the hotkey"

// With this, sums stay exact in JS, and fit in fixed point.
#define LARGEST_WEIGHT 0x1p46

// The text must fit in one string of the JS engine.
enum { LARGEST_JSON = 500 << 20 };

typedef struct {
  emheap_loaded_profile model;
  emheap_buffer name;
  emheap_buffer file;
  emheap_buffer frames; // uint32_t: speedscope's list, or one of PerfView's stacks
  uint32_t known_metrics;
} conversion;

// 0 for a caveat.
static uint32_t frame_named(conversion *state, emheap_json name, emheap_json file) {
  if (!emheap_json_is_string(name)) {
    emheap_loaded_reject(&state->model, "it is damaged: a frame has no name");
  }
  emheap_string label = emheap_json_string(name, &state->name);
  emheap_frame_description description = emheap_parse_label(label);
  if (emheap_json_is_string(file)) {
    description.file = emheap_json_string(file, &state->file);
  }
  return emheap_label_is_caveat(label) ? 0 : emheap_loaded_frame(&state->model, description);
}

static uint32_t below(conversion *state, uint32_t node, uint32_t frame) {
  return frame ? emheap_loaded_child(&state->model, node, frame) : node;
}

// PerfView's own files have their numbers in quotes. Anything that is no number gives -1.
static double number_of(conversion *state, emheap_json value) {
  if (emheap_json_is_number(value)) {
    return emheap_json_number(value);
  }
  emheap_json_string(value, &state->name);
  emheap_append_byte(&state->name, 0);
  return isdigit(state->name.bytes[0]) ? strtod((const char *)state->name.bytes, NULL) : -1;
}

static void add_weight(conversion *state, uint32_t node, uint32_t heap, emheap_metric metric,
                       emheap_json weight) {
  emheap_profile *profile = &state->model.profile;
  double value = number_of(state, weight);
  if (!(value >= 0 && value < LARGEST_WEIGHT)) {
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

static void read_samples(conversion *state, emheap_json profile, uint32_t heap,
                         emheap_metric metric) {
  uint32_t count = EMHEAP_COUNT(uint32_t, state->frames);
  emheap_json weight = emheap_json_first(emheap_json_member(profile, "weights"));
  emheap_json samples = emheap_json_member(profile, "samples");
  bool sound = emheap_json_is_array(samples);
  EMHEAP_EACH(sample, samples) {
    uint32_t node = 0;
    sound &= emheap_json_is_array(sample) && emheap_json_exists(weight);
    EMHEAP_EACH(item, sample) {
      uint32_t index = emheap_json_index(item, count, count);
      sound &= index < count;
      node = sound ? below(state, node, EMHEAP_ITEMS(uint32_t, state->frames)[index]) : 0;
    }
    if (!sound || state->model.error) {
      break;
    }
    add_weight(state, node, heap, metric, weight);
    weight = emheap_json_next(weight);
  }
  if (!sound || emheap_json_exists(weight)) {
    emheap_loaded_reject(&state->model,
                         "it is damaged: its samples do not match its frames and weights");
  }
  state->known_metrics |= 1U << metric;
}

// A custom heap's profiles are named "heap: metric". Those with other names are passed over.
static void read_further_profile(conversion *state, emheap_json profile) {
  emheap_string name = emheap_json_string(emheap_json_member(profile, "name"), &state->name);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    emheap_string ending = emheap_string_of(emheap_metric_name((emheap_metric)metric));
    size_t rest = name.size - ending.size;
    if (name.size < ending.size ||
        !emheap_string_equals((emheap_string){name.bytes + rest, ending.size}, ending)) {
      continue;
    }
    if (rest >= 2 && metric == EMHEAP_LIVE_BYTES) {
      emheap_loaded_add_heap(&state->model, (emheap_string){name.bytes, rest - 2});
    }
    read_samples(state, profile, rest > 0 ? state->model.profile.heap_count - 1 : 0,
                 (emheap_metric)metric);
  }
}

static void read_speedscope(conversion *state, emheap_json root) {
  emheap_json profile = emheap_json_first(emheap_json_member(root, "profiles"));
  if (!emheap_json_equals(emheap_json_member(profile, "unit"), "bytes") ||
      !emheap_json_equals(emheap_json_member(profile, "type"), "sampled")) {
    emheap_loaded_reject(&state->model, FOREIGN);
  }
  // A function's line is left out, because it is right for one stack only.
  EMHEAP_EACH(frame, emheap_json_member(emheap_json_member(root, "shared"), "frames")) {
    uint32_t id =
        frame_named(state, emheap_json_member(frame, "name"), emheap_json_member(frame, "file"));
    emheap_append(&state->frames, &id, sizeof id);
  }
  read_samples(state, profile, 0, EMHEAP_LIVE_BYTES);
  while (emheap_json_exists(profile = emheap_json_next(profile)) && !state->model.error) {
    read_further_profile(state, profile);
  }
}

static void read_perfview(conversion *state, emheap_json samples) {
  EMHEAP_EACH(sample, samples) {
    emheap_json stack = emheap_json_member(sample, "Stack");
    if (!emheap_json_is_array(stack)) {
      emheap_loaded_reject(&state->model, "it is damaged: a sample has no stack");
    }
    state->frames.size = 0;
    EMHEAP_EACH(name, stack) {
      uint32_t id = frame_named(state, name, (emheap_json){0});
      emheap_append(&state->frames, &id, sizeof id);
    }
    uint32_t node = 0;
    for (uint32_t i = EMHEAP_COUNT(uint32_t, state->frames); i-- > 0;) {
      node = below(state, node, EMHEAP_ITEMS(uint32_t, state->frames)[i]);
    }
    add_weight(state, node, 0, EMHEAP_LIVE_BYTES, emheap_json_member(sample, "Metric"));
  }
  state->known_metrics = 1U << EMHEAP_LIVE_BYTES;
}

static int append_to(void *buffer, const void *bytes, size_t size) {
  emheap_append(buffer, bytes, size);
  return 0;
}

static void write_recording(conversion *state, const char *settings, emheap_buffer *recording) {
  emheap_profile *profile = &state->model.profile;
  emheap_stats stats = {0};
  emheap_read_profile_stats(profile, &stats);
  emheap_new_snapshot snapshot = {.kind = EMHEAP_RECORD_MARK, .label = emheap_string_of("hotkey")};
  emheap_set_counters(&snapshot.moment, &stats);
  snapshot.moment.highest = stats.live_bytes;

  char buffer[4096];
  emheap_writer writer = {
      .sink = append_to, .context = recording, .buffer = buffer, .capacity = sizeof buffer};
  emheap_recorder recorder = {.profile = profile, .writer = &writer};
  emheap_record_header(
      &recorder, &(emheap_recording_header){0, state->known_metrics, emheap_string_of(settings)});
  emheap_record_snapshot(&recorder, &snapshot);
  emheap_put_end(&writer);
  emheap_writer_flush(&writer);
}

static uint64_t count_in(emheap_json object, const char *key) {
  double value = emheap_json_number(emheap_json_member(object, key));
  return value > 0 && value < LARGEST_WEIGHT ? (uint64_t)value : 0;
}

static bool starts_with_brace(emheap_string text) {
  size_t at = 0;
  while (at < text.size && isspace((unsigned char)text.bytes[at])) {
    at++;
  }
  return at < text.size && text.bytes[at] == '{';
}

// Returns NULL, or what is wrong with the text.
static const char *parse_object(emheap_string text, emheap_json *root) {
  static char message[256];
  if (!starts_with_brace(text)) {
    return FOREIGN;
  }
  if (text.size > LARGEST_JSON) {
    return "it is over the limit of 500 MB for JSON. Use a .emheap recording, which is smaller";
  }
  emheap_buffer reason = {0};
  *root = emheap_json_parse(text, &reason);
  emheap_append_byte(&reason, 0);
  (void)snprintf(message, sizeof message, "it is damaged: its JSON is wrong or ends too soon (%s)",
                 (const char *)reason.bytes);
  emheap_buffer_free(&reason);
  return emheap_json_exists(*root) ? NULL : message;
}

const char *emheap_convert_hotkey_file(emheap_string text, emheap_buffer *recording) {
  emheap_json root;
  const char *error = parse_object(text, &root);
  if (error) {
    return error;
  }
  conversion state = {0};
  emheap_loaded_init(&state.model);
  emheap_json caveats = emheap_json_member(root, "emheap");
  state.model.profile.sample_interval = count_in(caveats, "sampleBytes");
  state.model.profile.untracked_blocks = count_in(caveats, "untrackedBlocks");
  state.model.profile.untracked_bytes = count_in(caveats, "untrackedBytes");

  emheap_json samples = emheap_json_member(root, "Samples");
  samples = emheap_json_exists(samples)
                ? samples
                : emheap_json_member(emheap_json_member(root, "StackSource"), "Samples");
  if (emheap_json_is_array(samples)) {
    read_perfview(&state, samples);
  } else {
    read_speedscope(&state, root);
  }
  if (!state.model.error) {
    write_recording(&state,
                    emheap_json_exists(samples) ? "{\"convertedFrom\":\"perfview\"}"
                                                : "{\"convertedFrom\":\"speedscope\"}",
                    recording);
  }
  emheap_buffer_free(&state.name);
  emheap_buffer_free(&state.file);
  emheap_buffer_free(&state.frames);
  return state.model.error;
}

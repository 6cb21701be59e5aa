#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem
#include "import/pprof.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/interner.h"
#include "export/pprof.h"
#include "import/conversion.h"
#include "import/label_sets.h"
#include "import/labels.h"
#include "import/protobuf.h"

// A sample type.
typedef struct {
  emheap_metric metric; // EMHEAP_METRIC_COUNT if it is none of emheap's
  emheap_string heap;   // empty for malloc's
} column;

typedef struct {
  emheap_conversion *out;
  emheap_reader profile;
  emheap_buffer parts[PROFILE_FIELDS]; // emheap_reader: the profile's messages and strings
  emheap_interner ids[PROFILE_FIELDS]; // of those that have one, in the same order
  emheap_buffer columns;               // column
  emheap_buffer location_ends; // uint32_t: where each location's frames end in `out->frames`
  uint64_t late_start;         // in microseconds, or 0
  bool has_facts;              // The comment has all that a caveat says.
  uint64_t frames_in_samples;
  emheap_buffer numbers; // uint64_t; scratch space
  emheap_buffer labels;  // of one sample
} pprof_reader;

static uint32_t count_of(const pprof_reader *state, int field) {
  return EMHEAP_COUNT(emheap_reader, state->parts[field]);
}

static emheap_reader part_at(pprof_reader *state, int field, uint64_t index) {
  if (index >= count_of(state, field)) {
    emheap_reject(&state->profile, "it refers to something that it does not have");
    return (emheap_reader){.error = state->profile.error};
  }
  return EMHEAP_ITEMS(emheap_reader, state->parts[field])[index];
}

// Past the last if there is no such part.
static uint32_t index_of(const pprof_reader *state, int field, uint64_t id) {
  return emheap_interner_find(&state->ids[field], &id, sizeof id) - 1;
}

static emheap_string string_at(pprof_reader *state, uint64_t index) {
  emheap_reader text = part_at(state, PROFILE_STRING, index);
  return text.at ? (emheap_string){(const char *)text.at, (size_t)(text.end - text.at)}
                 : emheap_string_of("");
}

static emheap_string string_field(pprof_reader *state, emheap_reader message, uint32_t field) {
  return string_at(state, emheap_number_field(message, field));
}

static bool string_is(emheap_string string, const char *text) {
  return emheap_string_equals(string, emheap_string_of(text));
}

// Replaces `numbers` with those of a repeated field, and returns how many there are.
static uint32_t read_numbers(pprof_reader *state, emheap_reader message, uint32_t field) {
  state->numbers.size = 0;
  emheap_list_field(message, field, &state->numbers);
  return EMHEAP_COUNT(uint64_t, state->numbers);
}

static uint64_t number_at(const pprof_reader *state, uint32_t index) {
  return EMHEAP_ITEMS(uint64_t, state->numbers)[index];
}

static void find_parts(pprof_reader *state) {
  emheap_reader profile = state->profile;
  for (emheap_field field; emheap_next_field(&profile, &field);) {
    if (field.number >= PROFILE_FIELDS || !field.is_sized) {
      continue;
    }
    emheap_append(&state->parts[field.number], &field.content, sizeof field.content);
    if (field.number >= PROFILE_MAPPING && field.number <= PROFILE_FUNCTION) {
      uint64_t id = emheap_number_field(field.content, MESSAGE_ID);
      if (emheap_intern(&state->ids[field.number], &id, sizeof id) !=
          count_of(state, (int)field.number)) {
        emheap_reject(&profile, "it has an id twice");
      }
    }
  }
  if (count_of(state, PROFILE_SAMPLE_TYPE) == 0) {
    emheap_reject(&profile, EMHEAP_ENDS_TOO_SOON);
  }
}

static column column_named(emheap_string name) {
  for (int i = 0; i < EMHEAP_METRIC_COUNT; i++) {
    size_t size = strlen(PPROF_SAMPLE_TYPES[i].name);
    size_t rest = name.size - size;
    if (name.size >= size && !memcmp(name.bytes + rest, PPROF_SAMPLE_TYPES[i].name, size) &&
        (rest == 0 || (rest > 1 && name.bytes[rest - 1] == '.'))) {
      return (column){PPROF_SAMPLE_TYPES[i].metric, {name.bytes, rest ? rest - 1 : 0}};
    }
  }
  return (column){.metric = EMHEAP_METRIC_COUNT};
}

static void read_sample_types(pprof_reader *state) {
  for (uint32_t i = 0; i < count_of(state, PROFILE_SAMPLE_TYPE); i++) {
    column found =
        column_named(string_field(state, part_at(state, PROFILE_SAMPLE_TYPE, i), VALUE_TYPE_NAME));
    emheap_append(&state->columns, &found, sizeof found);
    state->out->known_metrics |= found.metric < EMHEAP_METRIC_COUNT ? 1U << found.metric : 0;
  }
  if (!state->out->known_metrics && !*state->profile.error) {
    emheap_loaded_reject(&state->out->model, "it is a pprof profile, but not of a heap: it has "
                                             "neither inuse_space nor alloc_space");
  }
}

static void read_facts(pprof_reader *state, emheap_string comment) {
  uint64_t facts[PPROF_FACTS] = {0};
  for (size_t at = strlen(PPROF_FACTS_START " "), i = 0; at < comment.size && i < PPROF_FACTS;
       at++) {
    if (comment.bytes[at] == ' ') {
      i++;
    } else {
      facts[i] = facts[i] * 10 + (uint64_t)(comment.bytes[at] - '0');
    }
  }
  emheap_origin *origin = &state->out->origin;
  // A file that pprof has merged has several such comments, and is of no one session.
  origin->session = state->has_facts ? 0 : facts[PPROF_SESSION];
  origin->start_time = facts[PPROF_START_TIME];
  origin->microseconds = facts[PPROF_MICROSECONDS];
  origin->is_trimmed = facts[PPROF_IS_CHANGE] == 2;
  origin->is_change = facts[PPROF_IS_CHANGE] != 0;
  state->out->model.profile.untracked_blocks += facts[PPROF_UNTRACKED_BLOCKS];
  state->out->model.profile.untracked_bytes += facts[PPROF_UNTRACKED_BYTES];
  state->late_start = facts[PPROF_LATE_START];
  state->has_facts = true;
}

static void read_origin(pprof_reader *state) {
  emheap_conversion *out = state->out;
  uint64_t period = emheap_number_field(state->profile, PROFILE_PERIOD);
  out->model.profile.sample_interval = period > 1 && period <= UINT32_MAX ? period : 0;
  out->origin.start_time = emheap_number_field(state->profile, PROFILE_TIME_NANOS) / 1000000;
  if (count_of(state, PROFILE_MAPPING) > 0) {
    out->origin.build_id =
        string_field(state, part_at(state, PROFILE_MAPPING, 0), MAPPING_BUILD_ID);
  }
  for (uint32_t i = 0, count = read_numbers(state, state->profile, PROFILE_COMMENT); i < count;
       i++) {
    emheap_string comment = string_at(state, number_at(state, i));
    if (emheap_string_starts_with(comment, PPROF_FACTS_START " ")) {
      read_facts(state, comment);
    }
  }
}

// The frame of a line in a location, or 0 for one that is left out of stacks.
static uint32_t frame_of(pprof_reader *state, emheap_reader line, bool is_script) {
  emheap_loaded_profile *model = &state->out->model;
  uint32_t index = index_of(state, PROFILE_FUNCTION, emheap_number_field(line, LINE_FUNCTION_ID));
  emheap_reader function = part_at(state, PROFILE_FUNCTION, index);
  emheap_string name = string_field(state, function, FUNCTION_NAME);
  uint32_t placeholder =
      emheap_frames_find(&model->profile.frames,
                         (emheap_frame_description){.role = EMHEAP_ROLE_PLACEHOLDER, .name = name});
  if (placeholder || (state->has_facts && emheap_label_is_caveat(name))) {
    return placeholder;
  }
  emheap_frame_description call = {.file = string_field(state, function, FUNCTION_FILENAME),
                                   .line = (uint32_t)emheap_number_field(line, LINE_NUMBER)};
  emheap_frame_description own = emheap_parse_label(name);
  if (is_script) {
    // As in an app, the calls of one written line are one function.
    uint32_t at = (uint32_t)emheap_number_field(line, LINE_COLUMN);
    bool is_minified = at > EMHEAP_LONGEST_WRITTEN_LINE;
    own = (emheap_frame_description){.role = EMHEAP_ROLE_SCRIPT,
                                     .name = name,
                                     .line = call.line,
                                     .column = is_minified ? at : 0};
    call.column = is_minified ? 0 : at;
  }
  own.file = call.file.size > 0 ? call.file : own.file;
  call.line_of = emheap_loaded_frame(model, own);
  bool is_own_line = (call.line == own.line || !call.line) && !call.column;
  return is_own_line ? call.line_of : emheap_loaded_frame(model, call);
}

// Fills `out->frames` with each location's frames, innermost first.
static void read_locations(pprof_reader *state) {
  emheap_buffer *frames = &state->out->frames;
  emheap_append(&state->location_ends, &(uint32_t){0}, sizeof(uint32_t));
  for (uint32_t i = 0; i < count_of(state, PROFILE_LOCATION); i++) {
    emheap_reader location = part_at(state, PROFILE_LOCATION, i);
    uint32_t mapping =
        index_of(state, PROFILE_MAPPING, emheap_number_field(location, LOCATION_MAPPING_ID));
    bool is_script =
        mapping < count_of(state, PROFILE_MAPPING) &&
        string_is(string_field(state, part_at(state, PROFILE_MAPPING, mapping), MAPPING_FILENAME),
                  PPROF_SCRIPT_MAPPING);
    bool has_lines = false;
    for (emheap_field field; emheap_next_field(&location, &field);) {
      uint32_t frame =
          field.number == LOCATION_LINE ? frame_of(state, field.content, is_script) : 0;
      has_lines |= field.number == LOCATION_LINE;
      emheap_append(frames, &frame, frame ? sizeof frame : 0);
    }
    if (!has_lines) {
      uint32_t unknown = emheap_loaded_frame(
          &state->out->model, (emheap_frame_description){.name = emheap_string_of("(no name)")});
      emheap_append(frames, &unknown, sizeof unknown);
    }
    emheap_append(&state->location_ends, &(uint32_t){EMHEAP_COUNT(uint32_t, *frames)},
                  sizeof(uint32_t));
  }
}

// Returns the node of the sample's thread, or the root. The file's labels are those of every
// sample.
static uint32_t read_labels(pprof_reader *state, emheap_reader sample, bool is_first) {
  emheap_loaded_profile *model = &state->out->model;
  uint32_t node = 0;
  state->labels.size = 0;
  for (emheap_field field; emheap_next_field(&sample, &field);) {
    if (field.number != SAMPLE_LABEL) {
      continue;
    }
    emheap_user_label label = {string_field(state, field.content, LABEL_KEY),
                               string_field(state, field.content, LABEL_TEXT)};
    if (!string_is(label.name, PPROF_THREAD_LABEL)) {
      emheap_append_label(&state->labels, label);
    } else if (label.value.size > 0) {
      emheap_frame_description thread = {.role = EMHEAP_ROLE_THREAD, .name = label.value};
      node = emheap_loaded_child(model, 0, emheap_loaded_frame(model, thread));
    }
  }
  emheap_keep_shared_labels(&state->out->labels, emheap_string_in(&state->labels), is_first);
  return node;
}

static uint32_t read_stack(pprof_reader *state, emheap_reader sample, uint32_t node) {
  emheap_loaded_profile *model = &state->out->model;
  const uint32_t *ends = EMHEAP_ITEMS(uint32_t, state->location_ends);
  for (uint32_t i = read_numbers(state, sample, SAMPLE_LOCATION_IDS); i-- > 0 && !model->error;) {
    uint32_t index = index_of(state, PROFILE_LOCATION, number_at(state, i));
    if (!part_at(state, PROFILE_LOCATION, index).at) {
      break;
    }
    state->frames_in_samples += ends[index + 1] - ends[index];
    if (state->frames_in_samples > EMHEAP_MAX_FRAMES_IN_STACKS) {
      emheap_loaded_reject(model, EMHEAP_TOO_MANY_FRAMES);
    }
    for (uint32_t at = ends[index + 1]; at-- > ends[index];) {
      node = emheap_loaded_child(model, node, EMHEAP_ITEMS(uint32_t, state->out->frames)[at]);
    }
  }
  return node;
}

// A custom heap is named by its stacks' leaf, because an upload changes its name in the types.
static uint32_t heap_of(emheap_loaded_profile *model, uint32_t node, column type) {
  if (type.heap.size == 0) {
    return 0;
  }
  const emheap_frames *frames = &model->profile.frames;
  uint32_t frame = emheap_call_tree_node(&model->profile.tree, node)->frame;
  emheap_function leaf =
      frame ? emheap_frames_function(frames, emheap_frames_frame(frames, frame).function)
            : (emheap_function){0};
  return emheap_loaded_heap_named(
      model, leaf.role == EMHEAP_ROLE_HEAP ? emheap_text_string(leaf.name) : type.heap);
}

static void read_sample(pprof_reader *state, uint32_t index) {
  emheap_reader sample = part_at(state, PROFILE_SAMPLE, index);
  uint32_t node = read_stack(state, sample, read_labels(state, sample, index == 0));
  uint32_t count = read_numbers(state, sample, SAMPLE_VALUES);
  if (count != EMHEAP_COUNT(column, state->columns)) {
    emheap_reject(&state->profile, "its samples do not match its sample types");
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    column type = EMHEAP_ITEMS(column, state->columns)[i];
    int64_t value = (int64_t)number_at(state, i);
    if (type.metric < EMHEAP_METRIC_COUNT && value < 0) {
      emheap_loaded_reject(&state->out->model, "it has negative values, as the difference of two "
                                               "profiles does. Give those two to `emheap diff`");
    } else if (type.metric < EMHEAP_METRIC_COUNT && value > 0) {
      emheap_convert_amount(state->out, node, heap_of(&state->out->model, node, type), type.metric,
                            (double)value);
    }
  }
}

static emheap_reader reader_of(emheap_string bytes, const char **error) {
  return (emheap_reader){(const uint8_t *)bytes.bytes, (const uint8_t *)bytes.bytes + bytes.size,
                         error};
}

bool emheap_is_pprof(emheap_string bytes) {
  static const char OWN_START[] = "\x32\0\x32\5bytes";
  if (bytes.size >= sizeof OWN_START - 1 && !memcmp(bytes.bytes, OWN_START, sizeof OWN_START - 1)) {
    return true;
  }
  const char *error = NULL;
  emheap_reader profile = reader_of(bytes, &error);
  bool has_empty_string = false;
  for (emheap_field field; emheap_next_field(&profile, &field);) {
    has_empty_string |= field.number == PROFILE_STRING && field.content.at == field.content.end;
  }
  return has_empty_string && !error;
}

const char *emheap_convert_pprof(emheap_string bytes, emheap_buffer *recording) {
  static char message[160];
  const char *error = NULL;
  emheap_conversion out = {0};
  emheap_loaded_init(&out.model);
  pprof_reader state = {.out = &out, .profile = reader_of(bytes, &error)};
  find_parts(&state);
  read_sample_types(&state);
  read_origin(&state);
  read_locations(&state);
  for (uint32_t i = 0; i < count_of(&state, PROFILE_SAMPLE) && !error && !out.model.error; i++) {
    read_sample(&state, i);
  }
  if (!error && !out.model.error) {
    char settings[100];
    (void)snprintf(settings, sizeof settings,
                   "{\"convertedFrom\":\"pprof\",\"startedAfterMs\":%.3f}",
                   (double)state.late_start / 1000);
    emheap_write_conversion(&out, "export", settings, recording);
  }
  for (int field = 0; field < PROFILE_FIELDS; field++) {
    emheap_buffer_free(&state.parts[field]);
    emheap_interner_free(&state.ids[field]);
  }
  emheap_buffer_free(&state.columns);
  emheap_buffer_free(&state.location_ends);
  emheap_buffer_free(&state.numbers);
  emheap_buffer_free(&state.labels);
  emheap_conversion_free(&out);
  // Decoding it as UTF-8 leaves U+FFFD in place of the bytes that were lost.
  if (error && memmem(bytes.bytes, bytes.size, "\xef\xbf\xbd", 3)) {
    error = "it was saved as text. Have the server save each upload's body as binary";
  }
  (void)snprintf(message, sizeof message, "it is a pprof profile that is damaged: %s",
                 error ? error : "");
  return error ? message : out.model.error;
}

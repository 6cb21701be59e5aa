// pprof's profile.proto, not gzipped. Each frame is a location with one line, and a function of its
// own, because a function there has one file. Inlined frames are locations too: speedscope would
// keep only the outermost line of a location. There is no `system_name`, with which pprof would
// merge the instantiations of a template.
//
// Threads are labels. A custom heap has sample types of its own, so it adds nothing to malloc's.
//
// For the profile servers, ids run from 1 with no gaps, and there is a time and a period. There is
// no duration, with which Parca would take the live bytes for a rate.
#include "export/pprof.h"

#include "export/formats.h"
#include "export/protobuf.h"

// The strings are these, the build id, each label's name and value, the used functions' names in
// order, and then the rest as they come.
enum {
  STRING_EMPTY,
  STRING_BYTES,
  STRING_COUNT,
  STRING_THREAD,
  STRING_WASM,
  STRING_SCRIPT,
  STRING_SPACE,
  FIXED_STRINGS,
  STRING_BUILD_ID = FIXED_STRINGS,
  FIRST_LABEL_STRING,
};

enum { WASM_MAPPING_ID = 1, SCRIPT_MAPPING_ID = 2 };

static const emheap_text_style PLAIN = {0};

typedef struct {
  const emheap_snapshot *snapshot;
  const emheap_frames *frames;
  uint32_t strings;    // how many have been written
  uint32_t first_name; // the string of the first used function
  uint32_t last_id;    // of a location, and of its function. In the end it is the caveat's.
} pprof_state;

static void put_two_numbers(emheap_writer *writer, uint64_t first, uint64_t second) {
  emheap_put_number_field(writer, 1, first);
  emheap_put_number_field(writer, 2, second);
}

// Returns the string's index.
static uint32_t put_string(emheap_writer *writer, pprof_state *state, emheap_text text) {
  EMHEAP_PUT_FIELD(writer, PROFILE_STRING, emheap_put_text(writer, state->frames, text, PLAIN));
  return state->strings++;
}

static void put_own_string(emheap_writer *writer, pprof_state *state, emheap_string string) {
  put_string(writer, state, (emheap_text){.bytes = string.bytes, .size = (uint32_t)string.size});
}

static uint32_t name_string(const pprof_state *state, uint32_t function) {
  return state->first_name + emheap_id_set_rank(&state->frames->used_functions, function);
}

static void put_names(emheap_writer *writer, pprof_state *state) {
  static const char *const FIXED[FIXED_STRINGS] = {
      "", "bytes", "count", PPROF_THREAD_LABEL, "wasm", PPROF_SCRIPT_MAPPING, "space"};
  for (int i = 0; i < FIXED_STRINGS; i++) {
    put_own_string(writer, state, emheap_string_of(FIXED[i]));
  }
  put_own_string(writer, state, state->snapshot->origin.build_id);
  emheap_string labels = state->snapshot->origin.labels;
  for (emheap_user_label label; emheap_next_label(&labels, &label);) {
    put_own_string(writer, state, label.name);
    put_own_string(writer, state, label.value);
  }
  state->first_name = state->strings;
  const emheap_frames *frames = state->frames;
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_functions, id)); state->strings++) {
    emheap_function function = emheap_frames_function(frames, id);
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING,
                     function.role == EMHEAP_ROLE_SCRIPT
                         ? emheap_put_text(writer, frames, function.name, PLAIN)
                         : emheap_put_label(writer, frames, id, PLAIN));
  }
}

static void put_facts(emheap_writer *writer, const emheap_snapshot *snapshot) {
  const uint64_t facts[PPROF_FACTS] = {
      [PPROF_SESSION] = snapshot->origin.session,
      [PPROF_START_TIME] = snapshot->origin.start_time,
      [PPROF_MICROSECONDS] = snapshot->origin.microseconds,
      [PPROF_IS_CHANGE] = snapshot->origin.is_trimmed ? 2 : snapshot->origin.is_change,
      [PPROF_UNTRACKED_BLOCKS] = snapshot->untracked_blocks,
      [PPROF_UNTRACKED_BYTES] = snapshot->untracked_bytes,
      [PPROF_LATE_START] = snapshot->profile->start_microseconds};
  emheap_put(writer, PPROF_FACTS_START);
  for (int i = 0; i < PPROF_FACTS; i++) {
    emheap_put(writer, " ");
    emheap_put_number(writer, facts[i]);
  }
}

// Its flags say that the names and lines are already there, so pprof looks for no binary.
static void put_mapping(emheap_writer *writer, uint32_t id, uint32_t name, uint32_t build_id) {
  emheap_put_number_field(writer, MESSAGE_ID, id);
  emheap_put_number_field(writer, MAPPING_FILENAME, name);
  emheap_put_number_field(writer, MAPPING_BUILD_ID, build_id);
  for (uint32_t flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINE_FRAMES; flag++) {
    emheap_put_number_field(writer, flag, 1);
  }
}

static void put_origin(emheap_writer *writer, pprof_state *state) {
  const emheap_origin *origin = &state->snapshot->origin;
  uint64_t period = state->snapshot->profile->sample_interval;
  EMHEAP_PUT_FIELD(writer, PROFILE_MAPPING,
                   put_mapping(writer, WASM_MAPPING_ID, STRING_WASM, STRING_BUILD_ID));
  EMHEAP_PUT_FIELD(writer, PROFILE_MAPPING,
                   put_mapping(writer, SCRIPT_MAPPING_ID, STRING_SCRIPT, STRING_EMPTY));
  EMHEAP_PUT_FIELD(writer, PROFILE_PERIOD_TYPE,
                   put_two_numbers(writer, STRING_SPACE, STRING_BYTES));
  emheap_put_number_field(writer, PROFILE_PERIOD, period ? period : 1);
  emheap_put_number_field(writer, PROFILE_TIME_NANOS,
                          (origin->start_time * 1000 + origin->microseconds) * 1000);
  EMHEAP_PUT_FIELD(writer, PROFILE_STRING, put_facts(writer, state->snapshot));
  emheap_put_number_field(writer, PROFILE_COMMENT, state->strings++);
}

// Pyroscope refuses a type whose name has "-", and separates the parts of a type's id with ":".
static const char *emheap_escape_type(char character) {
  return character == '-' || character == ':' ? "_" : NULL;
}

static void put_type_name(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t heap,
                          const char *name) {
  if (heap > 0) {
    emheap_text_style style = {.escape = snapshot->origin.is_change ? emheap_escape_type : NULL};
    emheap_put_heap_name(writer, snapshot->profile, heap, style);
    emheap_put(writer, ".");
  }
  emheap_put(writer, name);
}

static void put_sample_types(emheap_writer *writer, pprof_state *state, uint32_t heap) {
  const emheap_snapshot *snapshot = state->snapshot;
  for (int i = 0; i < EMHEAP_METRIC_COUNT; i++, state->strings++) {
    emheap_metric metric = PPROF_SAMPLE_TYPES[i].metric;
    uint32_t unit = emheap_metric_is_bytes(metric) ? STRING_BYTES : STRING_COUNT;
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING,
                     put_type_name(writer, snapshot, heap, PPROF_SAMPLE_TYPES[i].name));
    if (heap == snapshot->heap && metric == snapshot->metric) {
      emheap_put_number_field(writer, PROFILE_DEFAULT_SAMPLE_TYPE, state->strings);
    }
    EMHEAP_PUT_FIELD(writer, PROFILE_SAMPLE_TYPE, put_two_numbers(writer, state->strings, unit));
  }
}

static void put_function(emheap_writer *writer, uint32_t id, uint32_t name, uint32_t file) {
  put_two_numbers(writer, id, name);
  emheap_put_number_field(writer, FUNCTION_FILENAME, file);
}

static void put_line(emheap_writer *writer, uint32_t id, const emheap_frame *frame) {
  put_two_numbers(writer, id, frame->line);
  if (frame->column) {
    emheap_put_number_field(writer, LINE_COLUMN, frame->column);
  }
}

static void put_location(emheap_writer *writer, uint32_t id, const emheap_frame *frame,
                         bool is_script) {
  put_two_numbers(writer, id, is_script ? SCRIPT_MAPPING_ID : WASM_MAPPING_ID);
  EMHEAP_PUT_FIELD(writer, LOCATION_LINE, put_line(writer, id, frame));
}

static void put_frame(emheap_writer *writer, pprof_state *state, uint32_t name,
                      const emheap_frame *frame, bool is_script) {
  uint32_t id = ++state->last_id;
  uint32_t file = frame->file.size > 0 ? put_string(writer, state, frame->file) : STRING_EMPTY;
  EMHEAP_PUT_FIELD(writer, PROFILE_FUNCTION, put_function(writer, id, name, file));
  EMHEAP_PUT_FIELD(writer, PROFILE_LOCATION, put_location(writer, id, frame, is_script));
}

static void put_frames(emheap_writer *writer, pprof_state *state) {
  for (uint32_t id = 0; (id = emheap_id_set_next(&state->frames->used_frames, id));) {
    emheap_frame frame = emheap_frames_frame(state->frames, id);
    emheap_function function = emheap_frames_function(state->frames, frame.function);
    frame.file = frame.file.size > 0 ? frame.file : function.file;
    frame.column = frame.column ? frame.column : function.column;
    put_frame(writer, state, name_string(state, frame.function), &frame,
              function.role == EMHEAP_ROLE_SCRIPT);
  }
  if (emheap_has_caveat(state->snapshot)) {
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING, emheap_put_caveat(writer, state->snapshot));
    emheap_put_number_field(writer, PROFILE_COMMENT, state->strings);
    put_frame(writer, state, state->strings++, &(emheap_frame){0}, false);
  }
}

static void put_location_ids(emheap_writer *writer, const pprof_state *state, uint32_t node,
                             uint32_t *thread) {
  emheap_stack_walk walk = emheap_stack_walk_from(state->snapshot->profile, node);
  for (emheap_shown_frame step; emheap_stack_walk_next(&walk, &step);) {
    if (step.role == EMHEAP_ROLE_THREAD) {
      *thread = name_string(state, step.function);
    } else {
      emheap_put_varint(writer, emheap_id_set_rank(&state->frames->used_frames, step.frame) + 1);
    }
  }
  if (emheap_has_caveat(state->snapshot)) {
    emheap_put_varint(writer, state->last_id);
  }
}

static void put_values(emheap_writer *writer, const emheap_snapshot *snapshot,
                       const emheap_snapshot_stack *stack) {
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    for (int i = 0; i < EMHEAP_METRIC_COUNT; i++) {
      emheap_put_varint(writer,
                        heap == stack->heap ? stack->metrics[PPROF_SAMPLE_TYPES[i].metric] : 0);
    }
  }
}

static void put_label(emheap_writer *writer, uint32_t name, uint32_t value) {
  EMHEAP_PUT_FIELD(writer, SAMPLE_LABEL, put_two_numbers(writer, name, value));
}

static void put_sample(emheap_writer *writer, const pprof_state *state,
                       const emheap_snapshot_stack *stack) {
  uint32_t thread = 0;
  EMHEAP_PUT_FIELD(writer, SAMPLE_LOCATION_IDS,
                   put_location_ids(writer, state, stack->node, &thread));
  EMHEAP_PUT_FIELD(writer, SAMPLE_VALUES, put_values(writer, state->snapshot, stack));
  if (thread) {
    put_label(writer, STRING_THREAD, thread);
  }
  for (uint32_t name = FIRST_LABEL_STRING; name < state->first_name; name += 2) {
    put_label(writer, name, name + 1);
  }
}

static void put_samples(emheap_writer *writer, const pprof_state *state,
                        emheap_snapshot *snapshot) {
  bool has_any = false;
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    uint32_t count = emheap_snapshot_rank(snapshot, heap, EMHEAP_ANY_METRIC);
    for (uint32_t i = 0; i < count && !writer->failed; i++) {
      EMHEAP_PUT_FIELD(writer, PROFILE_SAMPLE,
                       put_sample(writer, state, emheap_snapshot_ranked(snapshot, i)));
    }
    has_any |= count > 0;
  }
  // Only a sample can carry labels, and a session that holds nothing still counts in a mean.
  if (!has_any && snapshot->origin.labels.size > 0) {
    EMHEAP_PUT_FIELD(writer, PROFILE_SAMPLE,
                     put_sample(writer, state, &(emheap_snapshot_stack){0}));
  }
}

void emheap_export_pprof(emheap_writer *writer, emheap_snapshot *snapshot) {
  pprof_state state = {.snapshot = snapshot, .frames = &snapshot->profile->frames};
  emheap_snapshot_find_used(snapshot);
  put_names(writer, &state);
  put_origin(writer, &state);
  put_frames(writer, &state);
  put_samples(writer, &state, snapshot);
  // The types come last, so that a file which is cut off between two fields is not a valid one.
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    put_sample_types(writer, &state, heap);
  }
}

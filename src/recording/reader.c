#include "recording/reader.h"

#include <stdio.h>
#include <string.h>

#include "base/interner.h"
#include "recording/graph.h"

enum { DEEPEST_INLINING = 1000, ROLES = EMHEAP_ROLE_HEAP + 1 };

typedef struct {
  uint32_t frame; // in the model; 0 if it is never shown
  uint32_t inlined_into;
  uint32_t depth;
} file_frame;

// The file numbers its functions and frames sparsely, and these number them again from 1.
typedef struct {
  emheap_recording *recording;
  emheap_loaded_profile *model;
  emheap_interner function_ids;
  emheap_interner frame_ids;
  emheap_buffer functions; // uint32_t, in the model
  emheap_buffer frames;    // file_frame
  emheap_buffer nodes;     // uint32_t, in the model
  emheap_record deaths;
  size_t graph_at;
  uint32_t marks;
  uint64_t steps;
} reading;

static void read_from_memory(const void *bytes, uint64_t at, void *to, size_t size) {
  memcpy(to, (const char *)bytes + at, size);
}

static emheap_string next_text(const reading *state, emheap_cursor *cursor) {
  return emheap_span_string(state->recording, emheap_next_string(cursor));
}

static void define(emheap_interner *ids, emheap_cursor *cursor) {
  uint32_t id = emheap_next_below(cursor, UINT32_MAX);
  uint32_t expected = ids->count + 1;
  cursor->damaged |= emheap_intern(ids, &id, sizeof id) != expected || id == 0;
}

static uint32_t next_known(const emheap_interner *ids, emheap_cursor *cursor, bool optional) {
  uint32_t id = emheap_next_below(cursor, UINT32_MAX);
  uint32_t known = emheap_interner_find(ids, &id, sizeof id);
  cursor->damaged |= !known && (id != 0 || !optional);
  return known;
}

static void read_header(reading *state, emheap_cursor *cursor) {
  state->recording->start_time = emheap_next_number(cursor);
  state->model->profile.sample_interval = emheap_next_number(cursor);
  state->recording->known_metrics = emheap_next_below(cursor, UINT32_MAX);
  state->recording->settings = emheap_next_string(cursor);
}

static void read_function(reading *state, emheap_cursor *cursor) {
  define(&state->function_ids, cursor);
  emheap_frame_description description = {.role = (emheap_role)emheap_next_below(cursor, ROLES)};
  description.name = next_text(state, cursor);
  description.file = next_text(state, cursor);
  description.line = emheap_next_below(cursor, UINT32_MAX);
  description.column = emheap_next_below(cursor, UINT32_MAX);
  uint32_t function = emheap_loaded_frame(state->model, description);
  emheap_append(&state->functions, &function, sizeof function);
}

static const file_frame *frame_at(const reading *state, uint32_t index) {
  return &EMHEAP_ITEMS(file_frame, state->frames)[index - 1];
}

static void read_frame(reading *state, emheap_cursor *cursor) {
  define(&state->frame_ids, cursor);
  uint32_t index = next_known(&state->function_ids, cursor, false);
  file_frame frame = {.inlined_into = next_known(&state->frame_ids, cursor, true)};
  emheap_frame_description call = {.file = next_text(state, cursor)};
  call.line = emheap_next_below(cursor, UINT32_MAX);
  cursor->damaged |= frame.inlined_into == state->frame_ids.count;
  if (cursor->damaged) {
    return;
  }
  frame.depth = frame.inlined_into ? frame_at(state, frame.inlined_into)->depth + 1 : 1;
  cursor->damaged |= frame.depth > DEEPEST_INLINING;
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): an unknown index is damage
  call.line_of = EMHEAP_ITEMS(uint32_t, state->functions)[index - 1];
  emheap_function function = emheap_frames_function(&state->model->profile.frames, call.line_of);
  call.file = call.file.size > 0 ? call.file : emheap_text_string(function.file);
  if (emheap_role_is_shown(function.role)) {
    frame.frame =
        call.line == function.line ? call.line_of : emheap_loaded_frame(state->model, call);
  }
  emheap_append(&state->frames, &frame, sizeof frame);
}

static void read_node(reading *state, emheap_cursor *cursor) {
  uint32_t id = EMHEAP_COUNT(uint32_t, state->nodes);
  uint32_t distance = emheap_next_below(cursor, (uint64_t)id + 1);
  uint32_t index = next_known(&state->frame_ids, cursor, false);
  cursor->damaged |= distance == 0;
  if (cursor->damaged) {
    return;
  }
  uint32_t chain[DEEPEST_INLINING];
  uint32_t count = 0;
  for (; index; index = frame_at(state, index)->inlined_into) {
    chain[count++] = frame_at(state, index)->frame;
  }
  state->steps += count;
  if (state->steps > 2 * (uint64_t)EMHEAP_MAX_NODES) {
    emheap_loaded_reject(state->model,
                         "its call tree has over 10 million nodes, which is the limit");
  }
  uint32_t node = EMHEAP_ITEMS(uint32_t, state->nodes)[id - distance];
  while (count-- > 0) {
    node = chain[count] ? emheap_loaded_child(state->model, node, chain[count]) : node;
  }
  emheap_append(&state->nodes, &node, sizeof node);
}

static void read_heap(reading *state, emheap_cursor *cursor) {
  uint32_t index = next_known(&state->frame_ids, cursor, false);
  uint32_t frame = index ? frame_at(state, index)->frame : 0;
  cursor->damaged |= !frame;
  if (frame) {
    emheap_loaded_add_heap(
        state->model,
        emheap_text_string(emheap_frames_function(&state->model->profile.frames, frame).name));
  }
}

static void read_stack(reading *state, emheap_cursor *cursor) {
  uint32_t node = emheap_next_below(cursor, EMHEAP_COUNT(uint32_t, state->nodes));
  uint32_t heap = emheap_next_below(cursor, state->model->profile.heap_count);
  emheap_loaded_add_stack(state->model, EMHEAP_ITEMS(uint32_t, state->nodes)[node], heap);
}

emheap_deaths emheap_next_deaths(emheap_cursor *cursor, const emheap_recording *recording,
                                 uint32_t interval) {
  emheap_deaths deaths = {.stack = emheap_next_below(
                              cursor, (uint64_t)recording->model.profile.stacks.stack_count + 1)};
  deaths.interval = emheap_next_below(cursor, interval);
  deaths.weight.bytes = emheap_next_number(cursor);
  deaths.weight.blocks = emheap_next_number(cursor);
  cursor->damaged |= deaths.stack == 0;
  return deaths;
}

static void check_deaths(reading *state, emheap_cursor *cursor) {
  emheap_next_number(cursor);
  while (cursor->at < cursor->end && !cursor->damaged) {
    emheap_next_deaths(cursor, state->recording, state->marks);
  }
}

static void check_list(emheap_cursor *cursor, uint64_t first_key, uint64_t count) {
  for (emheap_cell cell = {0, 0}; emheap_next_cell(cursor, &cell);) {
    cursor->damaged |= cell.key - first_key >= count;
  }
}

static void read_growth(reading *state, emheap_cursor *cursor) {
  emheap_memory_growth growth = {.microseconds = emheap_next_number(cursor)};
  growth.before = emheap_next_number(cursor);
  growth.after = emheap_next_number(cursor);
  growth.request = emheap_next_number(cursor);
  growth.stack = emheap_next_below(cursor, (uint64_t)state->model->profile.stacks.stack_count + 1);
  emheap_append(&state->recording->growths, &growth, sizeof growth);
}

static emheap_source graph_of(const emheap_recording *recording,
                              const emheap_snapshot_entry *entry) {
  return (emheap_source){read_from_memory,
                         entry->graph_size ? recording->graphs.bytes + entry->graph_at : NULL,
                         entry->graph_size};
}

emheap_source emheap_graph_at(const emheap_recording *recording, uint32_t number) {
  return graph_of(recording, emheap_snapshot_at(recording, number));
}

static bool take_graph(reading *state, emheap_snapshot_entry *entry) {
  entry->graph_at = state->graph_at;
  entry->graph_size = state->recording->graphs.size - state->graph_at;
  state->graph_at += entry->graph_size;
  emheap_source source = graph_of(state->recording, entry);
  emheap_graph_reader reader = emheap_read_graph(&source, state->model->profile.stacks.stack_count);
  while (emheap_next_vertex(&reader)) {
  }
  return source.size == 0 || !reader.cursor.damaged;
}

static void read_snapshot(reading *state, emheap_cursor *cursor, bool is_mark) {
  const emheap_profile *profile = &state->model->profile;
  const uint64_t stacks = profile->stacks.stack_count;
  const uint64_t keys[EMHEAP_LISTS][2] = {
      [EMHEAP_LIST_OF_METRICS] = {EMHEAP_METRIC_COUNT, stacks * EMHEAP_METRIC_COUNT},
      [EMHEAP_LIST_OF_SIZES] = {1, (uint64_t)profile->heap_count * EMHEAP_CELLS_IN_HEAP},
      [EMHEAP_LIST_OF_EFFECTS] = {EMHEAP_HEAP_EFFECT_COUNT, stacks * EMHEAP_HEAP_EFFECT_COUNT},
      [EMHEAP_LIST_OF_BREAKDOWN] = {1, EMHEAP_BREAKDOWN_FIGURES},
      [EMHEAP_LIST_OF_GAUGES] = {1, EMHEAP_COUNT(emheap_span, state->recording->gauges)}};
  emheap_snapshot_entry entry = {.is_mark = is_mark, .interval = state->marks};
  entry.label = emheap_next_moment(cursor, &entry.moment);
  for (int list = 0; list < EMHEAP_LISTS; list++) {
    entry.lists[list].at = cursor->at;
    check_list(cursor, keys[list][0], keys[list][1]);
    entry.lists[list].end = cursor->at;
  }
  cursor->damaged |= !take_graph(state, &entry);
  if (is_mark) {
    entry.deaths = state->deaths;
    state->deaths = (emheap_record){0};
    state->marks++;
  }
  emheap_append(&state->recording->snapshots, &entry, sizeof entry);
  if (emheap_snapshot_count(state->recording) > EMHEAP_MAX_SNAPSHOTS) {
    emheap_loaded_reject(state->model, "it has over 2 million snapshots, which is the limit");
  }
}

static void read_each(reading *state, emheap_cursor *cursor,
                      void (*read)(reading *, emheap_cursor *)) {
  while (cursor->at < cursor->end && !cursor->damaged && !state->model->error) {
    read(state, cursor);
  }
}

// Kinds that are not known are left for later releases to use.
static bool read_record(reading *state, emheap_record record) {
  emheap_cursor cursor = emheap_cursor_in(state->recording, record);
  bool is_first = record.at == EMHEAP_FIRST_RECORD + EMHEAP_RECORD_HEAD_SIZE;
  if (is_first != (record.kind == EMHEAP_RECORD_HEADER)) {
    return false;
  }
  emheap_span all = {record.at, (uint32_t)(record.end - record.at)};
  switch (record.kind) {
  case EMHEAP_RECORD_GROWTH:
    read_each(state, &cursor, read_growth);
    break;
  case EMHEAP_RECORD_GAUGE:
    emheap_append(&state->recording->gauges, &all, sizeof all);
    break;
  case EMHEAP_RECORD_GRAPH:
    emheap_append(&state->recording->graphs, state->recording->bytes.bytes + all.at, all.size);
    break;
  case EMHEAP_RECORD_HEADER:
    read_header(state, &cursor);
    break;
  case EMHEAP_RECORD_FUNCTION:
    read_function(state, &cursor);
    break;
  case EMHEAP_RECORD_FRAME:
    read_frame(state, &cursor);
    break;
  case EMHEAP_RECORD_NODES:
    read_each(state, &cursor, read_node);
    break;
  case EMHEAP_RECORD_HEAP:
    read_heap(state, &cursor);
    break;
  case EMHEAP_RECORD_STACKS:
    read_each(state, &cursor, read_stack);
    break;
  case EMHEAP_RECORD_DEATHS:
    check_deaths(state, &cursor);
    state->deaths = record;
    break;
  case EMHEAP_RECORD_AUTOMATIC:
  case EMHEAP_RECORD_MARK:
    read_snapshot(state, &cursor, record.kind == EMHEAP_RECORD_MARK);
    break;
  default:
    break;
  }
  return !cursor.damaged;
}

static void read_records(reading *state, emheap_cursor *cursor) {
  static char message[100];
  emheap_recording *recording = state->recording;
  uint64_t usable = 0;
  recording->cut_off = true;
  while (cursor->at < cursor->end && !state->model->error) {
    uint64_t start = cursor->at;
    emheap_record record;
    emheap_record_state found = emheap_next_record(cursor, &record);
    recording->cut_off = found == EMHEAP_CUT_OFF || record.kind != EMHEAP_RECORD_END;
    if (found == EMHEAP_CUT_OFF) {
      break;
    }
    if (found == EMHEAP_DAMAGED || !read_record(state, record)) {
      (void)snprintf(message, sizeof message, "it is damaged, in the record at byte %llu",
                     (unsigned long long)start);
      emheap_loaded_reject(state->model, message);
    }
    usable = emheap_is_snapshot(record.kind) ? cursor->at : usable;
  }
  recording->source.size = usable;
}

bool emheap_has_signature(emheap_string bytes) {
  return emheap_string_starts_with(bytes, EMHEAP_SIGNATURE);
}

const char *emheap_recording_open(emheap_recording *recording, emheap_buffer bytes) {
  static char message[160];
  *recording =
      (emheap_recording){.bytes = bytes, .source = {read_from_memory, bytes.bytes, bytes.size}};
  emheap_loaded_init(&recording->model);
  emheap_cursor cursor = emheap_cursor_over(&recording->source, EMHEAP_SIGNATURE_SIZE, bytes.size);
  recording->version = emheap_next_word(&cursor);
  if (!cursor.damaged && recording->version != EMHEAP_FORMAT_VERSION) {
    (void)snprintf(
        message, sizeof message,
        "it has format version %u, and this emheap reads up to version %d. Update emheap",
        recording->version, EMHEAP_FORMAT_VERSION);
    return recording->version ? message : "it is damaged, in its format version";
  }
  reading state = {.recording = recording, .model = &recording->model};
  emheap_append(&state.nodes, &(uint32_t){0}, sizeof(uint32_t));
  read_records(&state, &cursor);
  emheap_interner_free(&state.function_ids);
  emheap_interner_free(&state.frame_ids);
  emheap_buffer_free(&state.functions);
  emheap_buffer_free(&state.frames);
  emheap_buffer_free(&state.nodes);
  if (emheap_snapshot_count(recording) == 0) {
    emheap_loaded_reject(&recording->model, "it was cut off before its first snapshot");
  }
  return recording->model.error;
}

void emheap_recording_free(emheap_recording *recording) {
  emheap_buffer_free(&recording->bytes);
  emheap_buffer_free(&recording->snapshots);
  emheap_buffer_free(&recording->growths);
  emheap_buffer_free(&recording->gauges);
  emheap_buffer_free(&recording->graphs);
}

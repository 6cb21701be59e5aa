#include "recording/reader.h"

#include <stdio.h>
#include <string.h>

#include "base/interner.h"
#include "recording/graph.h"

enum { MAX_INLINING_DEPTH = 1000 };

// A frame as the file has it.
typedef struct {
  uint32_t frame;        // in the model; 0 if it is never shown
  uint32_t inlined_into; // an index into `frames`, or 0
  uint32_t depth;        // of its inlining
} file_frame;

// The file's ids of functions and frames have gaps. The interners turn each into an index from 1.
typedef struct {
  emheap_recording *recording;
  emheap_loaded_profile *model;
  emheap_interner function_ids;
  emheap_interner frame_ids;
  emheap_buffer functions; // uint32_t: the model's function, by index
  emheap_buffer frames;    // file_frame, by index
  emheap_buffer nodes;     // uint32_t: the model's node, by the file's id
  emheap_buffer threads;   // emheap_thread_fields
  emheap_record deaths;    // that wait for the next mark
  size_t graph_at;         // where the next snapshot's graph starts in `graphs`
  uint32_t marks;
  emheap_text labels;                   // the latest
  emheap_moving_realloc moving_realloc; // the latest
  uint64_t expanded_frames; // the work that inlining has caused, which a small file can make huge
} reader_state;

static void read_from_memory(const void *bytes, uint64_t at, void *to, size_t size) {
  memcpy(to, (const char *)bytes + at, size);
}

emheap_source emheap_source_of(const emheap_buffer *buffer) {
  return (emheap_source){read_from_memory, buffer->bytes, buffer->size};
}

// Damages the cursor unless `condition` holds. Returns whether the record is still sound.
static bool require(emheap_cursor *cursor, bool condition) {
  cursor->damaged |= !condition;
  return !cursor->damaged;
}

// Gives `id` the next index. False if it has one already, or is 0.
static bool define(emheap_interner *ids, uint32_t id) {
  uint32_t expected = ids->count + 1;
  return emheap_intern(ids, &id, sizeof id) == expected && id != 0;
}

// 0 if `id` has not been defined.
static uint32_t index_of(const emheap_interner *ids, uint32_t id) {
  return emheap_interner_find(ids, &id, sizeof id);
}

static uint32_t stack_count(const reader_state *state) {
  return state->model->profile.stacks.stack_count;
}

static void read_header(reader_state *state, emheap_cursor *cursor) {
  state->recording->header = emheap_next_header_fields(cursor);
  state->model->profile.sample_interval = state->recording->header.sample_interval;
}

static void read_function(reader_state *state, emheap_cursor *cursor) {
  emheap_function_fields fields = emheap_next_function_fields(cursor);
  if (!require(cursor,
               define(&state->function_ids, fields.id) && fields.role <= EMHEAP_ROLE_HEAP)) {
    return;
  }
  emheap_frame_description description = {
      .role = (emheap_role)fields.role,
      .name = emheap_recorded_text(state->recording, fields.name),
      .file = emheap_recorded_text(state->recording, fields.file),
      .line = fields.line,
      .column = fields.column};
  uint32_t function = emheap_loaded_frame(state->model, description);
  emheap_append(&state->functions, &function, sizeof function);
}

static const file_frame *frame_at(const reader_state *state, uint32_t index) {
  return &EMHEAP_ITEMS(file_frame, state->frames)[index - 1];
}

static void read_frame(reader_state *state, emheap_cursor *cursor) {
  emheap_frame_fields fields = emheap_next_frame_fields(cursor);
  uint32_t index = index_of(&state->function_ids, fields.function);
  file_frame frame = {.inlined_into = index_of(&state->frame_ids, fields.inlined_into)};
  if (!require(cursor, index && (frame.inlined_into || !fields.inlined_into) &&
                           define(&state->frame_ids, fields.id))) {
    return;
  }
  frame.depth = frame.inlined_into ? frame_at(state, frame.inlined_into)->depth + 1 : 1;
  require(cursor, frame.depth <= MAX_INLINING_DEPTH);
  emheap_frame_description call = {.line_of = EMHEAP_ITEMS(uint32_t, state->functions)[index - 1],
                                   .line = fields.line};
  emheap_function function = emheap_frames_function(&state->model->profile.frames, call.line_of);
  call.file = fields.file.size > 0 ? emheap_recorded_text(state->recording, fields.file)
                                   : emheap_text_string(function.file);
  if (emheap_role_is_shown(function.role)) {
    frame.frame =
        call.line == function.line ? call.line_of : emheap_loaded_frame(state->model, call);
  }
  emheap_append(&state->frames, &frame, sizeof frame);
}

// A node of the file becomes one node of the model for each shown frame in its chain of inlining.
static void read_node(reader_state *state, emheap_cursor *cursor) {
  emheap_node_fields fields = emheap_next_node_fields(cursor);
  uint32_t id = EMHEAP_COUNT(uint32_t, state->nodes);
  uint32_t index = index_of(&state->frame_ids, fields.frame);
  if (!require(cursor, index && fields.parent_distance > 0 && fields.parent_distance <= id)) {
    return;
  }
  uint32_t chain[MAX_INLINING_DEPTH];
  uint32_t count = 0;
  for (; index; index = frame_at(state, index)->inlined_into) {
    chain[count++] = frame_at(state, index)->frame;
  }
  state->expanded_frames += count;
  if (state->expanded_frames > 2 * (uint64_t)EMHEAP_MAX_NODES) {
    emheap_loaded_reject(state->model,
                         "its call tree has over 10 million nodes, which is the limit");
  }
  uint32_t node = EMHEAP_ITEMS(uint32_t, state->nodes)[id - fields.parent_distance];
  while (count-- > 0) {
    node = chain[count] ? emheap_loaded_child(state->model, node, chain[count]) : node;
  }
  emheap_append(&state->nodes, &node, sizeof node);
}

static void read_heap(reader_state *state, emheap_cursor *cursor) {
  uint32_t index = index_of(&state->frame_ids, emheap_next_heap_fields(cursor).frame);
  uint32_t frame = index ? frame_at(state, index)->frame : 0;
  if (require(cursor, frame != 0)) {
    emheap_loaded_add_heap(
        state->model,
        emheap_text_string(emheap_frames_function(&state->model->profile.frames, frame).name));
  }
}

static void read_thread(reader_state *state, emheap_cursor *cursor) {
  emheap_thread_fields fields = emheap_next_thread_fields(cursor);
  if (!cursor->damaged) {
    emheap_append(&state->threads, &fields, sizeof fields);
  }
}

// Runs after the last record, because a name may come before its thread's function.
static void name_threads(reader_state *state) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_thread_fields, state->threads); i++) {
    emheap_thread_fields fields = EMHEAP_ITEMS(emheap_thread_fields, state->threads)[i];
    uint32_t index = index_of(&state->function_ids, fields.function);
    if (index && !state->model->error) {
      emheap_frames_rename_thread(&state->model->profile.frames,
                                  EMHEAP_ITEMS(uint32_t, state->functions)[index - 1],
                                  emheap_recorded_text(state->recording, fields.name));
    }
  }
}

static void read_stack(reader_state *state, emheap_cursor *cursor) {
  emheap_stack_fields fields = emheap_next_stack_fields(cursor);
  if (require(cursor, fields.node < EMHEAP_COUNT(uint32_t, state->nodes) &&
                          fields.heap < state->model->profile.heap_count)) {
    emheap_loaded_add_stack(state->model, EMHEAP_ITEMS(uint32_t, state->nodes)[fields.node],
                            fields.heap);
  }
}

static void check_deaths(reader_state *state, emheap_cursor *cursor) {
  emheap_deaths_fields fields = emheap_next_deaths_fields(cursor);
  require(cursor,
          fields.stack > 0 && fields.stack <= stack_count(state) && fields.interval < state->marks);
}

static void read_growth(reader_state *state, emheap_cursor *cursor) {
  emheap_growth_fields fields = emheap_next_growth_fields(cursor);
  require(cursor, fields.stack <= stack_count(state));
  emheap_memory_growth growth = {.microseconds = fields.microseconds,
                                 .before = fields.before,
                                 .after = fields.after,
                                 .request = fields.request,
                                 .stack = fields.stack};
  emheap_append(&state->recording->growths, &growth, sizeof growth);
}

static void read_realloc(reader_state *state, emheap_cursor *cursor) {
  emheap_realloc_fields fields = emheap_next_realloc_fields(cursor);
  require(cursor, fields.stack <= stack_count(state));
  state->moving_realloc = (emheap_moving_realloc){.old_size = fields.old_size,
                                                  .new_size = fields.new_size,
                                                  .held_bytes = fields.held_bytes,
                                                  .stack = fields.stack};
}

static void read_bad_free(reader_state *state, emheap_cursor *cursor) {
  emheap_bad_free_fields fields = emheap_next_bad_free_fields(cursor);
  uint32_t node_count = EMHEAP_COUNT(uint32_t, state->nodes);
  if (require(cursor, fields.node < node_count && fields.first_node < node_count &&
                          fields.stack <= stack_count(state))) {
    emheap_bad_free bad = {.node = EMHEAP_ITEMS(uint32_t, state->nodes)[fields.node],
                           .first_node = EMHEAP_ITEMS(uint32_t, state->nodes)[fields.first_node],
                           .stack = fields.stack,
                           .count = fields.count};
    emheap_append(&state->recording->bad_frees, &bad, sizeof bad);
  }
}

// Moves past a list, whose keys must all be in a table of this many rows.
static void check_list(emheap_cursor *cursor, emheap_list list, uint32_t rows) {
  for (emheap_cell cell = {0, 0}; emheap_next_cell(cursor, &cell);) {
    require(cursor, cell.key >= emheap_row_key(list, 0) && cell.key < emheap_row_key(list, rows));
  }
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

emheap_origin emheap_origin_at(const emheap_recording *recording, uint32_t number) {
  const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, number);
  return (emheap_origin){.session = recording->origin.session,
                         .start_time = recording->header.start_time,
                         .microseconds = entry->fields.microseconds,
                         .build_id = emheap_recorded_text(recording, recording->origin.build_id),
                         .labels = emheap_recorded_text(recording, entry->labels),
                         .is_change = recording->origin.is_change != 0,
                         .is_trimmed = recording->origin.is_trimmed != 0};
}

// Gives the snapshot the pieces of graph that came since the last one. False if they are damaged.
static bool take_graph(reader_state *state, emheap_snapshot_entry *entry) {
  entry->graph_at = state->graph_at;
  entry->graph_size = state->recording->graphs.size - state->graph_at;
  state->graph_at += entry->graph_size;
  emheap_source source = graph_of(state->recording, entry);
  emheap_graph_reader reader = emheap_read_graph(&source, stack_count(state));
  while (emheap_next_vertex(&reader)) {
  }
  return source.size == 0 || !reader.cursor.damaged;
}

static void read_snapshot(reader_state *state, emheap_cursor *cursor, bool is_mark) {
  const uint32_t rows[EMHEAP_LISTS] = {[EMHEAP_LIST_OF_METRICS] = stack_count(state),
                                       [EMHEAP_LIST_OF_SIZES] = state->model->profile.heap_count,
                                       [EMHEAP_LIST_OF_EFFECTS] = stack_count(state),
                                       [EMHEAP_LIST_OF_BREAKDOWN] = 1,
                                       [EMHEAP_LIST_OF_GAUGES] =
                                           EMHEAP_COUNT(emheap_text, state->recording->gauges)};
  emheap_snapshot_entry entry = {.is_mark = is_mark,
                                 .interval = state->marks,
                                 .labels = state->labels,
                                 .fields = emheap_next_snapshot_fields(cursor),
                                 .moving_realloc = state->moving_realloc,
                                 .bad_free_count =
                                     EMHEAP_COUNT(emheap_bad_free, state->recording->bad_frees)};
  for (int list = 0; list < EMHEAP_LISTS; list++) {
    entry.lists[list].at = cursor->at;
    check_list(cursor, (emheap_list)list, rows[list]);
    entry.lists[list].end = cursor->at;
  }
  require(cursor, take_graph(state, &entry));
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

static void read_each(reader_state *state, emheap_cursor *cursor,
                      void (*read)(reader_state *, emheap_cursor *)) {
  while (cursor->at < cursor->end && !cursor->damaged && !state->model->error) {
    read(state, cursor);
  }
}

// False if the record is damaged. Kinds that are not known are left for later releases to use.
static bool read_record(reader_state *state, emheap_record record) {
  emheap_cursor cursor = emheap_cursor_in(state->recording, record);
  bool is_first = record.at == EMHEAP_FIRST_RECORD + EMHEAP_RECORD_HEAD_SIZE;
  if (is_first != (record.kind == EMHEAP_RECORD_HEADER)) {
    return false;
  }
  emheap_text content = {.offset = (uint32_t)record.at, .size = (uint32_t)(record.end - record.at)};
  switch (record.kind) {
  case EMHEAP_RECORD_GROWTH:
    read_each(state, &cursor, read_growth);
    break;
  case EMHEAP_RECORD_REALLOC:
    read_realloc(state, &cursor);
    break;
  case EMHEAP_RECORD_BAD_FREE:
    read_bad_free(state, &cursor);
    break;
  case EMHEAP_RECORD_GAUGE:
    emheap_append(&state->recording->gauges, &content, sizeof content);
    break;
  case EMHEAP_RECORD_GRAPH:
    emheap_append(&state->recording->graphs, state->recording->bytes.bytes + record.at,
                  content.size);
    break;
  case EMHEAP_RECORD_HEADER:
    read_header(state, &cursor);
    break;
  case EMHEAP_RECORD_ORIGIN:
    state->recording->origin = emheap_next_origin_fields(&cursor);
    break;
  case EMHEAP_RECORD_MERGED:
    state->recording->merged = emheap_next_merged_fields(&cursor);
    break;
  case EMHEAP_RECORD_LABELS:
    state->labels = content;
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
  case EMHEAP_RECORD_THREAD:
    read_thread(state, &cursor);
    break;
  case EMHEAP_RECORD_STACKS:
    read_each(state, &cursor, read_stack);
    break;
  case EMHEAP_RECORD_DEATHS:
    emheap_next_ages_fields(&cursor);
    read_each(state, &cursor, check_deaths);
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

static void read_records(reader_state *state, emheap_cursor *cursor) {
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
    // A gauge's name counts without a snapshot, because it may be a note.
    bool counts = emheap_is_snapshot(record.kind) || record.kind == EMHEAP_RECORD_GAUGE;
    usable = counts ? cursor->at : usable;
  }
  recording->source.size = usable;
}

const char *emheap_recording_open(emheap_recording *recording, emheap_buffer bytes) {
  static char message[160];
  *recording = (emheap_recording){.bytes = bytes, .source = emheap_source_of(&bytes)};
  emheap_loaded_init(&recording->model);
  emheap_cursor cursor = emheap_cursor_over(&recording->source, 0, bytes.size);
  recording->version = emheap_next_file_start(&cursor);
  if (!cursor.damaged && recording->version != EMHEAP_FORMAT_VERSION) {
    (void)snprintf(
        message, sizeof message,
        "it has format version %u, and this emheap reads up to version %d. Update emheap",
        recording->version, EMHEAP_FORMAT_VERSION);
    return recording->version ? message : "it is damaged, in its format version";
  }
  reader_state state = {.recording = recording, .model = &recording->model};
  emheap_append(&state.nodes, &(uint32_t){0}, sizeof(uint32_t));
  read_records(&state, &cursor);
  name_threads(&state);
  emheap_buffer_free(&state.threads);
  emheap_interner_free(&state.function_ids);
  emheap_interner_free(&state.frame_ids);
  emheap_buffer_free(&state.functions);
  emheap_buffer_free(&state.frames);
  emheap_buffer_free(&state.nodes);
  if (emheap_snapshot_count(recording) == 0) {
    emheap_loaded_reject(&recording->model,
                         recording->cut_off
                             ? "it was cut off before its first snapshot"
                             : "it has no snapshot. A build with enabled=false must call start()");
  }
  return recording->model.error;
}

void emheap_recording_free(emheap_recording *recording) {
  emheap_buffer_free(&recording->bytes);
  emheap_buffer_free(&recording->snapshots);
  emheap_buffer_free(&recording->growths);
  emheap_buffer_free(&recording->bad_frees);
  emheap_buffer_free(&recording->gauges);
  emheap_buffer_free(&recording->graphs);
}

#include "import/resolve_names.h"

#include <string.h>

#include "base/interner.h"
#include "import/symbols_file.h"
#include "recording/graph.h"
#include "recording/record_buffer.h"

// js/symbolize gives the functions that it adds ids from here on.
#define FIRST_SCRIPT_ID (UINT32_C(1) << 31)

// A frame or a function of a symbol file.
typedef struct {
  const emheap_symbols *symbols;
  size_t id;
} symbol;

typedef struct {
  const emheap_recording *recording;
  emheap_source file; // all of it, with any records after the last snapshot
  emheap_buffer *out;
  uint32_t last_id;                  // New functions and frames get the ids above this one.
  emheap_interner raw_ids;           // of the file's functions that can be resolved
  emheap_buffer raw_frames;          // symbol: the frame that each of those stands for
  emheap_interner functions, frames; // symbol: those written, whose ids are last_id + their number
  uint32_t snapshots;                // how many have been written
} resolver;

// The frame that a function with this name stands for. Its `symbols` is NULL if none is known.
static symbol frame_named(emheap_string name) {
  uint32_t id = emheap_raw_number(name, EMHEAP_RAW_FRAME_MARK);
  const emheap_symbols *symbols = id ? emheap_symbols_of(name) : NULL;
  return (symbol){
      symbols && id <= EMHEAP_COUNT(emheap_frame_fields, symbols->frames) ? symbols : NULL, id};
}

static bool can_resolve_any(const emheap_recording *recording) {
  const emheap_frames *frames = &recording->model.profile.frames;
  for (uint32_t i = 0; i < frames->added_count; i++) {
    if (frame_named(emheap_text_string(emheap_frames_added(frames, i)->function.name)).symbols) {
      return true;
    }
  }
  return false;
}

// Functions and frames both begin with their id.
static uint32_t highest_id(const emheap_source *file) {
  uint32_t highest = 0;
  emheap_cursor cursor = emheap_cursor_over(file, EMHEAP_FIRST_RECORD, file->size);
  for (emheap_record record; emheap_next_record(&cursor, &record) == EMHEAP_WHOLE;) {
    if (record.kind == EMHEAP_RECORD_FUNCTION || record.kind == EMHEAP_RECORD_FRAME) {
      emheap_cursor fields = emheap_cursor_over(file, record.at, record.end);
      uint32_t id = emheap_next_below(&fields, FIRST_SCRIPT_ID);
      highest = id > highest ? id : highest;
    }
  }
  return highest;
}

static const emheap_frame_fields *frame_of(symbol frame) {
  return &EMHEAP_ITEMS(emheap_frame_fields, frame.symbols->frames)[frame.id - 1];
}

// Writes a frame with this id, after its function. The frame that it is inlined into is written.
static void put_frame(resolver *state, symbol frame, uint32_t id) {
  emheap_frame_fields fields = *frame_of(frame);
  uint32_t known = state->functions.count;
  uint32_t number =
      emheap_intern(&state->functions, &(symbol){frame.symbols, fields.function}, sizeof(symbol));
  if (number > known) {
    emheap_function_fields function =
        EMHEAP_ITEMS(emheap_function_fields, frame.symbols->functions)[fields.function - 1];
    function.id = state->last_id + number;
    emheap_append_function_record(state->out, &function);
  }
  symbol outer = {frame.symbols, fields.inlined_into};
  fields.id = id;
  fields.function = state->last_id + number;
  fields.inlined_into =
      outer.id ? state->last_id + emheap_interner_find(&state->frames, &outer, sizeof outer) : 0;
  emheap_append_frame_record(state->out, &fields);
}

// Writes the frames that `frame` is inlined into and that are new, from the outermost in.
static void put_outer_frames(resolver *state, symbol frame) {
  emheap_buffer missing = {0};
  while ((frame.id = frame_of(frame)->inlined_into) &&
         !emheap_interner_find(&state->frames, &frame, sizeof frame)) {
    emheap_append(&missing, &frame, sizeof frame);
  }
  for (uint32_t i = EMHEAP_COUNT(symbol, missing); i-- > 0;) {
    frame = EMHEAP_ITEMS(symbol, missing)[i];
    put_frame(state, frame, state->last_id + emheap_intern(&state->frames, &frame, sizeof frame));
  }
  emheap_buffer_free(&missing);
}

// The name of a vertex: a variable's or a class's, if it is raw and can be resolved.
static emheap_string resolve_data_name(emheap_string name) {
  uint32_t id = emheap_raw_number(name, EMHEAP_RAW_DATA_MARK);
  const emheap_symbols *symbols = id ? emheap_symbols_of(name) : NULL;
  if (symbols && id <= EMHEAP_COUNT(emheap_string, symbols->data_names)) {
    name = EMHEAP_ITEMS(emheap_string, symbols->data_names)[id - 1];
    name.size = name.size < EMHEAP_MAX_GRAPH_NAME ? name.size : EMHEAP_MAX_GRAPH_NAME;
  }
  return name;
}

// Copies the next snapshot's heap graph, if it has one, with other names.
static void put_graph(resolver *state) {
  emheap_source source = emheap_graph_at(state->recording, ++state->snapshots);
  if (source.size == 0) {
    return;
  }
  const char *old = source.context;
  emheap_buffer graph = {0};
  uint64_t copied = 0;
  emheap_graph_reader reader = emheap_read_graph(&source, UINT32_MAX - 1);
  while (emheap_next_vertex(&reader)) {
    emheap_span text = reader.vertex.text;
    emheap_string name = resolve_data_name((emheap_string){old + text.at, text.size});
    if (name.bytes != old + text.at) {
      // A raw name is short, so its size is the one byte before it.
      emheap_append(&graph, old + copied, (size_t)(text.at - 1 - copied));
      emheap_append_sized(&graph, name.bytes, name.size);
      copied = text.at + text.size;
    }
  }
  emheap_append(&graph, old + copied, (size_t)(source.size - copied));
  emheap_append_record(state->out, EMHEAP_RECORD_GRAPH,
                       (emheap_string){(const char *)graph.bytes, graph.size});
  emheap_buffer_free(&graph);
}

// Writes what takes the record's place. False if the record is to be copied.
static bool replace(resolver *state, emheap_record record) {
  emheap_cursor cursor = emheap_cursor_over(&state->file, record.at, record.end);
  if (record.kind == EMHEAP_RECORD_FUNCTION) {
    emheap_function_fields function = emheap_next_function_fields(&cursor);
    symbol frame = frame_named(emheap_recorded_text(state->recording, function.name));
    if (frame.symbols && function.role <= EMHEAP_ROLE_PROFILER) {
      emheap_intern(&state->raw_ids, &function.id, sizeof function.id);
      emheap_append(&state->raw_frames, &frame, sizeof frame);
      return true;
    }
  } else if (record.kind == EMHEAP_RECORD_FRAME) {
    emheap_frame_fields raw = emheap_next_frame_fields(&cursor);
    uint32_t number = emheap_interner_find(&state->raw_ids, &raw.function, sizeof raw.function);
    if (number) {
      symbol frame = EMHEAP_ITEMS(symbol, state->raw_frames)[number - 1];
      put_outer_frames(state, frame);
      put_frame(state, frame, raw.id);
      return true;
    }
  } else if (emheap_is_snapshot(record.kind)) {
    put_graph(state);
  }
  return record.kind == EMHEAP_RECORD_GRAPH;
}

void emheap_resolve_names(const emheap_recording *recording, emheap_buffer *out) {
  if (!can_resolve_any(recording)) {
    return;
  }
  const uint8_t *bytes = recording->bytes.bytes;
  resolver state = {
      .recording = recording, .file = emheap_source_of(&recording->bytes), .out = out};
  state.last_id = highest_id(&state.file);
  emheap_append(out, bytes, EMHEAP_FIRST_RECORD);
  emheap_cursor cursor = emheap_cursor_over(&state.file, EMHEAP_FIRST_RECORD, state.file.size);
  uint64_t start = cursor.at;
  for (emheap_record record; emheap_next_record(&cursor, &record) == EMHEAP_WHOLE;) {
    if (!replace(&state, record)) {
      emheap_append(out, bytes + start, (size_t)(cursor.at - start));
    }
    start = cursor.at;
  }
  // A file that was cut off stays so.
  emheap_append(out, bytes + start, (size_t)(state.file.size - start));
  emheap_interner_free(&state.raw_ids);
  emheap_buffer_free(&state.raw_frames);
  emheap_interner_free(&state.functions);
  emheap_interner_free(&state.frames);
}

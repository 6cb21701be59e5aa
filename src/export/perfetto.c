// Perfetto's trace.proto: one heap dump for each snapshot of the recording, as heapprofd writes
// them. Its counters are cumulative, and each dump carries its own tables, with ids that never
// change. Each dump is followed by its mark and counters, as track events.
//
// Perfetto takes no lines from a dump's frames. So each frame has an address of its own, and the
// last packet gives those their lines, as Perfetto's offline symbolizer would.
#include "export/formats.h"
#include "export/protobuf.h"
#include "recording/counters.h"
#include "recording/fields.h"
#include "recording/lists.h"
#include "recording/records.h"

enum { TRACE_PACKET = 1 };
enum {
  PACKET_CLOCKS = 6,
  PACKET_TIME = 8,
  PACKET_SEQUENCE = 10,
  PACKET_EVENT = 11,
  PACKET_FLAGS = 13,
  PACKET_PROFILE = 37,
  PACKET_TRACK = 60,
  PACKET_SYMBOLS = 61
};
enum { STRINGS = 1, FRAMES = 2, CALLSTACKS = 3, MAPPINGS = 4, DUMPS = 5, INDEX = 7 };

// A function's number, plus ID_OFFSET, is the id of its name. A frame's gives its id and address.
enum { MAPPING_ID = 1, CAVEAT_ID = 2, ID_OFFSET = 2 };
#define MAPPING_NAME "wasm"

enum { PROCESS_ID = 1 };
enum { PROCESS_TRACK = 1, MARKS_TRACK = 2, FIRST_COUNTER_TRACK = 3 };
enum { UNIT_COUNT = 2, UNIT_BYTES = 3 };

enum { LIVE_BYTES, LIVE_BLOCKS, HIGHEST_BYTES, TOTAL_BYTES, HEAP_BYTES, MEMORY_BYTES, COUNTERS };
static const char *const COUNTER_NAMES[COUNTERS] = {
    [LIVE_BYTES] = "Live bytes",   [LIVE_BLOCKS] = "Live blocks", [HIGHEST_BYTES] = "Highest bytes",
    [TOTAL_BYTES] = "Total bytes", [HEAP_BYTES] = "Heap size",    [MEMORY_BYTES] = "Memory size"};

// A dump at time 0 would be taken for one that has no time.
#define START_NANOSECONDS UINT64_C(1000000000)

static const emheap_text_style PLAIN = {0};

static void put_clock(emheap_writer *writer, uint64_t id) {
  emheap_put_number_field(writer, 1, id);
  emheap_put_number_field(writer, 2, START_NANOSECONDS);
}

static void put_clocks(emheap_writer *writer) {
  enum { BOOT_TIME = 6, MONOTONIC_COARSE = 4 };
  EMHEAP_PUT_FIELD(writer, 1, put_clock(writer, BOOT_TIME));
  EMHEAP_PUT_FIELD(writer, 1, put_clock(writer, MONOTONIC_COARSE));
}

static void put_first_packet(emheap_writer *writer) {
  enum { STATE_CLEARED = 1 };
  emheap_put_number_field(writer, PACKET_SEQUENCE, 1);
  emheap_put_number_field(writer, PACKET_FLAGS, STATE_CLEARED);
  EMHEAP_PUT_FIELD(writer, PACKET_CLOCKS, put_clocks(writer));
}

static void put_name(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t id) {
  if (id == MAPPING_ID) {
    emheap_put(writer, MAPPING_NAME);
  } else if (id == CAVEAT_ID) {
    emheap_put_caveat(writer, snapshot);
  } else {
    emheap_put_label(writer, &snapshot->profile->frames, id - ID_OFFSET, PLAIN);
  }
}

static void put_string(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t id) {
  emheap_put_number_field(writer, 1, id);
  EMHEAP_PUT_FIELD(writer, 2, put_name(writer, snapshot, id));
}

static void put_frame(emheap_writer *writer, uint32_t id, uint32_t name) {
  enum { ID = 1, NAME = 2, MAPPING = 3, ADDRESS = 4 };
  emheap_put_number_field(writer, ID, id);
  emheap_put_number_field(writer, NAME, name);
  emheap_put_number_field(writer, MAPPING, MAPPING_ID);
  emheap_put_number_field(writer, ADDRESS, id);
}

static void put_mapping(emheap_writer *writer) {
  enum { ID = 1, BUILD_ID = 2, PATH = 7 };
  emheap_put_number_field(writer, ID, MAPPING_ID);
  emheap_put_number_field(writer, BUILD_ID, MAPPING_ID);
  emheap_put_number_field(writer, PATH, MAPPING_ID);
}

static void emheap_put_frame_id(void *writer, emheap_shown_frame step) {
  emheap_put_number_field(writer, 2, step.frame + ID_OFFSET);
}

static void put_callstack(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t stack) {
  emheap_put_number_field(writer, 1, stack);
  if (emheap_has_caveat(snapshot)) {
    emheap_put_number_field(writer, 2, CAVEAT_ID);
  }
  emheap_stack_visit_from_root(snapshot->profile, emheap_snapshot_stack_of(snapshot, stack)->node,
                               emheap_put_frame_id, writer);
}

static bool is_used(const emheap_snapshot_stack *stack) {
  return stack->metrics[EMHEAP_TOTAL_BLOCKS] > 0 || stack->metrics[EMHEAP_LIVE_BYTES] > 0;
}

// A profile that has live figures alone counts them as all that was allocated.
static void put_counts(emheap_writer *writer, const emheap_snapshot *snapshot,
                       const emheap_snapshot_stack *stack, uint32_t field,
                       emheap_metric live_metric, emheap_metric total_metric) {
  uint64_t live = emheap_profile_round(snapshot->profile, stack->heap, stack->metrics[live_metric]);
  uint64_t total =
      emheap_profile_round(snapshot->profile, stack->heap, stack->metrics[total_metric]);
  total = total > live ? total : live;
  emheap_put_number_field(writer, field, total);
  emheap_put_number_field(writer, field + 1, total - live);
}

static void put_sample(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t id) {
  enum { CALLSTACK = 1, BYTES = 2, BLOCKS = 5 };
  const emheap_snapshot_stack *stack = emheap_snapshot_stack_of(snapshot, id);
  emheap_put_number_field(writer, CALLSTACK, id);
  put_counts(writer, snapshot, stack, BYTES, EMHEAP_LIVE_BYTES, EMHEAP_TOTAL_BYTES);
  put_counts(writer, snapshot, stack, BLOCKS, EMHEAP_LIVE_BLOCKS, EMHEAP_TOTAL_BLOCKS);
}

static void put_dump(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t heap,
                     uint64_t time) {
  enum { PROCESS = 1, SAMPLES = 2, TIME = 9, HEAP_NAME = 11 };
  emheap_put_number_field(writer, PROCESS, PROCESS_ID);
  emheap_put_number_field(writer, TIME, time);
  EMHEAP_PUT_FIELD(writer, HEAP_NAME,
                   heap == 0 ? emheap_put(writer, "libc.malloc")
                             : emheap_put_heap_name(writer, snapshot->profile, heap, PLAIN));
  for (uint32_t id = 1; id <= snapshot->stack_count; id++) {
    const emheap_snapshot_stack *stack = emheap_snapshot_stack_of(snapshot, id);
    if (stack->heap == heap && is_used(stack)) {
      EMHEAP_PUT_FIELD(writer, SAMPLES, put_sample(writer, snapshot, id));
    }
  }
}

static void put_tables(emheap_writer *writer, const emheap_snapshot *snapshot) {
  EMHEAP_PUT_FIELD(writer, STRINGS, put_string(writer, snapshot, MAPPING_ID));
  EMHEAP_PUT_FIELD(writer, MAPPINGS, put_mapping(writer));
  if (emheap_has_caveat(snapshot)) {
    EMHEAP_PUT_FIELD(writer, STRINGS, put_string(writer, snapshot, CAVEAT_ID));
    EMHEAP_PUT_FIELD(writer, FRAMES, put_frame(writer, CAVEAT_ID, CAVEAT_ID));
  }
  const emheap_frames *frames = &snapshot->profile->frames;
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_functions, id));) {
    EMHEAP_PUT_FIELD(writer, STRINGS, put_string(writer, snapshot, id + ID_OFFSET));
  }
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_frames, id));) {
    uint32_t name = emheap_frames_frame(frames, id).function + ID_OFFSET;
    EMHEAP_PUT_FIELD(writer, FRAMES, put_frame(writer, id + ID_OFFSET, name));
  }
  for (uint32_t id = 1; id <= snapshot->stack_count; id++) {
    if (is_used(emheap_snapshot_stack_of(snapshot, id))) {
      EMHEAP_PUT_FIELD(writer, CALLSTACKS, put_callstack(writer, snapshot, id));
    }
  }
}

static void put_profile(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t index,
                        uint64_t time) {
  emheap_put_number_field(writer, INDEX, index);
  put_tables(writer, snapshot);
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    EMHEAP_PUT_FIELD(writer, DUMPS, put_dump(writer, snapshot, heap, time));
  }
}

static void put_time(emheap_writer *writer, uint64_t time) {
  emheap_put_number_field(writer, PACKET_TIME, time);
  emheap_put_number_field(writer, PACKET_SEQUENCE, 1);
}

static void put_profile_packet(emheap_writer *writer, const emheap_snapshot *snapshot,
                               uint32_t index, uint64_t time) {
  put_time(writer, time);
  EMHEAP_PUT_FIELD(writer, PACKET_PROFILE, put_profile(writer, snapshot, index, time));
}

static void put_process(emheap_writer *writer) {
  enum { ID = 1, NAME = 6 };
  emheap_put_number_field(writer, ID, PROCESS_ID);
  EMHEAP_PUT_FIELD(writer, NAME, emheap_put(writer, MAPPING_NAME));
}

static void put_track(emheap_writer *writer, uint32_t track) {
  enum { ID = 1, NAME = 2, PROCESS = 3, PARENT = 5, COUNTER = 8, COUNTER_UNIT = 3 };
  emheap_put_number_field(writer, ID, track);
  if (track == PROCESS_TRACK) {
    EMHEAP_PUT_FIELD(writer, PROCESS, put_process(writer));
    return;
  }
  emheap_put_number_field(writer, PARENT, PROCESS_TRACK);
  const char *name = track == MARKS_TRACK ? "Marks" : COUNTER_NAMES[track - FIRST_COUNTER_TRACK];
  EMHEAP_PUT_FIELD(writer, NAME, emheap_put(writer, name));
  if (track != MARKS_TRACK) {
    uint32_t unit = track == FIRST_COUNTER_TRACK + LIVE_BLOCKS ? UNIT_COUNT : UNIT_BYTES;
    EMHEAP_PUT_FIELD(writer, COUNTER, emheap_put_number_field(writer, COUNTER_UNIT, unit));
  }
}

static void put_track_packet(emheap_writer *writer, uint32_t track) {
  put_time(writer, START_NANOSECONDS);
  EMHEAP_PUT_FIELD(writer, PACKET_TRACK, put_track(writer, track));
}

// A mark with its label, or a counter's value.
typedef struct {
  uint32_t track;
  emheap_text label;
  uint64_t value;
} track_event;

static void put_event(emheap_writer *writer, const track_event *event) {
  enum { TYPE = 9, TRACK = 11, NAME = 23, VALUE = 30 };
  enum { TYPE_INSTANT = 3, TYPE_COUNTER = 4 };
  emheap_put_number_field(writer, TRACK, event->track);
  if (event->track == MARKS_TRACK) {
    emheap_put_number_field(writer, TYPE, TYPE_INSTANT);
    EMHEAP_PUT_FIELD(writer, NAME, emheap_put_text(writer, NULL, event->label, PLAIN));
  } else {
    emheap_put_number_field(writer, TYPE, TYPE_COUNTER);
    emheap_put_number_field(writer, VALUE, event->value);
  }
}

static void put_event_packet(emheap_writer *writer, const track_event *event, uint64_t time) {
  put_time(writer, time);
  EMHEAP_PUT_FIELD(writer, PACKET_EVENT, put_event(writer, event));
}

static void put_mark(emheap_writer *writer, const emheap_source *history, emheap_text label,
                     uint64_t time) {
  static char copy[1024];
  track_event event = {
      .track = MARKS_TRACK,
      .label = {.bytes = copy, .size = label.size < sizeof copy ? label.size : sizeof copy}};
  history->read(history->context, label.offset, copy, event.label.size);
  EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_event_packet(writer, &event, time));
}

static void put_counters(emheap_writer *writer, const emheap_snapshot_fields *fields,
                         uint64_t time) {
  emheap_stats stats = emheap_get_counters(&fields->counters);
  const uint64_t values[COUNTERS] = {
      [LIVE_BYTES] = stats.live_bytes,          [LIVE_BLOCKS] = stats.live_blocks,
      [HIGHEST_BYTES] = fields->max_live_bytes, [TOTAL_BYTES] = stats.total_bytes,
      [HEAP_BYTES] = stats.heap_bytes,          [MEMORY_BYTES] = stats.memory_bytes};
  // A file that holds stacks alone does not know the two sizes.
  for (uint32_t i = 0; i < (stats.memory_bytes ? COUNTERS : HEAP_BYTES); i++) {
    track_event event = {.track = FIRST_COUNTER_TRACK + i, .value = values[i]};
    EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_event_packet(writer, &event, time));
  }
}

static void put_line(emheap_writer *writer, const emheap_frames *frames,
                     const emheap_frame *frame) {
  enum { FUNCTION = 1, PATH = 2, LINE = 3 };
  EMHEAP_PUT_FIELD(writer, FUNCTION, emheap_put_label(writer, frames, frame->function, PLAIN));
  EMHEAP_PUT_FIELD(writer, PATH, emheap_put_text(writer, frames, frame->file, PLAIN));
  emheap_put_number_field(writer, LINE, frame->line);
}

static void put_address(emheap_writer *writer, const emheap_frames *frames, uint32_t id) {
  enum { ADDRESS = 1, LINES = 2 };
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_put_number_field(writer, ADDRESS, id + ID_OFFSET);
  EMHEAP_PUT_FIELD(writer, LINES, put_line(writer, frames, &frame));
}

static void put_symbols(emheap_writer *writer, const emheap_frames *frames) {
  enum { PATH = 1, BUILD_ID = 2, ADDRESSES = 3 };
  // Perfetto puts a slash before each part of a mapping's path.
  EMHEAP_PUT_FIELD(writer, PATH, emheap_put(writer, "/" MAPPING_NAME));
  EMHEAP_PUT_FIELD(writer, BUILD_ID, emheap_put(writer, MAPPING_NAME));
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_frames, id));) {
    if (emheap_frames_frame(frames, id).line > 0) {
      EMHEAP_PUT_FIELD(writer, ADDRESSES, put_address(writer, frames, id));
    }
  }
}

static void put_symbols_packet(emheap_writer *writer, const emheap_frames *frames, uint64_t time) {
  put_time(writer, time);
  EMHEAP_PUT_FIELD(writer, PACKET_SYMBOLS, put_symbols(writer, frames));
}

// Adds the changes in a snapshot record's first list to the stacks' metrics.
static void add_changes(emheap_snapshot *snapshot, emheap_cursor *cursor) {
  for (emheap_cell cell = {0, 0}; emheap_next_cell(cursor, &cell);) {
    uint32_t stack = (uint32_t)(cell.key / EMHEAP_METRIC_COUNT);
    emheap_snapshot_stack_of(snapshot, stack)->metrics[cell.key % EMHEAP_METRIC_COUNT] +=
        cell.change;
  }
  // Perfetto takes each callstack to be different. Merging again only moves the new changes.
  emheap_snapshot_merge_by_frame(snapshot);
}

// Returns the time that the snapshot has in the trace.
static uint64_t put_snapshot(emheap_writer *writer, emheap_snapshot *snapshot, emheap_record record,
                             uint32_t index) {
  emheap_cursor cursor = emheap_cursor_over(snapshot->history, record.at, record.end);
  emheap_snapshot_fields fields = emheap_next_snapshot_fields(&cursor);
  add_changes(snapshot, &cursor);
  // Dumps with one time would be added together.
  uint64_t time = START_NANOSECONDS + 1000 * fields.microseconds + index;
  EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_profile_packet(writer, snapshot, index, time));
  if (record.kind == EMHEAP_RECORD_MARK) {
    put_mark(writer, snapshot->history, fields.label, time);
  }
  put_counters(writer, &fields, time);
  return time;
}

void emheap_export_perfetto(emheap_writer *writer, emheap_snapshot *snapshot) {
  EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_first_packet(writer));
  for (uint32_t track = PROCESS_TRACK; track < FIRST_COUNTER_TRACK + COUNTERS; track++) {
    EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_track_packet(writer, track));
  }
  emheap_snapshot_clear(snapshot);
  emheap_snapshot_find_used(snapshot);
  emheap_cursor cursor =
      emheap_cursor_over(snapshot->history, EMHEAP_FIRST_RECORD, snapshot->history->size);
  uint32_t index = 0;
  uint64_t time = START_NANOSECONDS;
  for (emheap_record record;
       !writer->failed && emheap_next_record(&cursor, &record) == EMHEAP_WHOLE;) {
    if (emheap_is_snapshot(record.kind)) {
      time = put_snapshot(writer, snapshot, record, index++);
    }
  }
  EMHEAP_PUT_FIELD(writer, TRACE_PACKET,
                   put_symbols_packet(writer, &snapshot->profile->frames, time));
}

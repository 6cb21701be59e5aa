// Perfetto's trace.proto: one heap dump for each snapshot of the recording, as heapprofd writes
// them. Its counters are cumulative, and each dump carries its own tables, with ids that never
// change.
#include "export/formats.h"
#include "export/protobuf.h"
#include "recording/fields.h"
#include "recording/lists.h"
#include "recording/records.h"

enum { TRACE_PACKET = 1 };
enum {
  PACKET_CLOCKS = 6,
  PACKET_TIME = 8,
  PACKET_SEQUENCE = 10,
  PACKET_FLAGS = 13,
  PACKET_PROFILE = 37
};
enum { STRINGS = 1, FRAMES = 2, CALLSTACKS = 3, MAPPINGS = 4, DUMPS = 5, INDEX = 7 };

// A function's number, plus this, is the id of both its name and its frame.
enum { MAPPING_ID = 1, CAVEAT_ID = 2, FIRST_FUNCTION = 2 };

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
    emheap_put(writer, "wasm");
  } else if (id == CAVEAT_ID) {
    emheap_put_caveat(writer, snapshot);
  } else {
    emheap_put_label(writer, &snapshot->profile->frames, id - FIRST_FUNCTION, PLAIN);
  }
}

static void put_string(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t id) {
  emheap_put_number_field(writer, 1, id);
  EMHEAP_PUT_FIELD(writer, 2, put_name(writer, snapshot, id));
}

static void put_frame(emheap_writer *writer, uint32_t id) {
  enum { ID = 1, NAME = 2, MAPPING = 3, ADDRESS = 4 };
  emheap_put_number_field(writer, ID, id);
  emheap_put_number_field(writer, NAME, id);
  emheap_put_number_field(writer, MAPPING, MAPPING_ID);
  emheap_put_number_field(writer, ADDRESS, id);
}

static void put_named_frame(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t id) {
  EMHEAP_PUT_FIELD(writer, STRINGS, put_string(writer, snapshot, id));
  EMHEAP_PUT_FIELD(writer, FRAMES, put_frame(writer, id));
}

static void put_mapping(emheap_writer *writer) {
  enum { ID = 1, BUILD_ID = 2, PATH = 7 };
  emheap_put_number_field(writer, ID, MAPPING_ID);
  emheap_put_number_field(writer, BUILD_ID, MAPPING_ID);
  emheap_put_number_field(writer, PATH, MAPPING_ID);
}

static void emheap_put_frame_id(void *writer, emheap_shown_frame step) {
  emheap_put_number_field(writer, 2, step.function + FIRST_FUNCTION);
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
  emheap_put_number_field(writer, PROCESS, 1);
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
    put_named_frame(writer, snapshot, CAVEAT_ID);
  }
  const emheap_id_set *functions = &snapshot->profile->frames.used_functions;
  for (uint32_t id = 0; (id = emheap_id_set_next(functions, id));) {
    put_named_frame(writer, snapshot, id + FIRST_FUNCTION);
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

static void put_packet(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t index,
                       uint64_t time) {
  emheap_put_number_field(writer, PACKET_TIME, time);
  emheap_put_number_field(writer, PACKET_SEQUENCE, 1);
  EMHEAP_PUT_FIELD(writer, PACKET_PROFILE, put_profile(writer, snapshot, index, time));
}

// Adds a snapshot record's changes to the stacks' metrics, and returns its time in microseconds.
static uint64_t add_changes(emheap_snapshot *snapshot, emheap_record record) {
  emheap_cursor cursor = emheap_cursor_over(snapshot->history, record.at, record.end);
  uint64_t microseconds = emheap_next_snapshot_fields(&cursor).microseconds;
  for (emheap_cell cell = {0, 0}; emheap_next_cell(&cursor, &cell);) {
    uint32_t stack = (uint32_t)(cell.key / EMHEAP_METRIC_COUNT);
    emheap_snapshot_stack_of(snapshot, stack)->metrics[cell.key % EMHEAP_METRIC_COUNT] +=
        cell.change;
  }
  // Perfetto takes each callstack to be different. Merging again only moves the new changes.
  emheap_snapshot_merge_by_function(snapshot);
  return microseconds;
}

void emheap_export_perfetto(emheap_writer *writer, emheap_snapshot *snapshot) {
  EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_first_packet(writer));
  emheap_snapshot_clear(snapshot);
  emheap_snapshot_find_used(snapshot);
  emheap_cursor cursor =
      emheap_cursor_over(snapshot->history, EMHEAP_FIRST_RECORD, snapshot->history->size);
  uint32_t index = 0;
  for (emheap_record record;
       !writer->failed && emheap_next_record(&cursor, &record) == EMHEAP_WHOLE;) {
    if (emheap_is_snapshot(record.kind)) {
      // Dumps with one time would be added together.
      uint64_t time = START_NANOSECONDS + 1000 * add_changes(snapshot, record) + index;
      EMHEAP_PUT_FIELD(writer, TRACE_PACKET, put_packet(writer, snapshot, index, time));
      index++;
    }
  }
}

// pprof's profile.proto, not gzipped. Each frame is a location with one line, and a function of its
// own, because a function there has one file. Inlined frames are locations too: speedscope would
// keep only the outermost line of a location. There is no `system_name`, with which pprof would
// merge the instantiations of a template.
//
// Threads are labels. A custom heap has sample types of its own, so it adds nothing to malloc's.
#include "export/formats.h"
#include "export/protobuf.h"

enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};

// The strings are these, then the used functions' names in order, then the rest as they come.
enum { STRING_EMPTY, STRING_BYTES, STRING_COUNT, STRING_THREAD, STRING_WASM, FIXED_STRINGS };

enum { MAPPING_ID = 1 };
#define CAVEAT_ID (UINT64_C(1) << 32)

static const emheap_text_style PLAIN = {0};

static const struct {
  emheap_metric metric;
  const char *name;
} SAMPLE_TYPES[EMHEAP_METRIC_COUNT] = {
    {EMHEAP_TOTAL_BLOCKS, "alloc_objects"}, {EMHEAP_TOTAL_BYTES, "alloc_space"},
    {EMHEAP_LIVE_BLOCKS, "inuse_objects"},  {EMHEAP_LIVE_BYTES, "inuse_space"},
    {EMHEAP_PEAK_BYTES, "peak_space"},      {EMHEAP_TEMPORARY_BLOCKS, "temporary_objects"},
};

static void put_two_numbers(emheap_writer *writer, uint64_t first, uint64_t second) {
  emheap_put_number_field(writer, 1, first);
  emheap_put_number_field(writer, 2, second);
}

static uint32_t name_string(const emheap_frames *frames, uint32_t function) {
  return FIXED_STRINGS + emheap_id_set_rank(&frames->used_functions, function);
}

// Returns how many strings there now are.
static uint32_t put_names(emheap_writer *writer, const emheap_frames *frames) {
  static const char *const FIXED[FIXED_STRINGS] = {"", "bytes", "count", "thread", "wasm"};
  uint32_t count = 0;
  for (; count < FIXED_STRINGS; count++) {
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING, emheap_put(writer, FIXED[count]));
  }
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_functions, id)); count++) {
    emheap_function function = emheap_frames_function(frames, id);
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING,
                     function.role == EMHEAP_ROLE_SCRIPT
                         ? emheap_put_text(writer, frames, function.name, PLAIN)
                         : emheap_put_label(writer, frames, id, PLAIN));
  }
  return count;
}

static void put_type_name(emheap_writer *writer, const emheap_profile *profile, uint32_t heap,
                          const char *name) {
  if (heap > 0) {
    emheap_put_heap_name(writer, profile, heap, PLAIN);
    emheap_put(writer, ".");
  }
  emheap_put(writer, name);
}

static void put_sample_types(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t heap,
                             uint32_t *strings) {
  for (int i = 0; i < EMHEAP_METRIC_COUNT; i++, ++*strings) {
    uint32_t unit = emheap_metric_is_bytes(SAMPLE_TYPES[i].metric) ? STRING_BYTES : STRING_COUNT;
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING,
                     put_type_name(writer, snapshot->profile, heap, SAMPLE_TYPES[i].name));
    EMHEAP_PUT_FIELD(writer, PROFILE_SAMPLE_TYPE, put_two_numbers(writer, *strings, unit));
    if (heap == snapshot->heap && SAMPLE_TYPES[i].metric == snapshot->metric) {
      emheap_put_number_field(writer, PROFILE_DEFAULT_SAMPLE_TYPE, *strings);
    }
  }
}

// Its flags say that the names and lines are already there, so pprof looks for no binary.
static void put_mapping(emheap_writer *writer) {
  enum { ID = 1, FILENAME = 5, HAS_FUNCTIONS = 7, HAS_INLINE_FRAMES = 10 };
  emheap_put_number_field(writer, ID, MAPPING_ID);
  emheap_put_number_field(writer, FILENAME, STRING_WASM);
  for (uint32_t flag = HAS_FUNCTIONS; flag <= HAS_INLINE_FRAMES; flag++) {
    emheap_put_number_field(writer, flag, 1);
  }
}

static void put_function(emheap_writer *writer, uint64_t id, uint32_t name, uint32_t file) {
  enum { FILENAME = 4 };
  put_two_numbers(writer, id, name);
  emheap_put_number_field(writer, FILENAME, file);
}

static void put_location(emheap_writer *writer, uint64_t id, uint32_t line) {
  enum { LINE = 4 };
  put_two_numbers(writer, id, MAPPING_ID);
  EMHEAP_PUT_FIELD(writer, LINE, put_two_numbers(writer, id, line));
}

static void put_frame(emheap_writer *writer, uint64_t id, uint32_t name, uint32_t file,
                      uint32_t line) {
  EMHEAP_PUT_FIELD(writer, PROFILE_FUNCTION, put_function(writer, id, name, file));
  EMHEAP_PUT_FIELD(writer, PROFILE_LOCATION, put_location(writer, id, line));
}

static void put_frames(emheap_writer *writer, const emheap_frames *frames, uint32_t *strings) {
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_frames, id));) {
    emheap_frame frame = emheap_frames_frame(frames, id);
    emheap_text file =
        frame.file.size > 0 ? frame.file : emheap_frames_function(frames, frame.function).file;
    if (file.size > 0) {
      EMHEAP_PUT_FIELD(writer, PROFILE_STRING, emheap_put_text(writer, frames, file, PLAIN));
    }
    put_frame(writer, id, name_string(frames, frame.function),
              file.size > 0 ? (*strings)++ : STRING_EMPTY, frame.line);
  }
}

static void put_location_ids(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t node,
                             uint32_t *thread) {
  emheap_stack_walk walk = emheap_stack_walk_from(snapshot->profile, node);
  for (emheap_shown_frame step; emheap_stack_walk_next(&walk, &step);) {
    if (step.role == EMHEAP_ROLE_THREAD) {
      *thread = name_string(&snapshot->profile->frames, step.function);
    } else {
      emheap_put_varint(writer, step.frame);
    }
  }
  if (emheap_has_caveat(snapshot)) {
    emheap_put_varint(writer, CAVEAT_ID);
  }
}

static void put_values(emheap_writer *writer, const emheap_snapshot *snapshot,
                       const emheap_snapshot_stack *stack) {
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    for (int i = 0; i < EMHEAP_METRIC_COUNT; i++) {
      emheap_put_varint(writer, heap == stack->heap ? stack->metrics[SAMPLE_TYPES[i].metric] : 0);
    }
  }
}

static void put_sample(emheap_writer *writer, const emheap_snapshot *snapshot,
                       const emheap_snapshot_stack *stack) {
  enum { LOCATION_IDS = 1, VALUES = 2, LABEL = 3 };
  uint32_t thread = 0;
  EMHEAP_PUT_FIELD(writer, LOCATION_IDS, put_location_ids(writer, snapshot, stack->node, &thread));
  EMHEAP_PUT_FIELD(writer, VALUES, put_values(writer, snapshot, stack));
  if (thread) {
    EMHEAP_PUT_FIELD(writer, LABEL, put_two_numbers(writer, STRING_THREAD, thread));
  }
}

void emheap_export_pprof(emheap_writer *writer, emheap_snapshot *snapshot) {
  const emheap_frames *frames = &snapshot->profile->frames;
  emheap_snapshot_find_used(snapshot);
  uint32_t strings = put_names(writer, frames);
  EMHEAP_PUT_FIELD(writer, PROFILE_MAPPING, put_mapping(writer));
  put_frames(writer, frames, &strings);
  if (emheap_has_caveat(snapshot)) {
    EMHEAP_PUT_FIELD(writer, PROFILE_STRING, emheap_put_caveat(writer, snapshot));
    emheap_put_number_field(writer, PROFILE_COMMENT, strings);
    put_frame(writer, CAVEAT_ID, strings++, STRING_EMPTY, 0);
  }
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    put_sample_types(writer, snapshot, heap, &strings);
    uint32_t count = emheap_snapshot_rank(snapshot, heap, EMHEAP_ANY_METRIC);
    for (uint32_t i = 0; i < count && !writer->failed; i++) {
      EMHEAP_PUT_FIELD(writer, PROFILE_SAMPLE,
                       put_sample(writer, snapshot, emheap_snapshot_ranked(snapshot, i)));
    }
  }
}

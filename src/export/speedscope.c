// speedscope's JSON: one "sampled" profile for each heap and metric, stacks root first and largest
// first. Two frames with one name would make two stacks in its tables, so each function is written
// once.
#include "export/formats.h"

static const emheap_text_style JSON = {.escape = emheap_escape_json};

static void note_lines(emheap_snapshot *snapshot, uint32_t heap, emheap_metric metric) {
  const emheap_frames *frames = &snapshot->profile->frames;
  for (uint32_t rank = emheap_snapshot_rank(snapshot, heap, metric); rank-- > 0;) {
    emheap_stack_walk walk =
        emheap_stack_walk_from(snapshot->profile, emheap_snapshot_ranked(snapshot, rank)->node);
    for (emheap_shown_frame step; emheap_stack_walk_next(&walk, &step);) {
      uint32_t *chosen = emheap_frames_representative(frames, step.function);
      if (step.line > 0 && chosen) {
        *chosen = step.frame;
      }
    }
  }
}

// A function has room for one line only, so it gets that of its call in the largest stack.
static void choose_lines(emheap_snapshot *snapshot) {
  for (uint32_t heap = snapshot->heap_count; heap-- > 0;) {
    note_lines(snapshot, heap, EMHEAP_TOTAL_BLOCKS);
    note_lines(snapshot, heap, EMHEAP_LIVE_BYTES);
  }
}

static void put_frame(emheap_writer *writer, const emheap_frames *frames, uint32_t function) {
  emheap_function info = emheap_frames_function(frames, function);
  const uint32_t *frame = emheap_frames_representative(frames, function);
  if (frame && *frame) {
    emheap_frame chosen = emheap_frames_frame(frames, *frame);
    info.file = chosen.file;
    info.line = chosen.line;
  }
  emheap_put(writer, "{\"name\":\"");
  emheap_put_label(writer, frames, function, JSON);
  if (info.file.size > 0) {
    emheap_put(writer, "\",\"file\":\"");
    emheap_put_text(writer, frames, info.file, JSON);
  }
  emheap_put(writer, "\"");
  if (info.line > 0) {
    emheap_put(writer, ",\"line\":");
    emheap_put_number(writer, info.line);
  }
  emheap_put(writer, info.role == EMHEAP_ROLE_THREAD ? ",\"" EMHEAP_THREAD_KEY "\":true}" : "}");
}

// The caveat, if there is one, is frame 0.
static void put_frames(emheap_writer *writer, const emheap_snapshot *snapshot) {
  const emheap_frames *frames = &snapshot->profile->frames;
  const char *separator = "\n";
  if (emheap_has_caveat(snapshot)) {
    emheap_put(writer, "\n{\"name\":\"");
    emheap_put_caveat(writer, snapshot);
    emheap_put(writer, "\"}");
    separator = ",\n";
  }
  for (uint32_t id = 0; (id = emheap_id_set_next(&frames->used_functions, id)); separator = ",\n") {
    emheap_put(writer, separator);
    put_frame(writer, frames, id);
  }
}

typedef struct {
  emheap_writer *writer;
  const emheap_id_set *functions;
  uint32_t first_index;
  const char *separator;
} sample_state;

static void emheap_put_frame_index(void *context, emheap_shown_frame step) {
  sample_state *state = context;
  emheap_put(state->writer, state->separator);
  emheap_put_number(state->writer,
                    state->first_index + emheap_id_set_rank(state->functions, step.function));
  state->separator = ",";
}

static void put_sample(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t node) {
  bool caveat = emheap_has_caveat(snapshot);
  sample_state state = {.writer = writer,
                        .functions = &snapshot->profile->frames.used_functions,
                        .first_index = caveat,
                        .separator = caveat ? "," : ""};
  emheap_put(writer, caveat ? "[0" : "[");
  emheap_stack_visit_from_root(snapshot->profile, node, emheap_put_frame_index, &state);
  emheap_put(writer, "]");
}

static void put_profile(emheap_writer *writer, emheap_snapshot *snapshot, uint32_t heap,
                        emheap_metric metric) {
  uint32_t count = emheap_snapshot_rank(snapshot, heap, metric);
  bool first = heap == 0 && metric == EMHEAP_LIVE_BYTES;
  emheap_put(writer, first ? "\n" : ",\n");
  emheap_put(writer, "{\"type\":\"sampled\",\"name\":\"");
  if (heap > 0) {
    emheap_put_heap_name(writer, snapshot->profile, heap, JSON);
    emheap_put(writer, EMHEAP_HEAP_METRIC_SEPARATOR);
  }
  emheap_put(writer, first ? "Native Memory Allocations" : emheap_metric_name(metric));
  emheap_put(writer, "\",\"unit\":\"");
  emheap_put(writer, emheap_metric_is_bytes(metric) ? "bytes" : "none");
  emheap_put(writer, "\",\"startValue\":0,\"endValue\":");
  emheap_put_number(writer, emheap_snapshot_total(snapshot, heap, metric));
  emheap_put(writer, ",\"samples\":[");
  for (uint32_t i = 0; i < count && !writer->failed; i++) {
    emheap_put(writer, i > 0 ? "," : "");
    put_sample(writer, snapshot, emheap_snapshot_ranked(snapshot, i)->node);
  }
  emheap_put(writer, "],\"weights\":[");
  for (uint32_t i = 0; i < count; i++) {
    emheap_put(writer, i > 0 ? "," : "");
    emheap_put_number(writer, emheap_snapshot_ranked(snapshot, i)->metrics[metric]);
  }
  emheap_put(writer, "]}");
}

void emheap_export_speedscope(emheap_writer *writer, emheap_snapshot *snapshot) {
  if (snapshot->profile->frames.has_lines) {
    choose_lines(snapshot);
  }
  emheap_snapshot_merge_by_function(snapshot);
  emheap_snapshot_find_used(snapshot);
  emheap_put(writer, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
                     "\"exporter\":\"emheap\",\"name\":\"Heap profile");
  if (emheap_has_caveat(snapshot)) {
    emheap_put(writer, " ");
    emheap_put_caveat(writer, snapshot);
  }
  emheap_put(writer, "\",\"activeProfileIndex\":");
  emheap_put_number(writer, snapshot->heap * EMHEAP_METRIC_COUNT + snapshot->metric);
  emheap_put(writer, ",");
  emheap_put_caveat_json(writer, snapshot);
  emheap_put(writer, ",\n\"shared\":{\"frames\":[");
  put_frames(writer, snapshot);
  emheap_put(writer, "]},\n\"profiles\":[");
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      put_profile(writer, snapshot, heap, (emheap_metric)metric);
    }
  }
  emheap_put(writer, "]}\n");
}

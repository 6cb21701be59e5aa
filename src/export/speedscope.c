// speedscope's JSON: one "sampled" profile for each metric, stacks root first and largest first.
// Two frames with one name would make two rows in its tables, so each function is written once.
#include "export/caveat.h"
#include "export/formats.h"
#include "export/text.h"
#include "profile/stack_walk.h"

static const emheap_text_style JSON = {.escape = emheap_escape_json};

static const struct {
  const char *name;
  const char *unit;
} PROFILES[EMHEAP_METRIC_COUNT] = {
    [EMHEAP_LIVE_BYTES] = {"Native Memory Allocations", "bytes"},
    [EMHEAP_LIVE_BLOCKS] = {"live-blocks", "none"},
    [EMHEAP_TOTAL_BYTES] = {"total-bytes", "bytes"},
    [EMHEAP_TOTAL_BLOCKS] = {"total-blocks", "none"},
    [EMHEAP_PEAK_BYTES] = {"peak-bytes", "bytes"},
    [EMHEAP_TEMPORARY_BLOCKS] = {"temporary-blocks", "none"},
};

static void put_frame(emheap_writer *writer, const emheap_frames *frames, uint32_t function) {
  emheap_function record = emheap_frames_function(frames, function);
  emheap_put(writer, "{\"name\":\"");
  emheap_put_label(writer, frames, function, JSON);
  if (record.file.size > 0) {
    emheap_put(writer, "\",\"file\":\"");
    emheap_put_text(writer, frames, record.file, JSON);
  }
  emheap_put(writer, "\"");
  if (record.line > 0) {
    emheap_put(writer, ",\"line\":");
    emheap_put_number(writer, record.line);
  }
  emheap_put(writer, "}");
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

static void put_step(void *context, emheap_step step) {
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
  emheap_stack_visit_from_root(snapshot->profile, node, put_step, &state);
  emheap_put(writer, "]");
}

static void put_profile(emheap_writer *writer, emheap_snapshot *snapshot, emheap_metric metric) {
  uint32_t count = emheap_snapshot_rank(snapshot, metric);
  emheap_put(writer, "{\"type\":\"sampled\",\"name\":\"");
  emheap_put(writer, PROFILES[metric].name);
  emheap_put(writer, "\",\"unit\":\"");
  emheap_put(writer, PROFILES[metric].unit);
  emheap_put(writer, "\",\"startValue\":0,\"endValue\":");
  emheap_put_number(writer, snapshot->heap.metrics[metric]);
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
  emheap_snapshot_merge_by_function(snapshot);
  emheap_snapshot_mark_used(snapshot);
  emheap_put(writer, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
                     "\"exporter\":\"emheap\",\"name\":\"Heap profile");
  if (emheap_has_caveat(snapshot)) {
    emheap_put(writer, " ");
    emheap_put_caveat(writer, snapshot);
  }
  emheap_put(writer, "\",\"activeProfileIndex\":0,");
  emheap_put_caveat_json(writer, snapshot);
  emheap_put(writer, ",\n\"shared\":{\"frames\":[");
  put_frames(writer, snapshot);
  emheap_put(writer, "]},\n\"profiles\":[");
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    emheap_put(writer, metric > 0 ? ",\n" : "\n");
    put_profile(writer, snapshot, (emheap_metric)metric);
  }
  emheap_put(writer, "]}\n");
}

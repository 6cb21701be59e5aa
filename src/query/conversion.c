// Hands a snapshot of a recording to the same exporters that run in an app.
#include <stdlib.h>

#include "export/formats.h"
#include "query/query.h"
#include "recording/counters.h"

// With a base, it holds what has grown since, because no reader takes a negative figure.
static void load_stack_table(const emheap_request *request) {
  emheap_profile *profile = &request->recording->model.profile;
  emheap_metrics *figures = emheap_figures_at(request->recording, request->view.snapshot);
  emheap_metrics *before = emheap_figures_at(
      request->recording,
      request->base.selection.recording == request->recording ? request->base.snapshot : 0);
  bool *selected = emheap_selected_stacks(&request->view.selection);
  for (uint32_t row = 1; row <= profile->stacks.stack_count; row++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      uint64_t now = figures[row].metrics[metric];
      uint64_t earlier = before[row].metrics[metric];
      emheap_stack_stats_at(&profile->stacks, row)->counts.metrics[metric] =
          selected[row] && now > earlier ? now - earlier : 0;
    }
  }
  free(figures);
  free(before);
  free(selected);
  emheap_stats stats =
      emheap_get_counters(&emheap_snapshot_at(request->recording, request->view.snapshot)->moment);
  profile->untracked_blocks = stats.untracked_blocks;
  profile->untracked_bytes = stats.untracked_bytes;
}

const char *emheap_answer_export(const emheap_request *request) {
  static char message[512];
  emheap_buffer path = {0};
  emheap_json_string(emheap_json_member(request->json, "path"), &path);
  emheap_append_byte(&path, 0);
  const emheap_format *format = emheap_format_of_path((const char *)path.bytes);
  emheap_buffer_free(&path);
  if (!format) {
    emheap_writer text = {.buffer = message, .capacity = sizeof message - 1};
    emheap_put(&text, "its extension names no known format. The formats are ");
    emheap_put_format_list(&text);
    return message;
  }
  if (format->need == EMHEAP_NEEDS_HISTORY &&
      emheap_json_is_true(emheap_json_member(request->json, "narrowed"))) {
    return "that format holds every snapshot and stack, so it takes no --at, --metric or filter";
  }
  if (request->view.snapshot == 0) {
    return "there is nothing to export at the start. Name a snapshot";
  }
  emheap_source graph = emheap_graph_at(request->recording, request->view.snapshot);
  if (format->need == EMHEAP_NEEDS_GRAPH && graph.size == 0) {
    return EMHEAP_NO_GRAPH;
  }
  load_stack_table(request);
  emheap_snapshot snapshot = emheap_snapshot_take(&request->recording->model.profile);
  snapshot.heap =
      request->view.selection.heap < snapshot.heap_count ? request->view.selection.heap : 0;
  snapshot.metric = request->metric;
  snapshot.history = &request->recording->source;
  snapshot.graph = &graph;
  format->export(request->answer, &snapshot);
  return NULL;
}

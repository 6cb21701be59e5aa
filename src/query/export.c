// The question "export", which hands a snapshot of a recording to the same exporters that run in an
// app.
#include <stdlib.h>

#include "export/formats.h"
#include "query/handlers.h"
#include "recording/counters.h"

// Exporters read the profile's stack table, so this fills that with the view's metrics. With a base
// it keeps only what has grown since, because no viewer takes a negative value.
static void load_stack_table(const emheap_request *request) {
  emheap_profile *profile = &request->recording->model.profile;
  emheap_metrics *after = emheap_metrics_at(request->recording, request->view.snapshot);
  emheap_metrics *before = emheap_metrics_at(
      request->recording,
      request->base.filter.recording == request->recording ? request->base.snapshot : 0);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  for (uint32_t stack = 1; stack <= profile->stacks.stack_count; stack++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      uint64_t now = after[stack].metrics[metric];
      uint64_t earlier = before[stack].metrics[metric];
      emheap_stack_stats_at(&profile->stacks, stack)->counts.metrics[metric] =
          selected[stack] && now > earlier ? now - earlier : 0;
    }
  }
  free(after);
  free(before);
  free(selected);
  emheap_stats stats = emheap_stats_at(request->recording, request->view.snapshot);
  profile->untracked_blocks = stats.untracked_blocks;
  profile->untracked_bytes = stats.untracked_bytes;
}

// The answer is not JSON, but a file of the format that the extension of the request's "path"
// names. "narrowed" says that the user asked for a snapshot, a metric or a filter.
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
  if (format->need == EMHEAP_NEEDS_HISTORY && emheap_request_flag(request, "narrowed")) {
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
  snapshot.heap = request->view.filter.heap < snapshot.heap_count ? request->view.filter.heap : 0;
  snapshot.metric = request->metric;
  snapshot.history = &request->recording->source;
  snapshot.graph = &graph;
  format->export(request->answer->writer, &snapshot);
  return NULL;
}

// The questions that hand a recording's stacks to the same exporters that run in an app. The answer
// is not JSON, but a file of the format that the extension of the request's "path" names.
#include <math.h>
#include <stdlib.h>

#include "export/formats.h"
#include "model/loaded_profile.h"
#include "query/selection.h"
#include "recording/counters.h"

static const emheap_format *format_of(const emheap_request *request) {
  emheap_buffer path = {0};
  emheap_json_string(emheap_json_member(request->json, "path"), &path);
  emheap_append_byte(&path, 0);
  const emheap_format *format = emheap_format_of_path((const char *)path.bytes);
  emheap_buffer_free(&path);
  return format;
}

static void load_untracked(emheap_profile *profile, const emheap_request *request) {
  emheap_stats stats = emheap_stats_at(request->recording, request->view.snapshot);
  profile->untracked_blocks = stats.untracked_blocks;
  profile->untracked_bytes = stats.untracked_bytes;
}

// Exporters read the profile's stack table, so this fills that with the view's metrics.
static void load_stack_table(const emheap_request *request) {
  emheap_profile *profile = &request->recording->model.profile;
  emheap_metrics *by_stack = emheap_metrics_at(request->recording, request->view.snapshot);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  for (uint32_t stack = 1; stack <= profile->stacks.stack_count; stack++) {
    emheap_stack_stats_at(&profile->stacks, stack)->counts =
        selected[stack] ? by_stack[stack] : (emheap_metrics){0};
  }
  free(by_stack);
  free(selected);
  load_untracked(profile, request);
}

// The view. "narrowed" says that the user asked for a snapshot, a metric or a filter.
const char *emheap_answer_export(const emheap_request *request) {
  static char message[512];
  const emheap_format *format = format_of(request);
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
  snapshot.origin = emheap_origin_at(request->recording, request->view.snapshot);
  snapshot.history = &request->recording->source;
  snapshot.graph = &graph;
  format->export(request->answer->writer, &snapshot);
  return NULL;
}

// The view's whole file, as a recording with the names that have been resolved.
const char *emheap_answer_bytes(const emheap_request *request) {
  const emheap_buffer *bytes = &request->recording->bytes;
  emheap_put_bytes(request->answer->writer, bytes->bytes, bytes->size);
  return NULL;
}

// Adds a stack to `copy`, with its width by `measure` in each metric. `frames` is scratch space.
static void copy_stack(emheap_loaded_profile *copy, const emheap_ranked_stack *own,
                       emheap_measure measure, emheap_buffer *frames) {
  const emheap_profile *source = &own->recording->model.profile;
  frames->size = 0;
  for (uint32_t at = emheap_node_of(own->recording, own->stack); at;
       at = emheap_node_at(own->recording, at)->parent) {
    uint32_t frame =
        emheap_loaded_copy_frame(copy, &source->frames, emheap_node_at(own->recording, at)->frame);
    emheap_append(frames, &frame, sizeof frame);
  }
  uint32_t node = 0;
  for (uint32_t i = EMHEAP_COUNT(uint32_t, *frames); i-- > 0;) {
    node = emheap_loaded_child(copy, node, EMHEAP_ITEMS(uint32_t, *frames)[i]);
  }
  uint32_t heap = copy->profile.heap_count - 1;
  uint32_t stack = emheap_loaded_add_stack(copy, node, heap);
  int fraction_bits = heap == 0 && copy->profile.sample_interval ? EMHEAP_FRACTION_BITS : 0;
  for (int metric = 0; stack && metric < EMHEAP_METRIC_COUNT; metric++) {
    double width = emheap_width_of(emheap_amounts_of(own, (emheap_metric)metric), measure);
    emheap_stack_stats_at(&copy->profile.stacks, stack)->counts.metrics[metric] =
        (uint64_t)round(ldexp(width, fraction_bits));
  }
}

// The stacks under the zoomed path of selection.h, each as wide as the flame graph draws it. They
// may come from two recordings, so they are copied to a profile of their own. "heap" names their
// heap, unless that is malloc's.
const char *emheap_answer_export_selection(const emheap_request *request) {
  const emheap_format *format = format_of(request);
  if (!format || format->need != EMHEAP_NEEDS_NOTHING) {
    return "that format cannot hold a selection";
  }
  emheap_loaded_profile copy;
  emheap_loaded_init(&copy);
  copy.profile.sample_interval = request->recording->model.profile.sample_interval;
  load_untracked(&copy.profile, request);
  emheap_buffer scratch = {0};
  emheap_json heap = emheap_json_member(request->json, "heap");
  if (emheap_json_is_string(heap)) {
    emheap_loaded_add_heap(&copy, emheap_json_string(heap, &scratch));
  }
  emheap_selection selection = emheap_read_selection(request);
  for (uint32_t i = 1; i <= selection.count; i++) {
    if (emheap_is_under_zoom(&selection, i)) {
      copy_stack(&copy, &selection.stacks[i], selection.measure, &scratch);
    }
  }
  emheap_selection_free(&selection);
  emheap_buffer_free(&scratch);
  if (!copy.error) {
    emheap_snapshot snapshot = emheap_snapshot_take(&copy.profile);
    snapshot.heap = snapshot.heap_count - 1;
    snapshot.metric = request->metric;
    format->export(request->answer->writer, &snapshot);
  }
  return copy.error;
}

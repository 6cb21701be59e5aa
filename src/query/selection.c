#include "query/selection.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/diff.h"

uint32_t emheap_key_limit(const emheap_request *request) {
  return emheap_request_index(request, "keyCount", EMHEAP_MAX_NODES, 0) + 1;
}

emheap_keyed_view emheap_read_keys(const emheap_request *request, const char *member,
                                   emheap_view view) {
  uint32_t frames = view.filter.recording->model.profile.frames.added_count;
  emheap_keyed_view keyed = {view, emheap_new_array(frames, sizeof(uint32_t))};
  uint32_t limit = emheap_key_limit(request);
  emheap_json key =
      emheap_json_first(emheap_json_member(emheap_json_member(request->json, member), "keys"));
  for (uint32_t frame = 0; frame <= frames; frame++, key = emheap_json_next(key)) {
    keyed.keys[frame] = emheap_json_index(key, limit, 0);
  }
  return keyed;
}

// By stack. At one moment nothing is negative, so this saves the time of grouping the stacks.
static emheap_ranking stacks_at(const emheap_view *view) {
  const emheap_recording *recording = view->filter.recording;
  uint32_t count = emheap_stack_count(recording);
  emheap_ranked_stack *items = emheap_new_array(count, sizeof *items);
  bool *selected = emheap_selected_stacks(&view->filter);
  emheap_metrics *by_stack = NULL; // Replaying the recording is slow, and may not be needed.
  for (uint32_t stack = 1; stack <= count; stack++) {
    if (!selected[stack]) {
      continue;
    }
    by_stack = by_stack ? by_stack : emheap_metrics_at(recording, view->snapshot);
    items[stack].recording = recording;
    items[stack].stack = stack;
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      items[stack].metrics[metric] =
          emheap_amount(recording, stack, by_stack[stack].metrics[metric]);
    }
  }
  free(selected);
  free(by_stack);
  return (emheap_ranking){.items = items, .count = count};
}

static void add_paths(emheap_selection *selection, emheap_keyed_view keyed) {
  emheap_paths_add(&selection->paths, &keyed, selection->stacks, selection->count,
                   selection->path_of);
  free(keyed.keys);
}

static uint32_t zoomed_path(const emheap_request *request, const emheap_paths *paths) {
  uint32_t path = 0;
  EMHEAP_EACH(key, emheap_json_member(request->json, "zoom")) {
    path = emheap_paths_find(paths, path, emheap_json_index(key, UINT32_MAX, 0));
    if (!path) {
      break;
    }
  }
  return path;
}

emheap_selection emheap_read_selection(const emheap_request *request) {
  const emheap_view *base = &request->base;
  const emheap_view *view = &request->view;
  emheap_ranking stacks =
      base->snapshot > 0
          ? emheap_diff_groups(base, view, emheap_grouping_between(base, view), request->metric)
          : stacks_at(view);
  emheap_selection selection = {
      .stacks = stacks.items,
      .path_of = emheap_new_array(stacks.count, sizeof(uint32_t)),
      .count = stacks.count,
      .paths = {.from_leaf = emheap_request_flag(request, "fromLeaf"),
                .without_repeats = emheap_request_flag(request, "withoutRepeats")},
      .measure = (emheap_measure)emheap_request_index(request, "measure", EMHEAP_MEASURES,
                                                      EMHEAP_MEASURE_GREW)};
  add_paths(&selection, emheap_read_keys(request, "view", *view));
  if (base->filter.recording != request->recording) {
    add_paths(&selection, emheap_read_keys(request, "base", *base));
  }
  selection.path_count = EMHEAP_COUNT(emheap_path, selection.paths.list);
  selection.zoomed = zoomed_path(request, &selection.paths);
  return selection;
}

void emheap_selection_free(emheap_selection *selection) {
  free(selection->stacks);
  free(selection->path_of);
  emheap_paths_free(&selection->paths);
}

bool emheap_is_under_zoom(const emheap_selection *selection, uint32_t index) {
  uint32_t path = selection->path_of[index];
  while (path > selection->zoomed) {
    path = EMHEAP_ITEMS(emheap_path, selection->paths.list)[path].parent;
  }
  return selection->stacks[index].recording && path == selection->zoomed;
}

emheap_amounts emheap_amounts_of(const emheap_ranked_stack *stack, emheap_metric metric) {
  bool in_bytes = emheap_metric_is_bytes(metric);
  double net = stack->metrics[metric];
  double total = stack->metrics[in_bytes ? EMHEAP_TOTAL_BYTES : EMHEAP_TOTAL_BLOCKS];
  double live = stack->metrics[in_bytes ? EMHEAP_LIVE_BYTES : EMHEAP_LIVE_BLOCKS];
  return (emheap_amounts){.net = net,
                          .grew = fmax(net, 0),
                          .shrank = fmax(-net, 0),
                          .allocated = total,
                          .freed = total - live};
}

double emheap_width_of(emheap_amounts amounts, emheap_measure measure) {
  const double widths[EMHEAP_MEASURES] = {[EMHEAP_MEASURE_GREW] = amounts.grew,
                                          [EMHEAP_MEASURE_SHRANK] = amounts.shrank,
                                          [EMHEAP_MEASURE_ALLOCATED] = amounts.allocated,
                                          [EMHEAP_MEASURE_FREED] = amounts.freed};
  return fmax(widths[measure], 0);
}

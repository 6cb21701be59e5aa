// The questions behind the report's charts. In their requests each view has "keys", a key for each
// frame id (see analyze/paths.h), and "keyCount" says how many keys there are.
#include <math.h>
#include <stdlib.h>

#include "analyze/paths.h"
#include "query/handlers.h"

enum { MAX_FLAME_DEPTH = 300 };

// js/report/theme.css has a colour for each.
enum { MAX_SITES = 7 };

// Every key is below this.
static uint32_t key_limit(const emheap_request *request) {
  return emheap_request_index(request, "keyCount", EMHEAP_MAX_NODES, 0) + 1;
}

// Reads the keys of the request's "view" or "base". The caller frees them.
static emheap_keyed_view keyed_view(const emheap_request *request, const char *member,
                                    emheap_view view) {
  uint32_t frames = view.filter.recording->model.profile.frames.added_count;
  emheap_keyed_view keyed = {view, emheap_new_array(frames, sizeof(uint32_t))};
  uint32_t limit = key_limit(request);
  emheap_json key =
      emheap_json_first(emheap_json_member(emheap_json_member(request->json, member), "keys"));
  for (uint32_t frame = 0; frame <= frames; frame++, key = emheap_json_next(key)) {
    keyed.keys[frame] = emheap_json_index(key, limit, 0);
  }
  return keyed;
}

static void add_view(emheap_paths *paths, emheap_keyed_view keyed, double sign) {
  emheap_paths_add(paths, &keyed, sign);
  free(keyed.keys);
}

// The view's stacks, less the base's. The request may have "fromLeaf" and "withoutRepeats".
static emheap_paths paths_of(const emheap_request *request) {
  emheap_paths paths = {.metric = request->metric,
                        .from_leaf = emheap_request_flag(request, "fromLeaf"),
                        .without_repeats = emheap_request_flag(request, "withoutRepeats")};
  if (request->base.snapshot > 0) {
    add_view(&paths, keyed_view(request, "base", request->base), -1);
  }
  add_view(&paths, keyed_view(request, "view", request->view), 1);
  return paths;
}

// The width that the stacks which end at a path give it.
static double self_width(const emheap_path *path, emheap_measure measure) {
  const double widths[EMHEAP_MEASURES] = {[EMHEAP_MEASURE_GREW] = path->self.net,
                                          [EMHEAP_MEASURE_SHRANK] = -path->self.net,
                                          [EMHEAP_MEASURE_ALLOCATED] = path->self.allocated,
                                          [EMHEAP_MEASURE_FREED] = path->self.freed};
  return fmax(widths[measure], 0);
}

// A path in the flame graph. The width and the amounts include those of its children.
typedef struct {
  double width;
  emheap_amounts amounts;
  uint32_t row; // its index in the answer, plus 1; 0 if the box is left out
  uint32_t depth;
} flame_box;

// By path. The caller frees the array.
static flame_box *measure_boxes(const emheap_path *paths, uint32_t count, emheap_measure measure) {
  flame_box *boxes = emheap_new_array(count, sizeof *boxes);
  for (uint32_t i = count; i-- > 0;) {
    boxes[i].width += self_width(&paths[i], measure);
    emheap_add_amounts(&boxes[i].amounts, paths[i].self);
    if (i > 0) {
      boxes[paths[i].parent].width += boxes[i].width;
      emheap_add_amounts(&boxes[paths[i].parent].amounts, boxes[i].amounts);
    }
  }
  return boxes;
}

// The path whose keys the request's "zoom" lists, or the empty path if there is no such path.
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

// A table of the boxes that are wide enough to see, by the request's "measure". The first is the
// root, which is the zoomed path.
const char *emheap_answer_flame(const emheap_request *request) {
  emheap_measure measure = (emheap_measure)emheap_request_index(request, "measure", EMHEAP_MEASURES,
                                                                EMHEAP_MEASURE_GREW);
  emheap_paths paths = paths_of(request);
  const emheap_path *all = EMHEAP_ITEMS(emheap_path, paths.list);
  uint32_t count = EMHEAP_COUNT(emheap_path, paths.list);
  flame_box *boxes = measure_boxes(all, count, measure);
  uint32_t root = zoomed_path(request, &paths);
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t i = root, shown = 0; i < count; i++) {
    const flame_box *parent = &boxes[all[i].parent];
    flame_box *box = &boxes[i];
    if (i == root || (parent->row && parent->depth < MAX_FLAME_DEPTH && box->width > 0 &&
                      box->width * EMHEAP_FLAME_RESOLUTION >= boxes[root].width)) {
      box->depth = i == root ? 0 : parent->depth + 1;
      EMHEAP_PUT_ROW(request->answer, emheap_flame_row, .parent = parent->row - 1.0,
                     .key = all[i].key, .width = box->width, .self = self_width(&all[i], measure),
                     .net = box->amounts.net, .allocated = box->amounts.allocated,
                     .freed = box->amounts.freed);
      box->row = ++shown;
    }
  }
  emheap_json_end_array(request->answer);
  free(boxes);
  emheap_paths_free(&paths);
  return NULL;
}

typedef struct {
  double self;
  emheap_amounts amounts;
  uint32_t last_path; // that was added, so that a key which recurs in a path counts once
} key_total;

// Adds a path's own amounts to each key along it, and to key 0, which is the empty path's.
static void add_to_keys(key_total *totals, const emheap_path *paths, uint32_t path) {
  for (uint32_t at = path;; at = paths[at].parent) {
    key_total *total = &totals[paths[at].key];
    if (total->last_path != path) {
      total->last_path = path;
      emheap_add_amounts(&total->amounts, paths[path].self);
    }
    if (at == 0) {
      return;
    }
  }
}

// A table with a row for each key that has any amount. The first row is key 0: all stacks.
const char *emheap_answer_totals(const emheap_request *request) {
  emheap_paths paths = paths_of(request);
  const emheap_path *all = EMHEAP_ITEMS(emheap_path, paths.list);
  uint32_t limit = key_limit(request);
  key_total *totals = emheap_new_array(limit, sizeof *totals);
  for (uint32_t path = 1; path < EMHEAP_COUNT(emheap_path, paths.list); path++) {
    emheap_amounts self = all[path].self;
    totals[all[path].key].self += self.net;
    if (self.net != 0 || self.allocated != 0 || self.freed != 0) {
      add_to_keys(totals, all, path);
    }
  }
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t key = 0; key < limit; key++) {
    const key_total *total = &totals[key];
    if (key == 0 || total->last_path) {
      EMHEAP_PUT_ROW(request->answer, emheap_key_row, .key = key, .self = total->self,
                     .net = total->amounts.net, .allocated = total->amounts.allocated,
                     .freed = total->amounts.freed);
    }
  }
  emheap_json_end_array(request->answer);
  free(totals);
  emheap_paths_free(&paths);
  return NULL;
}

// Applies one snapshot's changes to the live bytes of some series, and to the most that each has
// held. `series_of` is by stack. Series 0 takes the stacks that are not selected.
static void advance(const emheap_recording *recording, uint32_t snapshot, const uint32_t *series_of,
                    double *live, double *highest) {
  for (emheap_changes changes = emheap_changes_in(recording, snapshot);
       emheap_next_change(&changes);) {
    if (changes.metric == EMHEAP_LIVE_BYTES) {
      uint32_t series = series_of[changes.stack];
      live[series] += emheap_amount(recording, changes.stack, changes.cell.change);
      highest[series] = fmax(highest[series], live[series]);
    }
  }
}

// Fills `largest` with the keys of the sites that have held the most at any time, largest first.
// Returns how many there are. `site_of` is by stack.
static uint32_t find_largest_sites(const emheap_request *request, const uint32_t *site_of,
                                   uint32_t largest[MAX_SITES]) {
  uint32_t limit = key_limit(request);
  double *live = emheap_new_array(limit, sizeof *live);
  double *highest = emheap_new_array(limit, sizeof *highest);
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(request->recording); snapshot++) {
    advance(request->recording, snapshot, site_of, live, highest);
  }
  highest[0] = 0;
  uint32_t count = 0;
  while (count < MAX_SITES) {
    uint32_t best = 0;
    for (uint32_t key = 1; key < limit; key++) {
      best = highest[key] > highest[best] ? key : best;
    }
    if (best == 0) {
      break;
    }
    highest[best] = 0;
    largest[count++] = best;
  }
  free(live);
  free(highest);
  return count;
}

// The timeline's layers. "sites" has the keys of the largest allocation sites. "liveBytes" has a
// row for each snapshot, with a cell for each of those sites and then one for all the others.
const char *emheap_answer_sites(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_json_writer *answer = request->answer;
  emheap_keyed_view keyed = keyed_view(request, "view", request->view);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  uint32_t *site_of = emheap_new_array(emheap_stack_count(recording), sizeof *site_of);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    site_of[stack] = selected[stack] ? emheap_site_key(&keyed, stack) : 0;
  }
  uint32_t largest[MAX_SITES];
  uint32_t count = find_largest_sites(request, site_of, largest);

  // Layers count from 1, and the one after the largest sites' is for the others.
  uint32_t *layer_of = emheap_new_array(emheap_stack_count(recording), sizeof *layer_of);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    uint32_t rank = 0;
    while (rank < count && largest[rank] != site_of[stack]) {
      rank++;
    }
    layer_of[stack] = selected[stack] ? rank + 1 : 0;
  }

  emheap_json_begin_object(answer, NULL);
  emheap_json_begin_array(answer, "sites");
  for (uint32_t i = 0; i < count; i++) {
    emheap_json_put_number(answer, NULL, largest[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_begin_array(answer, "liveBytes");
  double live[MAX_SITES + 2] = {0};
  double highest[MAX_SITES + 2] = {0};
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    advance(recording, snapshot, layer_of, live, highest);
    emheap_json_put_numbers(answer, NULL, live + 1, (count + 1) * sizeof *live);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
  free(keyed.keys);
  free(selected);
  free(site_of);
  free(layer_of);
  return NULL;
}

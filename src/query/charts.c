// The questions behind the report's charts. selection.h describes their requests.
#include <math.h>
#include <stdlib.h>

#include "query/selection.h"

enum { MAX_FLAME_DEPTH = 300 };

// js/report/theme.css has a colour for each.
enum { MAX_SITES = 7 };

// The sums of some stacks.
typedef struct {
  double width; // by the request's measure
  emheap_amounts amounts;
} sums;

static void add_sums(sums *total, const sums *more) {
  total->width += more->width;
  total->amounts.net += more->amounts.net;
  total->amounts.grew += more->amounts.grew;
  total->amounts.shrank += more->amounts.shrank;
  total->amounts.allocated += more->amounts.allocated;
  total->amounts.freed += more->amounts.freed;
}

// By path: the sums of the stacks that have exactly that path. The caller frees the array.
static sums *sums_by_path(const emheap_selection *selection, emheap_metric metric) {
  sums *by_path = emheap_new_array(selection->path_count, sizeof *by_path);
  for (uint32_t i = 1; i <= selection->count; i++) {
    if (selection->stacks[i].recording) {
      emheap_amounts amounts = emheap_amounts_of(&selection->stacks[i], metric);
      add_sums(&by_path[selection->path_of[i]],
               &(sums){emheap_width_of(amounts, selection->measure), amounts});
    }
  }
  return by_path;
}

// A path in the flame graph.
typedef struct {
  sums total;   // with its children
  uint32_t row; // its index in the answer, plus 1; 0 if the box is left out
  uint32_t depth;
} flame_box;

// A table of the boxes that are wide enough to see. The first is the root, which is the zoomed
// path.
const char *emheap_answer_flame(const emheap_request *request) {
  emheap_selection selection = emheap_read_selection(request);
  const emheap_path *paths = EMHEAP_ITEMS(emheap_path, selection.paths.list);
  sums *own = sums_by_path(&selection, request->metric);
  flame_box *boxes = emheap_new_array(selection.path_count, sizeof *boxes);
  for (uint32_t i = selection.path_count; i-- > 1;) {
    add_sums(&boxes[i].total, &own[i]);
    add_sums(&boxes[paths[i].parent].total, &boxes[i].total);
  }
  uint32_t root = selection.zoomed;
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t i = root, shown = 0; i < selection.path_count; i++) {
    const flame_box *parent = &boxes[paths[i].parent];
    const sums *total = &boxes[i].total;
    if (i == root || (parent->row && parent->depth < MAX_FLAME_DEPTH && total->width > 0 &&
                      total->width * EMHEAP_FLAME_RESOLUTION >= boxes[root].total.width)) {
      boxes[i].depth = i == root ? 0 : parent->depth + 1;
      EMHEAP_PUT_ROW(request->answer, emheap_flame_row, .parent = parent->row - 1.0,
                     .key = paths[i].key, .width = total->width, .self = own[i].width,
                     .net = total->amounts.net, .allocated = total->amounts.allocated,
                     .freed = total->amounts.freed);
      boxes[i].row = ++shown;
    }
  }
  emheap_json_end_array(request->answer);
  free(own);
  free(boxes);
  emheap_selection_free(&selection);
  return NULL;
}

typedef struct {
  double self;
  sums total;
  uint32_t last_path; // that was added, so that a key which recurs in a path counts once
} key_total;

// Adds a path's own sums to each key along it, and to key 0, which is the empty path's.
static void add_to_keys(key_total *totals, const emheap_path *paths, uint32_t path,
                        const sums *own) {
  for (uint32_t at = path;; at = paths[at].parent) {
    key_total *key = &totals[paths[at].key];
    if (key->last_path != path) {
      key->last_path = path;
      add_sums(&key->total, own);
    }
    if (at == 0) {
      return;
    }
  }
}

// A table with a row for each key that has any amount. The first row is key 0: all stacks.
const char *emheap_answer_totals(const emheap_request *request) {
  emheap_selection selection = emheap_read_selection(request);
  const emheap_path *paths = EMHEAP_ITEMS(emheap_path, selection.paths.list);
  sums *own = sums_by_path(&selection, request->metric);
  uint32_t limit = emheap_key_limit(request);
  key_total *totals = emheap_new_array(limit, sizeof *totals);
  for (uint32_t path = 1; path < selection.path_count; path++) {
    emheap_amounts self = own[path].amounts;
    totals[paths[path].key].self += self.net;
    if (self.grew != 0 || self.shrank != 0 || self.allocated != 0 || self.freed != 0) {
      add_to_keys(totals, paths, path, &own[path]);
    }
  }
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t key = 0; key < limit; key++) {
    emheap_amounts amounts = totals[key].total.amounts;
    if (key == 0 || totals[key].last_path) {
      EMHEAP_PUT_ROW(request->answer, emheap_key_row, .key = key, .self = totals[key].self,
                     .net = amounts.net, .grew = amounts.grew, .shrank = amounts.shrank,
                     .allocated = amounts.allocated, .freed = amounts.freed);
    }
  }
  emheap_json_end_array(request->answer);
  free(own);
  free(totals);
  emheap_selection_free(&selection);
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
  uint32_t limit = emheap_key_limit(request);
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
  emheap_keyed_view keyed = emheap_read_keys(request, "view", request->view);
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

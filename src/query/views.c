// The questions that the report's views ask. Each view in the request has "keys"; see
// analyze/paths.h.
#include <math.h>
#include <stdlib.h>

#include "analyze/paths.h"
#include "query/query.h"

// A flame graph leaves out what would be under a pixel or two wide.
enum { SMALLEST_SHARE = 1000, DEEPEST_FLAME = 300, MOST_SITES = 7 };

typedef enum { GAINED, LOST, ALLOCATED, FREED, MEASURES } measure;

static uint32_t key_count(const emheap_request *request) {
  return emheap_json_index(emheap_json_member(request->json, "keyCount"), EMHEAP_MAX_NODES, 0) + 1;
}

static emheap_keyed_view keyed_view(const emheap_request *request, const char *name,
                                    emheap_view view) {
  uint32_t frames = view.selection.recording->model.profile.frames.added_count;
  emheap_keyed_view keyed = {view, emheap_new_array(frames, sizeof(uint32_t))};
  uint32_t limit = key_count(request);
  emheap_json key =
      emheap_json_first(emheap_json_member(emheap_json_member(request->json, name), "keys"));
  for (uint32_t frame = 0; frame <= frames; frame++, key = emheap_json_next(key)) {
    keyed.keys[frame] = emheap_json_index(key, limit, 0);
  }
  return keyed;
}

static emheap_paths paths_of(const emheap_request *request) {
  emheap_paths paths = {
      .metric = request->metric,
      .from_leaf = emheap_json_is_true(emheap_json_member(request->json, "fromLeaf")),
      .without_repeats = emheap_json_is_true(emheap_json_member(request->json, "withoutRepeats"))};
  for (int later = request->base.snapshot == 0; later < 2; later++) {
    emheap_keyed_view keyed =
        keyed_view(request, later ? "view" : "base", later ? request->view : request->base);
    emheap_metrics *figures =
        emheap_figures_at(keyed.view.selection.recording, keyed.view.snapshot);
    emheap_paths_add(&paths, &keyed, figures, later ? 1 : -1);
    free(figures);
    free(keyed.keys);
  }
  return paths;
}

static double measured(const emheap_path *path, measure which) {
  const double values[] = {path->own[EMHEAP_NET], -path->own[EMHEAP_NET],
                           path->own[EMHEAP_ALLOCATED], path->own[EMHEAP_FREED]};
  return fmax(values[which], 0);
}

typedef struct {
  double width;
  double flows[EMHEAP_FLOWS];
  uint32_t row; // in the answer, plus 1
  uint32_t depth;
} flame;

// Parent, key, width, own width, and the three flows. The first row is the path in "zoom", or if
// there is no such path the empty one.
const char *emheap_answer_flame(const emheap_request *request) {
  measure which =
      (measure)emheap_json_index(emheap_json_member(request->json, "measure"), MEASURES, GAINED);
  emheap_paths paths = paths_of(request);
  const emheap_path *all = EMHEAP_ITEMS(emheap_path, paths.list);
  uint32_t count = EMHEAP_COUNT(emheap_path, paths.list);
  flame *flames = emheap_new_array(count, sizeof *flames);
  for (uint32_t i = count; i-- > 0;) {
    flames[i].width += measured(&all[i], which);
    flames[all[i].parent].width += i > 0 ? flames[i].width : 0;
    for (int flow = 0; flow < EMHEAP_FLOWS; flow++) {
      flames[i].flows[flow] += all[i].own[flow];
      flames[all[i].parent].flows[flow] += i > 0 ? flames[i].flows[flow] : 0;
    }
  }
  uint32_t top = 0;
  EMHEAP_EACH(key, emheap_json_member(request->json, "zoom")) {
    if (!(top = emheap_paths_find(&paths, top, emheap_json_index(key, UINT32_MAX, 0)))) {
      break;
    }
  }
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t i = top, shown = 0; i < count; i++) {
    const flame *parent = &flames[all[i].parent];
    flame *own = &flames[i];
    if (i == top || (parent->row && parent->depth < DEEPEST_FLAME && own->width > 0 &&
                     own->width * SMALLEST_SHARE >= flames[top].width)) {
      own->depth = i == top ? 0 : parent->depth + 1;
      EMHEAP_PUT_ROW(&rows, parent->row - 1.0, all[i].key, own->width, measured(&all[i], which),
                     own->flows[EMHEAP_NET], own->flows[EMHEAP_ALLOCATED],
                     own->flows[EMHEAP_FREED]);
      own->row = ++shown;
    }
  }
  free(flames);
  emheap_paths_free(&paths);
  return emheap_end_table(&rows, "");
}

typedef struct {
  double cells[2 + EMHEAP_FLOWS];
  uint32_t last_path; // so that recursion counts once
} key_total;

// Key, its own net change, and the three flows of all stacks that have it. Key 0 is all stacks.
const char *emheap_answer_totals(const emheap_request *request) {
  emheap_paths paths = paths_of(request);
  const emheap_path *all = EMHEAP_ITEMS(emheap_path, paths.list);
  key_total *totals = emheap_new_array(key_count(request), sizeof *totals);
  for (uint32_t i = 1; i < EMHEAP_COUNT(emheap_path, paths.list); i++) {
    const double *own = all[i].own;
    totals[all[i].key].cells[1] += own[EMHEAP_NET];
    bool counts = own[EMHEAP_NET] != 0 || own[EMHEAP_ALLOCATED] != 0 || own[EMHEAP_FREED] != 0;
    for (uint32_t at = i; counts; counts = at != 0, at = all[at].parent) {
      key_total *total = &totals[all[at].key];
      for (int flow = 0; total->last_path != i && flow < EMHEAP_FLOWS; flow++) {
        total->cells[2 + flow] += own[flow];
      }
      total->last_path = i;
    }
  }
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t key = 0, count = key_count(request); key < count; key++) {
    totals[key].cells[0] = key;
    if (key == 0 || totals[key].last_path) {
      emheap_put_row(&rows, totals[key].cells, sizeof totals[key].cells);
    }
  }
  free(totals);
  emheap_paths_free(&paths);
  return emheap_end_table(&rows, "");
}

// The recording's histogram is not by stack. This one is, with each stack's blocks at their mean
// size: size class, and the bytes and blocks allocated, and freed.
const char *emheap_answer_mean_sizes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_metrics *figures = emheap_figures_at(recording, request->view.snapshot);
  bool *selected = emheap_selected_stacks(&request->view.selection);
  double cells[EMHEAP_SIZE_CLASSES][1 + EMHEAP_CELLS_IN_CLASS] = {{0}};
  for (uint32_t row = 1; row <= emheap_stack_count(recording); row++) {
    const uint64_t *metrics = figures[row].metrics;
    uint32_t bits =
        metrics[EMHEAP_TOTAL_BLOCKS]
            ? emheap_size_class(metrics[EMHEAP_TOTAL_BYTES] / metrics[EMHEAP_TOTAL_BLOCKS])
            : EMHEAP_SIZE_CLASSES;
    for (int unit = 0; selected[row] && bits < EMHEAP_SIZE_CLASSES && unit < 2; unit++) {
      uint64_t total = metrics[EMHEAP_TOTAL_BYTES + unit];
      cells[bits][1 + unit] += emheap_amount(recording, row, total);
      cells[bits][3 + unit] +=
          emheap_amount(recording, row, total - metrics[EMHEAP_LIVE_BYTES + unit]);
    }
  }
  emheap_table rows = emheap_begin_table(request, "");
  for (int bits = 0; bits < EMHEAP_SIZE_CLASSES; bits++) {
    cells[bits][0] = bits;
    emheap_put_row(&rows, cells[bits], sizeof cells[bits]);
  }
  free(figures);
  free(selected);
  return emheap_end_table(&rows, "");
}

// Moves the live bytes of each site on by one snapshot. Site 0 has the stacks that are not
// selected.
static void advance(const emheap_recording *recording, uint32_t snapshot, const uint32_t *sites,
                    double *live, double *highest) {
  for (emheap_changes changes = emheap_changes_in(recording, snapshot);
       emheap_next_change(&changes);) {
    if (changes.metric == EMHEAP_LIVE_BYTES) {
      uint32_t site = sites[changes.stack];
      live[site] += emheap_amount(recording, changes.stack, changes.cell.change);
      highest[site] = fmax(highest[site], live[site]);
    }
  }
}

static uint32_t take_highest(double *highest, uint32_t count) {
  uint32_t best = 0;
  highest[0] = 0;
  for (uint32_t key = 1; key < count; key++) {
    best = highest[key] > highest[best] ? key : best;
  }
  highest[best] = 0;
  return best;
}

// The first row has the keys of the sites that were ever largest. Each snapshot's row has their
// live bytes, and then that of the rest.
const char *emheap_answer_sites(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_keyed_view keyed = keyed_view(request, "view", request->view);
  bool *selected = emheap_selected_stacks(&request->view.selection);
  uint32_t *sites = emheap_new_array(emheap_stack_count(recording), sizeof *sites);
  for (uint32_t row = 1; row <= emheap_stack_count(recording); row++) {
    sites[row] = selected[row] ? emheap_site_of(&keyed, row) : 0;
  }
  uint32_t keys = key_count(request);
  double *live = emheap_new_array(keys, sizeof *live);
  double *highest = emheap_new_array(keys, sizeof *highest);
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    advance(recording, snapshot, sites, live, highest);
  }
  double largest[MOST_SITES + 1];
  uint32_t count = 0;
  while (count < MOST_SITES && (largest[count] = take_highest(highest, keys)) > 0) {
    count++;
  }
  for (uint32_t row = 1; row <= emheap_stack_count(recording); row++) {
    uint32_t rank = 0;
    while (rank < count && largest[rank] != sites[row]) {
      rank++;
    }
    sites[row] = selected[row] ? rank + 1 : 0;
  }
  emheap_table rows = emheap_begin_table(request, "");
  emheap_put_row(&rows, largest, count * sizeof *largest);
  double stacked[2][MOST_SITES + 2] = {{0}};
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    advance(recording, snapshot, sites, stacked[0], stacked[1]);
    emheap_put_row(&rows, stacked[0] + 1, (count + 1) * sizeof(double));
  }
  free(keyed.keys);
  free(selected);
  free(sites);
  free(live);
  free(highest);
  return emheap_end_table(&rows, "");
}

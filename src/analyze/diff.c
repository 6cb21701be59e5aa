#include "analyze/diff.h"

#include <stdlib.h>

typedef struct {
  const emheap_recording *recording;
  double sign;
  emheap_metrics *figures;
  uint32_t *groups;
  uint32_t *places;
} side;

static void add_side(const side *own, emheap_metric ranking, emheap_finding *items,
                     double *by_place) {
  for (uint32_t stack = 1; stack <= emheap_stack_count(own->recording); stack++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      double amount =
          own->sign * emheap_amount(own->recording, stack, own->figures[stack].metrics[metric]);
      items[own->groups[stack]].metrics[metric] += amount;
      by_place[own->places[stack]] += metric == (int)ranking ? amount : 0;
    }
  }
}

// A group shows the lines of the member that did most to move it, as the later side has them.
static void choose_stacks(const side *own, emheap_metric ranking, emheap_finding *items,
                          const double *by_place, double *scores) {
  for (uint32_t stack = 1; stack <= emheap_stack_count(own->recording); stack++) {
    emheap_finding *item = &items[own->groups[stack]];
    item->rank = item->metrics[ranking];
    double score = item->rank > 0 ? by_place[own->places[stack]] : -by_place[own->places[stack]];
    if (item->recording != own->recording || score > scores[own->groups[stack]]) {
      scores[own->groups[stack]] = score;
      item->recording = own->recording;
      item->stack = stack;
    }
  }
}

emheap_findings emheap_diff(const emheap_view *before, const emheap_view *after,
                            emheap_likeness likeness, emheap_metric metric) {
  emheap_groups groups = {.likeness = likeness};
  emheap_groups places = {.likeness = EMHEAP_BY_PLACE};
  side sides[2];
  // Nothing is there at the start.
  int first = before->snapshot > 0 ? 0 : 1;
  for (int i = first; i < 2; i++) {
    const emheap_view *view = i == 0 ? before : after;
    sides[i] = (side){.recording = view->selection.recording,
                      .sign = i == 0 ? -1 : 1,
                      .figures = emheap_figures_at(view->selection.recording, view->snapshot),
                      .groups = emheap_group_stacks(&groups, &view->selection)};
    sides[i].places = likeness == EMHEAP_BY_PLACE ? sides[i].groups
                                                  : emheap_group_stacks(&places, &view->selection);
  }
  emheap_finding *items = emheap_new_array(groups.paths.count, sizeof *items);
  double *by_place =
      emheap_new_array((size_t)groups.paths.count + places.paths.count, sizeof *by_place);
  double *scores = emheap_new_array(groups.paths.count, sizeof *scores);
  for (int i = first; i < 2; i++) {
    add_side(&sides[i], metric, items, by_place);
  }
  for (int i = first; i < 2; i++) {
    choose_stacks(&sides[i], metric, items, by_place, scores);
    free(sides[i].figures);
    if (sides[i].places != sides[i].groups) {
      free(sides[i].places);
    }
    free(sides[i].groups);
  }
  emheap_findings findings = emheap_rank_findings(items, &groups);
  free(by_place);
  free(scores);
  emheap_groups_free(&groups);
  emheap_groups_free(&places);
  return findings;
}

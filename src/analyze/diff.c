#include "analyze/diff.h"

#include <stdlib.h>

#include "analyze/qualified_names.h"
#include "analyze/uno_stacks.h"

// One of the two snapshots. A *variant* is a stack told apart by its lines and thread, so a group
// has one variant or several, whatever the grouping.
typedef struct {
  const emheap_recording *recording;
  double sign; // -1 for the earlier snapshot, and 1 for the later
  emheap_metrics *by_stack;
  uint32_t *group_of;   // by stack
  uint32_t *variant_of; // by stack; the same array as `group_of` if the groups are the variants
  bool *is_never_shown; // by stack; may be NULL
} side;

// Adds a side's metrics to its groups' items, and the ranked metric to its variants' changes.
static void add_side(const side *one, emheap_metric ranked_by, emheap_ranked_stack *items,
                     double *variant_changes) {
  for (uint32_t stack = 1; stack <= emheap_stack_count(one->recording); stack++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      double amount =
          one->sign * emheap_amount(one->recording, stack, one->by_stack[stack].metrics[metric]);
      items[one->group_of[stack]].metrics[metric] += amount;
      variant_changes[one->variant_of[stack]] += metric == (int)ranked_by ? amount : 0;
    }
  }
}

// Scores each group, and picks the stack to show for it: that of the variant which moved furthest
// in the group's direction. Between two recordings the later one's stack wins, as its lines are
// current.
static void choose_stacks(const side *one, emheap_metric ranked_by, emheap_ranked_stack *items,
                          const double *variant_changes, double *best_shares) {
  for (uint32_t stack = 1; stack <= emheap_stack_count(one->recording); stack++) {
    emheap_ranked_stack *item = &items[one->group_of[stack]];
    item->score = item->metrics[ranked_by];
    if (one->is_never_shown && one->is_never_shown[stack]) {
      continue;
    }
    double share = item->score > 0 ? variant_changes[one->variant_of[stack]]
                                   : -variant_changes[one->variant_of[stack]];
    if (item->recording != one->recording || share > best_shares[one->group_of[stack]]) {
      best_shares[one->group_of[stack]] = share;
      item->recording = one->recording;
      item->stack = stack;
    }
  }
}

static emheap_grouped_stacks stacks_of(const side *one) {
  return (emheap_grouped_stacks){one->recording, one->by_stack, one->group_of};
}

emheap_ranking emheap_diff_groups(const emheap_view *before, const emheap_view *after,
                                  emheap_grouping grouping, emheap_metric metric) {
  emheap_groups groups = {.grouping = grouping};
  emheap_groups variants = {.grouping = EMHEAP_BY_LINE_AND_THREAD};
  side sides[2];
  // Snapshot 0 holds nothing, so that side can be left out.
  int first = before->snapshot > 0 ? 0 : 1;
  if (first == 0) {
    groups.unqualified =
        emheap_names_qualified_unlike(before->filter.recording, after->filter.recording);
  }
  for (int i = first; i < 2; i++) {
    const emheap_view *view = i == 0 ? before : after;
    sides[i] = (side){.recording = view->filter.recording,
                      .sign = i == 0 ? -1 : 1,
                      .by_stack = emheap_metrics_at(view->filter.recording, view->snapshot),
                      .group_of = emheap_group_stacks(&groups, &view->filter)};
    sides[i].variant_of = grouping == EMHEAP_BY_LINE_AND_THREAD
                              ? sides[i].group_of
                              : emheap_group_stacks(&variants, &view->filter);
  }
  if (first == 0 && before->is_from_uno != after->is_from_uno) {
    side *uno = &sides[after->is_from_uno];
    side *other = &sides[before->is_from_uno];
    other->is_never_shown = emheap_match_uno_stacks(stacks_of(uno), stacks_of(other));
  }
  emheap_ranked_stack *items = emheap_new_array(groups.paths.count, sizeof *items);
  double *variant_changes =
      emheap_new_array((size_t)groups.paths.count + variants.paths.count, sizeof *variant_changes);
  double *best_shares = emheap_new_array(groups.paths.count, sizeof *best_shares);
  for (int i = first; i < 2; i++) {
    add_side(&sides[i], metric, items, variant_changes);
  }
  for (int i = first; i < 2; i++) {
    choose_stacks(&sides[i], metric, items, variant_changes, best_shares);
    free(sides[i].by_stack);
    free(sides[i].is_never_shown);
    if (sides[i].variant_of != sides[i].group_of) {
      free(sides[i].variant_of);
    }
    free(sides[i].group_of);
  }
  emheap_ranking ranking = {.items = items, .count = groups.paths.count};
  free(variant_changes);
  free(best_shares);
  emheap_groups_free(&groups);
  emheap_groups_free(&variants);
  return ranking;
}

emheap_ranking emheap_diff(const emheap_view *before, const emheap_view *after,
                           emheap_grouping grouping, emheap_metric metric) {
  emheap_ranking groups = emheap_diff_groups(before, after, grouping, metric);
  return emheap_rank(groups.items, groups.count);
}

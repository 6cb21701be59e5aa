#include "analyze/heap_effects.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/groups.h"

_Static_assert((size_t)EMHEAP_HEAP_EFFECT_COUNT <= (size_t)EMHEAP_METRIC_COUNT,
               "a ranked stack's metrics must have room for the effects");

emheap_ranking emheap_rank_by_effect(const emheap_view *view, emheap_heap_effect ranked_by) {
  const emheap_recording *recording = view->filter.recording;
  uint64_t *cells =
      emheap_new_array(emheap_stack_count(recording), EMHEAP_HEAP_EFFECT_COUNT * sizeof *cells);
  emheap_add_changes(recording, EMHEAP_LIST_OF_EFFECTS, 0, view->snapshot, cells);
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  uint32_t *group_of = emheap_group_stacks(&groups, &view->filter);
  emheap_ranked_stack *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    emheap_ranked_stack *item = &items[group_of[stack]];
    for (int effect = 0; effect < EMHEAP_HEAP_EFFECT_COUNT; effect++) {
      double amount = (double)cells[stack * EMHEAP_HEAP_EFFECT_COUNT + (uint32_t)effect];
      item->metrics[effect] = effect == EMHEAP_LARGEST_REQUEST ? fmax(item->metrics[effect], amount)
                                                               : item->metrics[effect] + amount;
    }
    item->score = item->metrics[ranked_by];
    item->recording = recording;
    item->stack = stack;
  }
  emheap_ranking ranking = emheap_rank(items, groups.paths.count);
  free(cells);
  free(group_of);
  emheap_groups_free(&groups);
  return ranking;
}

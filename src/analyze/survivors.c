#include "analyze/survivors.h"

#include <stdlib.h>

#include "analyze/groups.h"

// Adds a weight to its cohort, which is made if it is new. `keys` numbers the cohorts.
static void add_to_cohort(emheap_interner *keys, emheap_buffer *cohorts, emheap_cohort change) {
  const uint32_t key[] = {change.stack, change.interval};
  uint32_t index = emheap_intern(keys, key, sizeof key) - 1;
  if (index == EMHEAP_COUNT(emheap_cohort, *cohorts)) {
    emheap_append(cohorts, &change, sizeof change);
  } else {
    EMHEAP_ITEMS(emheap_cohort, *cohorts)[index].weight.bytes += change.weight.bytes;
    EMHEAP_ITEMS(emheap_cohort, *cohorts)[index].weight.blocks += change.weight.blocks;
  }
}

bool emheap_cohorts_at(const emheap_recording *recording, uint32_t mark, emheap_buffer *cohorts) {
  emheap_interner keys = {0};
  bool complete = true;
  for (uint32_t number = 1; number <= mark; number++) {
    const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, number);
    // Births are not recorded. They are the net change, plus the deaths of older blocks.
    for (emheap_changes changes = emheap_changes_in(recording, number);
         emheap_next_change(&changes);) {
      uint64_t bytes = changes.metric == EMHEAP_LIVE_BYTES ? changes.cell.change : 0;
      uint64_t blocks = changes.metric == EMHEAP_LIVE_BLOCKS ? changes.cell.change : 0;
      if (bytes || blocks) {
        add_to_cohort(&keys, cohorts,
                      (emheap_cohort){changes.stack, entry->interval, {bytes, blocks}});
      }
    }
    emheap_cursor cursor = emheap_cursor_in(recording, entry->deaths);
    complete &= !emheap_next_ages_fields(&cursor).incomplete;
    while (cursor.at < cursor.end) {
      emheap_deaths_fields dead = emheap_next_deaths_fields(&cursor);
      add_to_cohort(&keys, cohorts,
                    (emheap_cohort){dead.stack, entry->interval, {dead.bytes, dead.blocks}});
      add_to_cohort(&keys, cohorts,
                    (emheap_cohort){dead.stack, dead.interval, {0 - dead.bytes, 0 - dead.blocks}});
    }
  }
  emheap_interner_free(&keys);
  return complete;
}

emheap_ranking emheap_survivors(const emheap_filter *filter, const emheap_buffer *cohorts,
                                uint32_t from, uint32_t to, emheap_metric metric) {
  const emheap_recording *recording = filter->recording;
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE_AND_THREAD};
  uint32_t *group_of = emheap_group_stacks(&groups, filter);
  emheap_ranked_stack *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_cohort, *cohorts); i++) {
    emheap_cohort cohort = EMHEAP_ITEMS(emheap_cohort, *cohorts)[i];
    if (cohort.interval >= emheap_intervals_up_to(recording, from) &&
        cohort.interval < emheap_intervals_up_to(recording, to)) {
      emheap_ranked_stack *item = &items[group_of[cohort.stack]];
      item->metrics[EMHEAP_LIVE_BYTES] +=
          emheap_amount(recording, cohort.stack, cohort.weight.bytes);
      item->metrics[EMHEAP_LIVE_BLOCKS] +=
          emheap_amount(recording, cohort.stack, cohort.weight.blocks);
      item->score = item->metrics[metric];
      item->recording = recording;
      item->stack = cohort.stack;
    }
  }
  emheap_ranking ranking = emheap_rank(items, groups.paths.count);
  free(group_of);
  emheap_groups_free(&groups);
  return ranking;
}

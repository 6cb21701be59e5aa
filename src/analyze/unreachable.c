#include "analyze/unreachable.h"

#include <stdlib.h>

#include "analyze/groups.h"

emheap_ranking emheap_rank_unreachable(const emheap_filter *filter,
                                       const emheap_heap_graph *graph) {
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  uint32_t *group_of = emheap_group_stacks(&groups, filter);
  emheap_ranked_stack *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t i = 0; i < graph->block_count; i++) {
    const emheap_heap_vertex *block = &graph->vertices[i];
    if (block->reach == EMHEAP_UNREACHABLE) {
      emheap_ranked_stack *item = &items[group_of[block->stack]];
      item->metrics[EMHEAP_LIVE_BYTES] += (double)block->size;
      item->metrics[EMHEAP_LIVE_BLOCKS]++;
      item->score = emheap_bytes_or_blocks(item->metrics);
      item->recording = filter->recording;
      item->stack = block->stack;
    }
  }
  emheap_ranking ranking = emheap_rank(items, groups.paths.count);
  free(group_of);
  emheap_groups_free(&groups);
  return ranking;
}

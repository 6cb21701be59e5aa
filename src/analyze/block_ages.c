#include "analyze/block_ages.h"

#include <stdlib.h>

#include "analyze/survivors.h"

typedef struct {
  uint64_t serial;
  uint32_t vertex;
} aged_block;

// Of one stack's live blocks.
typedef struct {
  uint64_t before; // how many were born before the range
  uint64_t within;
} block_counts;

static int compare_serials(const void *first, const void *second) {
  const aged_block *a = first;
  const aged_block *b = second;
  return (a->serial > b->serial) - (a->serial < b->serial);
}

// The graph's blocks, oldest first. The caller frees the array.
static aged_block *blocks_by_age(const emheap_recording *recording, uint32_t graph_at,
                                 uint32_t count) {
  aged_block *blocks = emheap_new_array(count, sizeof *blocks);
  emheap_source source = emheap_graph_at(recording, graph_at);
  emheap_graph_reader reader = emheap_read_graph(&source, emheap_stack_count(recording));
  for (uint32_t i = 0; i < count && emheap_next_vertex(&reader); i++) {
    blocks[i] = (aged_block){reader.vertex.serial, i};
  }
  qsort(blocks, count, sizeof *blocks, compare_serials);
  return blocks;
}

// By stack, or NULL if the ages are not known. The caller frees the array.
static block_counts *count_births(const emheap_recording *recording, uint32_t graph_at,
                                  uint32_t from, uint32_t to) {
  emheap_buffer cohorts = {0};
  block_counts *counts = emheap_cohorts_at(recording, graph_at, &cohorts)
                             ? emheap_new_array(emheap_stack_count(recording), sizeof *counts)
                             : NULL;
  for (uint32_t i = 0; counts && i < EMHEAP_COUNT(emheap_cohort, cohorts); i++) {
    emheap_cohort cohort = EMHEAP_ITEMS(emheap_cohort, cohorts)[i];
    if (cohort.interval < emheap_intervals_up_to(recording, from)) {
      counts[cohort.stack].before += cohort.weight.blocks;
    } else if (cohort.interval < emheap_intervals_up_to(recording, to)) {
      counts[cohort.stack].within += cohort.weight.blocks;
    }
  }
  emheap_buffer_free(&cohorts);
  return counts;
}

bool *emheap_blocks_born_between(const emheap_recording *recording, uint32_t graph_at,
                                 const emheap_heap_graph *graph, uint32_t from, uint32_t to) {
  bool is_all = from == 0 && to >= graph_at;
  block_counts *counts = is_all ? NULL : count_births(recording, graph_at, from, to);
  if (!is_all && !counts) {
    return NULL;
  }
  bool *is_born = emheap_new_array(graph->links.count, sizeof *is_born);
  if (is_all) {
    for (uint32_t i = 0; i < graph->block_count; i++) {
      is_born[i] = true;
    }
    return is_born;
  }
  aged_block *blocks = blocks_by_age(recording, graph_at, graph->block_count);
  for (uint32_t i = 0; i < graph->block_count; i++) {
    block_counts *left = &counts[graph->vertices[blocks[i].vertex].stack];
    if (left->before > 0) {
      left->before--;
    } else if (left->within > 0) {
      left->within--;
      is_born[blocks[i].vertex] = true;
    }
  }
  free(blocks);
  free(counts);
  return is_born;
}

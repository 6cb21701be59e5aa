// Against the definition: d dominates v if the top no longer reaches v once d is taken out.
#include <string.h>

#include "analyze/dominators.h"
#include "unit.h"

enum { MOST = 40, LONG_LIST = 2000000 };

static void reach_without(const emheap_digraph *graph, uint32_t removed, bool *reached) {
  memset(reached, 0, MOST);
  reached[0] = removed != 0;
  for (uint32_t round = 0; round < graph->count; round++) {
    for (uint32_t from = 0; from < graph->count; from++) {
      for (uint32_t edge = graph->first[from]; reached[from] && edge < graph->first[from + 1];
           edge++) {
        reached[graph->targets[edge]] = graph->targets[edge] != removed;
      }
    }
  }
}

static void check_random_graph(void) {
  uint32_t first[MOST + 1] = {0};
  uint32_t targets[4 * MOST];
  emheap_digraph graph = {1 + (uint32_t)random_below(MOST), first, targets};
  for (uint32_t from = 0, most = 2 + (uint32_t)random_below(4); from < graph.count; from++) {
    first[from + 1] = first[from] + (uint32_t)random_below(most);
    for (uint32_t edge = first[from]; edge < first[from + 1]; edge++) {
      targets[edge] =
          (uint32_t)((random_below(2) ? random_below(graph.count) : from + 1) % graph.count);
    }
  }
  uint32_t *dominators = emheap_dominators(&graph, 0);
  bool at_all[MOST];
  reach_without(&graph, MOST, at_all);
  for (uint32_t removed = 0; removed < graph.count; removed++) {
    bool reached[MOST];
    reach_without(&graph, removed, reached);
    for (uint32_t vertex = 0; vertex < graph.count; vertex++) {
      uint32_t above = dominators[vertex];
      while (above != EMHEAP_NO_VERTEX && above != removed) {
        above = dominators[above];
      }
      CHECK((above == removed) == (vertex != removed && at_all[vertex] && !reached[vertex]));
    }
  }
  free(dominators);
}

// Linked both ways, which would take recursion as deep as the list.
static void check_long_list(void) {
  emheap_digraph graph = {LONG_LIST, emheap_new_array(LONG_LIST, 4),
                          emheap_new_array(LONG_LIST, 8)};
  for (uint32_t i = 0; i < LONG_LIST; i++) {
    graph.targets[graph.first[i]] = (i + 1) % LONG_LIST;
    graph.targets[graph.first[i] + 1] = i + 1 < LONG_LIST ? i - (i > 0) : 1;
    graph.first[i + 1] = graph.first[i] + 2;
  }
  uint32_t *dominators = emheap_dominators(&graph, 0);
  for (uint32_t i = 1; i < LONG_LIST; i++) {
    CHECK(dominators[i] == i - 1);
  }
  free(dominators);
  free(graph.first);
  free(graph.targets);
}

int main(void) {
  for (int i = 0; i < 2000; i++) {
    check_random_graph();
  }
  check_long_list();
  return 0;
}

#include "analyze/validate.h"

#include <stdlib.h>

#include "base/validate.h"

// What the validator works out for itself about one vertex.
typedef struct {
  uint32_t rank;      // its place in the graph's `order`, from 1
  uint32_t depth;     // the length of its path from the top
  uint32_t dominator; // from its predecessors so far; EMHEAP_NO_VERTEX before the first
  uint64_t retained;  // by the vertices that it immediately dominates
} derived;

static const char *check_edges(const emheap_heap_graph *graph) {
  const emheap_digraph *links = &graph->links;
  EMHEAP_REQUIRE(graph->block_count <= graph->scanned_count && graph->scanned_count < links->count,
                 "the blocks come first, then the roots, then the added vertices");
  EMHEAP_REQUIRE(links->first[0] == 0, "the first vertex has the first edge");
  for (uint32_t from = 0; from < links->count; from++) {
    EMHEAP_REQUIRE(links->first[from] <= links->first[from + 1], "edges are sorted by source");
    uint32_t limit = from < graph->scanned_count ? graph->block_count : emheap_top_vertex(graph);
    for (uint32_t edge = links->first[from]; edge < links->first[from + 1]; edge++) {
      EMHEAP_REQUIRE(links->targets[edge] < limit,
                     "a pointer leads to a block, and no edge leads to the top");
    }
  }
  return NULL;
}

static const char *check_vertices(const emheap_heap_graph *graph, derived *all) {
  EMHEAP_REQUIRE(graph->order[0] == emheap_top_vertex(graph), "the order starts at the top");
  for (uint32_t i = 0; i < graph->links.count; i++) {
    uint32_t vertex = graph->order[i];
    EMHEAP_REQUIRE(vertex < graph->links.count && !all[vertex].rank,
                   "the order has each vertex once");
    all[vertex] = (derived){.rank = i + 1, .dominator = EMHEAP_NO_VERTEX};
    const emheap_heap_vertex *own = &graph->vertices[vertex];
    EMHEAP_REQUIRE(own->name > 0 && own->name <= graph->names.count, "each vertex has a name");
    EMHEAP_REQUIRE((own->stack != 0) == (vertex < graph->block_count), "only blocks have a stack");
  }
  return NULL;
}

static bool comes_before(const emheap_heap_graph *graph, const derived *all, uint32_t earlier,
                         uint32_t later) {
  return earlier < graph->links.count && all[earlier].rank < all[later].rank;
}

static const char *check_parents(const emheap_heap_graph *graph, derived *all) {
  const emheap_digraph *links = &graph->links;
  for (uint32_t i = 1; i < links->count; i++) {
    uint32_t vertex = graph->order[i];
    const emheap_heap_vertex *own = &graph->vertices[vertex];
    EMHEAP_REQUIRE(comes_before(graph, all, own->parent, vertex) &&
                       comes_before(graph, all, graph->dominators[vertex], vertex),
                   "a vertex comes after its parent and its dominator");
    all[vertex].depth = all[own->parent].depth + 1;
    EMHEAP_REQUIRE(own->parent == emheap_top_vertex(graph) ||
                       own->reach == graph->vertices[own->parent].reach,
                   "a block has the reach of its parent");
    bool is_from_parent = own->edge >= links->first[own->parent] &&
                          own->edge < links->first[own->parent + 1] &&
                          links->targets[own->edge] == vertex;
    EMHEAP_REQUIRE(own->parent < graph->scanned_count ? is_from_parent
                                                      : own->edge == EMHEAP_NO_VERTEX,
                   "a vertex's edge is a pointer to it from its parent");
  }
  return NULL;
}

static const char *check_shortest_paths(const emheap_heap_graph *graph, const derived *all) {
  const emheap_digraph *links = &graph->links;
  for (uint32_t from = 0; from < graph->scanned_count; from++) {
    uint8_t reach = graph->vertices[from].reach;
    for (uint32_t edge = links->first[from]; edge < links->first[from + 1]; edge++) {
      uint32_t to = links->targets[edge];
      EMHEAP_REQUIRE(graph->vertices[to].reach <= reach,
                     "a block is held at least as firmly as whatever points at it");
      // Unreachable cycles are entered one after another, so their paths need not be the shortest.
      EMHEAP_REQUIRE(reach == EMHEAP_UNREACHABLE || graph->vertices[to].reach < reach ||
                         all[to].depth <= all[from].depth + 1,
                     "no pointer gives a block a shorter path");
    }
  }
  return NULL;
}

// The nearest common ancestor of two vertices in the dominator tree.
static uint32_t common_dominator(const emheap_heap_graph *graph, const derived *all, uint32_t one,
                                 uint32_t other) {
  while (one != other) {
    uint32_t *later = all[one].rank > all[other].rank ? &one : &other;
    *later = graph->dominators[*later];
  }
  return one;
}

static const char *check_dominators(const emheap_heap_graph *graph, derived *all) {
  const emheap_digraph *links = &graph->links;
  for (uint32_t from = 0; from < links->count; from++) {
    for (uint32_t edge = links->first[from]; edge < links->first[from + 1]; edge++) {
      uint32_t to = links->targets[edge];
      if (graph->vertices[to].reach >= graph->vertices[from].reach) {
        all[to].dominator = all[to].dominator == EMHEAP_NO_VERTEX
                                ? from
                                : common_dominator(graph, all, all[to].dominator, from);
      }
    }
  }
  for (uint32_t vertex = 0; vertex < links->count; vertex++) {
    EMHEAP_REQUIRE(graph->dominators[vertex] == all[vertex].dominator,
                   "a vertex's dominator is the nearest one that all its predecessors share");
  }
  return NULL;
}

static const char *check_retained(const emheap_heap_graph *graph, derived *all) {
  for (uint32_t vertex = 0; vertex < emheap_top_vertex(graph); vertex++) {
    all[graph->dominators[vertex]].retained += graph->vertices[vertex].retained;
  }
  for (uint32_t vertex = 0; vertex < graph->links.count; vertex++) {
    const emheap_heap_vertex *own = &graph->vertices[vertex];
    EMHEAP_REQUIRE(own->retained == own->size + all[vertex].retained,
                   "a vertex retains itself and what it dominates");
  }
  return NULL;
}

// Each check relies on the ones before it.
static const char *check_all(const emheap_heap_graph *graph, derived *all) {
  EMHEAP_REQUIRE_VALID(emheap_interner_validate(&graph->names));
  EMHEAP_REQUIRE_VALID(check_edges(graph));
  EMHEAP_REQUIRE_VALID(check_vertices(graph, all));
  EMHEAP_REQUIRE_VALID(check_parents(graph, all));
  EMHEAP_REQUIRE_VALID(check_shortest_paths(graph, all));
  EMHEAP_REQUIRE_VALID(check_dominators(graph, all));
  return check_retained(graph, all);
}

const char *emheap_heap_graph_validate(const emheap_heap_graph *graph) {
  derived *all = emheap_new_array(graph->links.count, sizeof *all);
  const char *broken_invariant = check_all(graph, all);
  free(all);
  return broken_invariant;
}

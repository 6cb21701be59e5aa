// The dominator tree: a vertex's dominator is the last that every path from the top must pass.
// It is Lengauer and Tarjan's algorithm with path compression, and uses no recursion.
#ifndef EMHEAP_ANALYZE_DOMINATORS_H
#define EMHEAP_ANALYZE_DOMINATORS_H

#include <stdint.h>

#define EMHEAP_NO_VERTEX UINT32_MAX

// Vertex v has edges to `targets[first[v]]` up to `targets[first[v + 1]]`.
typedef struct {
  uint32_t count;
  uint32_t *first;
  uint32_t *targets;
} emheap_digraph;

// By vertex. The top, and what it does not reach, have EMHEAP_NO_VERTEX. The caller frees it.
uint32_t *emheap_dominators(const emheap_digraph *graph, uint32_t top);

#endif

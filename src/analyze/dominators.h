// Computes a graph's dominator tree. Vertex d dominates vertex v if every path from the top to v
// passes through d. This is Lengauer and Tarjan's algorithm with path compression. It uses no
// recursion, because a linked list of blocks can be millions long.
#ifndef EMHEAP_ANALYZE_DOMINATORS_H
#define EMHEAP_ANALYZE_DOMINATORS_H

#include <stdint.h>

#define EMHEAP_NO_VERTEX UINT32_MAX

// A directed graph of `count` vertices, in compressed sparse row form: vertex v has edges to
// `targets[first[v]]` up to, but not including, `targets[first[v + 1]]`.
typedef struct {
  uint32_t count;
  uint32_t *first;
  uint32_t *targets;
} emheap_digraph;

// By vertex: its immediate dominator, which is the nearest. The top, and each vertex that the top
// does not reach, have EMHEAP_NO_VERTEX. The caller frees the array.
uint32_t *emheap_dominators(const emheap_digraph *graph, uint32_t top);

#endif

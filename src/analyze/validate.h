// The heap graph's validator. It returns NULL if the graph's invariants hold, and otherwise the
// text of the first one that is broken. Tests call it; no command does.
#ifndef EMHEAP_ANALYZE_VALIDATE_H
#define EMHEAP_ANALYZE_VALIDATE_H

#include "analyze/heap_graph.h"

// Covers the edges, the shortest paths, the dominator tree and the retained sizes.
const char *emheap_heap_graph_validate(const emheap_heap_graph *graph);

#endif

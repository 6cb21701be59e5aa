// A digital search tree: a binary tree in which each bit of a key's hash, lowest first, picks a
// branch. It stays shallow without balancing, and unlike a hash table it is never rebuilt, so an
// insertion causes no pause and leaves no garbage in the arena.
//
// The caller stores the items, and gives each an id from 1 in the order of insertion. A link is a
// uint32_t that holds an id, or 0. Each item has two links, its branches.
#ifndef EMHEAP_BASE_SEARCH_TREE_H
#define EMHEAP_BASE_SEARCH_TREE_H

#include <stdint.h>

#include "base/inline.h"

// Returns the branches of item `id`, or NULL if that item is the one that `query` asks for.
typedef uint32_t *(*emheap_search_visitor)(const void *query, uint32_t id);

// Returns the link that holds the wanted item or, if there is none, the empty link where it
// belongs. Storing a new item's id there inserts it. Inlining turns `visit` into a direct call.
EMHEAP_ALWAYS_INLINE uint32_t *emheap_search_tree_link(uint32_t *root, uint64_t hash,
                                                       emheap_search_visitor visit,
                                                       const void *query) {
  uint32_t *link = root;
  for (uint32_t *branches; *link && (branches = visit(query, *link)); hash >>= 1) {
    link = &branches[hash & 1];
  }
  return link;
}

#endif

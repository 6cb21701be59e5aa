#include "analyze/retainers.h"

#include <stdlib.h>

// How many groups up to look for a recurring name.
enum { MAX_RECURRENCE = 16 };

// A group this deep takes in all its descendants.
enum { MAX_DEPTH = 200 };

// The group for a vertex whose parent is in group `parent`. It is added to `list` if it is new.
static uint32_t group_under(emheap_buffer *list, emheap_interner *keys, uint32_t parent,
                            const emheap_heap_vertex *own) {
  const emheap_retainer *groups = EMHEAP_ITEMS(emheap_retainer, *list);
  uint32_t name = own->name;
  uint32_t above = parent;
  for (int i = 0; i < MAX_RECURRENCE && groups[above].depth > 1;
       i++, above = groups[above].parent) {
    if (groups[above].name == name || groups[above].depth == MAX_DEPTH) {
      return above;
    }
  }
  const uint32_t key[] = {parent, name, own->reach == EMHEAP_UNREACHABLE ? own->stack : 0};
  uint32_t group = emheap_intern(keys, key, sizeof key);
  if (group == EMHEAP_COUNT(emheap_retainer, *list)) {
    emheap_retainer added = {.parent = parent,
                             .name = name,
                             .depth = groups[parent].depth + 1,
                             .example = EMHEAP_NO_VERTEX};
    emheap_append(list, &added, sizeof added);
  }
  return group;
}

emheap_buffer emheap_group_retainers(const emheap_heap_graph *graph, bool by_dominator,
                                     const bool *selected) {
  emheap_buffer list = {0};
  emheap_interner keys = {0};
  uint32_t *group_of = emheap_new_array(graph->links.count, sizeof *group_of);
  emheap_retainer top = {.name = graph->vertices[graph->order[0]].name,
                         .reach = EMHEAP_REACHABLE,
                         .example = graph->order[0]};
  emheap_append(&list, &top, sizeof top);
  for (uint32_t i = 1; i < graph->links.count; i++) {
    uint32_t vertex = graph->order[i];
    const emheap_heap_vertex *own = &graph->vertices[vertex];
    group_of[vertex] = group_under(
        &list, &keys, group_of[by_dominator ? graph->dominators[vertex] : own->parent], own);
    emheap_retainer *group = &EMHEAP_ITEMS(emheap_retainer, list)[group_of[vertex]];
    group->reach = own->reach;
    if (own->stack && !selected[vertex]) {
      continue;
    }
    group->blocks += own->stack != 0;
    group->bytes += own->size;
    if (group->example == EMHEAP_NO_VERTEX ||
        own->retained > graph->vertices[group->example].retained) {
      group->example = vertex;
    }
  }
  emheap_retainer *groups = EMHEAP_ITEMS(emheap_retainer, list);
  for (uint32_t i = EMHEAP_COUNT(emheap_retainer, list); i-- > 0;) {
    groups[i].retained_bytes += groups[i].bytes;
    groups[groups[i].parent].retained_bytes += i > 0 ? groups[i].retained_bytes : 0;
  }
  free(group_of);
  emheap_interner_free(&keys);
  return list;
}

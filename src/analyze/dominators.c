#include "analyze/dominators.h"

#include <stdlib.h>

#include "base/bytes.h"

// Vertices are numbered from 1 in depth-first order here, and 0 is none.
typedef struct {
  uint32_t vertex;
  uint32_t parent;
  uint32_t semi;
  uint32_t ancestor;
  uint32_t label;
  uint32_t dominator;
  uint32_t bucket; // the first whose semidominator this is
  uint32_t next_in_bucket;
} numbered;

typedef struct {
  const emheap_digraph *graph;
  uint32_t *numbers; // by vertex
  numbered *all;
  uint32_t count;
  uint32_t *stack;
} search;

static uint32_t add(search *state, uint32_t vertex, uint32_t parent) {
  uint32_t number = state->numbers[vertex] = ++state->count;
  state->all[number] =
      (numbered){.vertex = vertex, .parent = parent, .semi = number, .label = number};
  state->stack[number] = state->graph->first[vertex];
  return number;
}

// Meanwhile `stack` has each one's next edge.
static void number_vertices(search *state, uint32_t top) {
  const emheap_digraph *graph = state->graph;
  for (uint32_t at = add(state, top, 0); at;) {
    if (state->stack[at] == graph->first[state->all[at].vertex + 1]) {
      at = state->all[at].parent;
      continue;
    }
    uint32_t target = graph->targets[state->stack[at]++];
    at = state->numbers[target] ? at : add(state, target, at);
  }
}

static emheap_digraph reversed(const search *state) {
  const emheap_digraph *graph = state->graph;
  uint32_t edges = graph->first[graph->count];
  emheap_digraph back = {state->count + 1, emheap_new_array(state->count + 1, sizeof(uint32_t)),
                         emheap_new_array(edges, sizeof(uint32_t))};
  for (uint32_t edge = 0; edge < edges; edge++) {
    back.first[state->numbers[graph->targets[edge]]]++;
  }
  for (uint32_t number = 1; number <= back.count; number++) {
    back.first[number] += back.first[number - 1];
  }
  for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
    for (uint32_t edge = graph->first[vertex]; edge < graph->first[vertex + 1]; edge++) {
      back.targets[--back.first[state->numbers[graph->targets[edge]]]] = state->numbers[vertex];
    }
  }
  return back;
}

// The one with the lowest semidominator on the way up to the root of its tree in the forest.
static uint32_t lowest_above(search *state, uint32_t number) {
  numbered *all = state->all;
  uint32_t depth = 0;
  for (uint32_t at = number; all[all[at].ancestor].ancestor; at = all[at].ancestor) {
    state->stack[depth++] = at;
  }
  while (depth > 0) {
    numbered *own = &all[state->stack[--depth]];
    const numbered *above = &all[own->ancestor];
    own->label = all[above->label].semi < all[own->label].semi ? above->label : own->label;
    own->ancestor = above->ancestor;
  }
  return all[number].label;
}

static void find_semidominators(search *state, const emheap_digraph *back) {
  numbered *all = state->all;
  for (uint32_t number = state->count; number > 1; number--) {
    numbered *own = &all[number];
    for (uint32_t edge = back->first[number]; edge < back->first[number + 1]; edge++) {
      uint32_t semi =
          back->targets[edge] ? all[lowest_above(state, back->targets[edge])].semi : own->semi;
      own->semi = semi < own->semi ? semi : own->semi;
    }
    own->next_in_bucket = all[own->semi].bucket;
    all[own->semi].bucket = number;
    own->ancestor = own->parent;
    for (uint32_t other = all[own->parent].bucket; other; other = all[other].next_in_bucket) {
      uint32_t lowest = lowest_above(state, other);
      all[other].dominator = all[lowest].semi < all[other].semi ? lowest : own->parent;
    }
    all[own->parent].bucket = 0;
  }
}

uint32_t *emheap_dominators(const emheap_digraph *graph, uint32_t top) {
  search state = {.graph = graph,
                  .numbers = emheap_new_array(graph->count, sizeof(uint32_t)),
                  .all = emheap_new_array(graph->count, sizeof(numbered)),
                  .stack = emheap_new_array(graph->count, sizeof(uint32_t))};
  number_vertices(&state, top);
  emheap_digraph back = reversed(&state);
  find_semidominators(&state, &back);
  uint32_t *dominators = state.stack;
  for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
    dominators[vertex] = EMHEAP_NO_VERTEX;
  }
  for (uint32_t number = 2; number <= state.count; number++) {
    numbered *own = &state.all[number];
    own->dominator =
        own->dominator == own->semi ? own->dominator : state.all[own->dominator].dominator;
    dominators[own->vertex] = state.all[own->dominator].vertex;
  }
  free(back.first);
  free(back.targets);
  free(state.numbers);
  free(state.all);
  return dominators;
}

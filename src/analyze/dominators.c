#include "analyze/dominators.h"

#include <stdlib.h>

#include "base/bytes.h"

// The algorithm's state for one vertex, under the names of Lengauer and Tarjan's paper. Each field
// but the first holds a depth-first number. Those count from 1, and 0 is none.
typedef struct {
  uint32_t vertex;
  uint32_t parent;   // in the depth-first tree
  uint32_t semi;     // the semidominator
  uint32_t ancestor; // in the forest of the vertices that are done
  uint32_t label;    // the vertex with the lowest semidominator on the way up to `ancestor`
  uint32_t dominator;
  uint32_t bucket; // the first of the vertices whose semidominator is this one
  uint32_t next_in_bucket;
} numbered;

typedef struct {
  const emheap_digraph *graph;
  uint32_t *numbers; // by vertex: its depth-first number
  numbered *all;     // by depth-first number
  uint32_t count;    // of the vertices that have a number
  uint32_t *scratch; // a word for each vertex, which each phase uses in its own way
} search;

static uint32_t assign_number(search *state, uint32_t vertex, uint32_t parent) {
  uint32_t number = state->numbers[vertex] = ++state->count;
  state->all[number] =
      (numbered){.vertex = vertex, .parent = parent, .semi = number, .label = number};
  state->scratch[number] = state->graph->first[vertex];
  return number;
}

// A depth-first search, during which `scratch` holds the next edge to follow from each number.
static void number_vertices(search *state, uint32_t top) {
  const emheap_digraph *graph = state->graph;
  for (uint32_t at = assign_number(state, top, 0); at;) {
    if (state->scratch[at] == graph->first[state->all[at].vertex + 1]) {
      at = state->all[at].parent;
      continue;
    }
    uint32_t target = graph->targets[state->scratch[at]++];
    at = state->numbers[target] ? at : assign_number(state, target, at);
  }
}

// The graph with its edges turned round, over depth-first numbers.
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

// The paper's EVAL: the vertex with the lowest semidominator on the way from `number` up to the
// root of its tree in the forest. Compresses that path, with `scratch` as a stack.
static uint32_t lowest_above(search *state, uint32_t number) {
  numbered *all = state->all;
  uint32_t depth = 0;
  for (uint32_t at = number; all[all[at].ancestor].ancestor; at = all[at].ancestor) {
    state->scratch[depth++] = at;
  }
  while (depth > 0) {
    numbered *own = &all[state->scratch[--depth]];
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
                  .scratch = emheap_new_array(graph->count, sizeof(uint32_t))};
  number_vertices(&state, top);
  emheap_digraph back = reversed(&state);
  find_semidominators(&state, &back);
  uint32_t *dominators = state.scratch;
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

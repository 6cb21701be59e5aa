#include "analyze/heap_graph.h"

#include <stdlib.h>

#include "analyze/emscripten_buffers.h"
#include "export/labels.h"
#include "model/stack_callers.h"

// The holder of what JavaScript may keep, the holder of what is unreachable, and the top.
enum { ADDED_VERTICES = 3 };

typedef struct {
  const emheap_recording *recording;
  const emheap_source *source; // the graph as the app wrote it (recording/graph.h)
  emheap_heap_graph *graph;
  emheap_buffer source_names; // uint32_t: the graph's name for each name in the source
  uint32_t *stack_names;      // by stack: the name for its blocks of no known type, once needed
  uint32_t edge_count;
  // The graph's `order` is the breadth-first search's queue.
  uint32_t queue_head;
  uint32_t queue_tail;
} builder;

// Interns the name that a vertex introduces, or else that of the function which allocated it.
static uint32_t intern_name(builder *state, const emheap_vertex *vertex) {
  char buffer[2 * EMHEAP_MAX_GRAPH_NAME];
  emheap_writer text = {.buffer = buffer, .capacity = sizeof buffer};
  if (vertex->has_new_name) {
    emheap_put(&text, emheap_root_prefix(vertex->kind));
    emheap_put_bytes(&text, (const char *)state->source->context + vertex->text.at,
                     vertex->text.size);
    emheap_put(&text, emheap_root_suffix(vertex->kind));
  } else {
    const emheap_profile *profile = &state->recording->model.profile;
    uint32_t owner = emheap_owner_of(profile, emheap_node_of(state->recording, vertex->stack));
    emheap_put_label(&text, &profile->frames, owner,
                     (emheap_text_style){.limit = EMHEAP_MAX_GRAPH_NAME});
  }
  return emheap_intern(&state->graph->names, buffer, text.used);
}

static uint32_t name_of(builder *state, const emheap_vertex *vertex) {
  if (vertex->has_new_name) {
    emheap_append(&state->source_names, &(uint32_t){intern_name(state, vertex)}, sizeof(uint32_t));
  } else if (!vertex->name && !state->stack_names[vertex->stack]) {
    state->stack_names[vertex->stack] = intern_name(state, vertex);
  }
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the reader allows only known names
  return vertex->name ? EMHEAP_ITEMS(uint32_t, state->source_names)[vertex->name - 1]
                      : state->stack_names[vertex->stack];
}

static void add_edge(builder *state, uint32_t target, uint64_t offset) {
  state->graph->offsets[state->edge_count] = (uint32_t)offset;
  state->graph->links.targets[state->edge_count++] = target;
}

// Reads the source once to count. Each vertex may get one added edge, from a holder or from the
// top.
static void allocate_graph(builder *state) {
  emheap_heap_graph *graph = state->graph;
  emheap_graph_reader reader =
      emheap_read_graph(state->source, emheap_stack_count(state->recording));
  size_t edges = ADDED_VERTICES;
  for (; emheap_next_vertex(&reader); edges++) {
    for (emheap_link link; emheap_next_link(&reader, &link);) {
      edges++;
    }
  }
  uint32_t count = reader.count + ADDED_VERTICES;
  graph->block_count = reader.block_count;
  graph->scanned_count = reader.count;
  graph->links = (emheap_digraph){count, emheap_new_array(count, sizeof(uint32_t)),
                                  emheap_new_array(edges, sizeof(uint32_t))};
  graph->offsets = emheap_new_array(edges, sizeof *graph->offsets);
  graph->vertices = emheap_new_array(count, sizeof *graph->vertices);
  graph->order = emheap_new_array(count, sizeof *graph->order);
}

static void read_vertices(builder *state) {
  emheap_graph_reader reader =
      emheap_read_graph(state->source, emheap_stack_count(state->recording));
  while (emheap_next_vertex(&reader)) {
    const emheap_vertex *vertex = &reader.vertex;
    state->graph->vertices[reader.count - 1] = (emheap_heap_vertex){.address = vertex->address,
                                                                    .size = vertex->size,
                                                                    .stack = vertex->stack,
                                                                    .name = name_of(state, vertex),
                                                                    .kind = (uint8_t)vertex->kind};
    for (emheap_link link; emheap_next_link(&reader, &link);) {
      add_edge(state, link.target, link.offset);
    }
    state->graph->links.first[reader.count] = state->edge_count;
  }
}

static void visit(builder *state, uint32_t vertex, uint32_t parent, uint32_t edge,
                  emheap_reach reach) {
  emheap_heap_vertex *own = &state->graph->vertices[vertex];
  own->parent = parent;
  own->edge = edge;
  own->reach = (uint8_t)reach;
  own->visited = true;
  state->graph->order[state->queue_tail++] = vertex;
}

// Visits all that the queued vertices lead to. A vertex takes the reach of the first to find it.
static void drain_queue(builder *state) {
  emheap_heap_graph *graph = state->graph;
  for (; state->queue_head < state->queue_tail; state->queue_head++) {
    uint32_t from = graph->order[state->queue_head];
    for (uint32_t edge = graph->links.first[from]; edge < graph->links.first[from + 1]; edge++) {
      if (!graph->vertices[graph->links.targets[edge]].visited) {
        visit(state, graph->links.targets[edge], from, edge,
              (emheap_reach)graph->vertices[from].reach);
      }
    }
  }
}

// Names and visits an added vertex. The queue must be empty. The vertex is taken off the queue at
// once, because its edges are yet to be added.
static void visit_added_vertex(builder *state, uint32_t holder, const char *name,
                               emheap_reach reach) {
  emheap_string text = emheap_string_of(name);
  state->graph->vertices[holder].name = emheap_intern(&state->graph->names, text.bytes, text.size);
  visit(state, holder, emheap_top_vertex(state->graph), EMHEAP_NO_VERTEX, reach);
  state->queue_head++;
}

// Gives a block that nothing has reached yet an edge from a holder.
static void hold(builder *state, uint32_t holder, uint32_t block) {
  if (!state->graph->vertices[block].visited) {
    visit(state, block, holder, EMHEAP_NO_VERTEX,
          (emheap_reach)state->graph->vertices[holder].reach);
    add_edge(state, block, 0);
  }
}

static void hold_unreachable(builder *state, uint32_t holder) {
  emheap_heap_graph *graph = state->graph;
  bool *pointed_at = emheap_new_array(graph->block_count, sizeof *pointed_at);
  for (uint32_t edge = 0; edge < graph->links.first[graph->block_count]; edge++) {
    pointed_at[graph->links.targets[edge]] = true;
  }
  for (uint32_t block = 0; block < graph->block_count; block++) {
    if (!pointed_at[block]) {
      hold(state, holder, block);
    }
  }
  free(pointed_at);
  // The blocks that are still not visited are in cycles of pointers, or hang from such cycles.
  for (uint32_t block = 0; block <= graph->block_count; block++) {
    drain_queue(state);
    if (block < graph->block_count) {
      hold(state, holder, block);
    }
  }
}

// Finds each vertex's reach and a shortest path to it, and gives the added vertices their edges.
static void find_paths(builder *state) {
  emheap_heap_graph *graph = state->graph;
  uint32_t script_held = graph->scanned_count;
  uint32_t unreachable = script_held + 1;
  uint32_t top = emheap_top_vertex(graph);
  visit_added_vertex(state, top, "all", EMHEAP_REACHABLE);
  for (uint32_t root = graph->block_count; root < graph->scanned_count; root++) {
    visit(state, root, top, EMHEAP_NO_VERTEX, EMHEAP_REACHABLE);
  }
  drain_queue(state);
  visit_added_vertex(state, script_held, EMHEAP_HELD_BY_SCRIPTS, EMHEAP_SCRIPT_HELD);
  bool *is_emscriptens = emheap_emscripten_buffers(state->recording);
  for (uint32_t block = 0; block < graph->block_count; block++) {
    const emheap_heap_vertex *own = &graph->vertices[block];
    if (own->kind == EMHEAP_SCRIPT_BLOCK || is_emscriptens[own->stack]) {
      hold(state, script_held, block);
    }
  }
  free(is_emscriptens);
  drain_queue(state);
  graph->links.first[unreachable] = state->edge_count;
  visit_added_vertex(state, unreachable, "(unreachable)", EMHEAP_UNREACHABLE);
  hold_unreachable(state, unreachable);
  graph->links.first[top] = state->edge_count;
  for (uint32_t root = graph->block_count; root < top; root++) {
    add_edge(state, root, 0);
  }
  graph->links.first[top + 1] = state->edge_count;
}

// Finds the dominators, and from them the retained sizes. A pointer to a more firmly held block
// must not count, so in the copy of the edges that is searched it points back at its own source.
static void find_retained(emheap_heap_graph *graph) {
  emheap_digraph holding = graph->links;
  holding.targets = emheap_new_array(holding.first[holding.count], sizeof *holding.targets);
  for (uint32_t from = 0; from < holding.count; from++) {
    for (uint32_t edge = holding.first[from]; edge < holding.first[from + 1]; edge++) {
      uint32_t to = graph->links.targets[edge];
      holding.targets[edge] = graph->vertices[to].reach < graph->vertices[from].reach ? from : to;
    }
  }
  graph->dominators = emheap_dominators(&holding, holding.count - 1);
  free(holding.targets);
  for (uint32_t i = holding.count; i-- > 0;) {
    emheap_heap_vertex *own = &graph->vertices[graph->order[i]];
    own->retained += own->size;
    if (i > 0) {
      graph->vertices[graph->dominators[graph->order[i]]].retained += own->retained;
    }
  }
}

emheap_heap_graph emheap_heap_graph_build(const emheap_recording *recording,
                                          const emheap_source *source) {
  emheap_heap_graph graph = {0};
  builder state = {.recording = recording,
                   .source = source,
                   .graph = &graph,
                   .stack_names =
                       emheap_new_array(emheap_stack_count(recording), sizeof(uint32_t))};
  allocate_graph(&state);
  read_vertices(&state);
  find_paths(&state);
  find_retained(&graph);
  emheap_buffer_free(&state.source_names);
  free(state.stack_names);
  return graph;
}

void emheap_heap_graph_free(emheap_heap_graph *graph) {
  free(graph->links.first);
  free(graph->links.targets);
  free(graph->offsets);
  free(graph->vertices);
  free(graph->dominators);
  free(graph->order);
  emheap_interner_free(&graph->names);
  *graph = (emheap_heap_graph){0};
}

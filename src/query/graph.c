// The questions about the heap graph of the view's snapshot.
#include <stdlib.h>

#include "analyze/block_ages.h"
#include "analyze/retainers.h"
#include "query/handlers.h"

// A long path keeps this many steps at each end, and its middle is left out.
enum { STEPS_AT_EACH_END = 20 };

// Building a graph is slow, and one command asks many questions of it, so the last one is kept.
static emheap_heap_graph graph;
static const emheap_recording *graph_recording;
static uint32_t graph_snapshot;

void emheap_drop_cached_graph(void) {
  emheap_heap_graph_free(&graph);
  graph_recording = NULL;
}

const emheap_heap_graph *emheap_load_graph(const emheap_recording *recording, uint32_t snapshot) {
  if (snapshot == 0 || emheap_graph_at(recording, snapshot).size == 0) {
    return NULL;
  }
  if (graph_recording != recording || graph_snapshot != snapshot) {
    emheap_drop_cached_graph();
    emheap_source source = emheap_graph_at(recording, snapshot);
    graph = emheap_heap_graph_build(recording, &source);
    graph_recording = recording;
    graph_snapshot = snapshot;
  }
  return &graph;
}

// Makes `graph` that of the request's view. False if its snapshot has none.
static bool load_graph(const emheap_request *request) {
  return emheap_load_graph(request->recording, request->view.snapshot) != NULL;
}

// The vertices' names, which rows refer to by index. Name ids count from 1.
static void put_names(emheap_json_writer *answer) {
  emheap_json_begin_array(answer, "names");
  emheap_json_put_string(answer, NULL, emheap_string_of(""));
  for (uint32_t name = 1; name <= graph.names.count; name++) {
    emheap_json_put_string(answer, NULL, emheap_interned(&graph.names, name));
  }
  emheap_json_end_array(answer);
}

static void put_reach_totals(emheap_json_writer *answer, const bool *selected) {
  struct emheap_reach_row totals[EMHEAP_REACHES] = {{0}};
  for (uint32_t i = 0; i < graph.block_count; i++) {
    const emheap_heap_vertex *block = &graph.vertices[i];
    if (selected[i]) {
      totals[block->reach].blocks++;
      totals[block->reach].bytes += (double)block->size;
    }
  }
  emheap_json_begin_array(answer, "totals");
  for (int reach = 0; reach < EMHEAP_REACHES; reach++) {
    emheap_json_put_numbers(answer, NULL, &totals[reach], sizeof totals[reach]);
  }
  emheap_json_end_array(answer);
}

// By vertex: whether it is a block that the request asks for. NULL if that cannot be known. The
// caller frees the array.
static bool *select_blocks(const emheap_request *request) {
  uint32_t last = request->view.snapshot;
  uint32_t up_to = emheap_request_index(request, "bornUpTo", last + 1, last);
  uint32_t after = emheap_request_index(request, "bornAfter", up_to + 1, 0);
  bool *selected = emheap_blocks_born_between(request->recording, last, &graph, after, up_to);
  bool *by_stack = emheap_selected_stacks(&request->view.filter);
  for (uint32_t i = 0; selected && i < graph.block_count; i++) {
    selected[i] &= by_stack[graph.vertices[i].stack];
  }
  free(by_stack);
  return selected;
}

// "groups" is the tree of emheap_retainers, by shortest path unless the request has "byDominator".
// "totals" has a row for each emheap_reach. The request may narrow the blocks to those that were
// born between the marks "bornAfter" and "bornUpTo".
const char *emheap_answer_retainers(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  emheap_json_writer *answer = request->answer;
  bool *selected = select_blocks(request);
  if (!selected) {
    return emheap_why_no_ages(request->recording);
  }
  emheap_buffer groups =
      emheap_group_retainers(&graph, emheap_request_flag(request, "byDominator"), selected);
  emheap_json_begin_object(answer, NULL);
  put_names(answer);
  put_reach_totals(answer, selected);
  emheap_json_begin_array(answer, "groups");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_retainer, groups); i++) {
    emheap_retainer group = EMHEAP_ITEMS(emheap_retainer, groups)[i];
    EMHEAP_PUT_ROW(answer, emheap_retainer_row, .parent = group.parent, .name = group.name,
                   .blocks = group.blocks, .bytes = (double)group.bytes,
                   .retained_bytes = (double)group.retained_bytes,
                   .example = group.example == EMHEAP_NO_VERTEX ? -1.0 : group.example,
                   .reach = group.reach);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
  emheap_buffer_free(&groups);
  free(selected);
  return NULL;
}

// A PathStep of js/analysis/types.d.ts. Commands print it as it stands, so its keys are public.
static void put_step(emheap_json_writer *answer, const emheap_heap_vertex *vertex) {
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_string(answer, "name", emheap_interned(&graph.names, vertex->name));
  emheap_json_put_number(answer, "retainedBytes", (double)vertex->retained);
  if (vertex->stack) {
    emheap_json_put_number(answer, "address", (double)vertex->address);
    emheap_json_put_number(answer, "size", (double)vertex->size);
  }
  // An offset is of use only within a block or a static variable.
  if (vertex->edge != EMHEAP_NO_VERTEX && graph.vertices[vertex->parent].kind < EMHEAP_STACK_ROOT) {
    emheap_json_put_number(answer, "offset", graph.offsets[vertex->edge]);
  }
  emheap_json_end_object(answer);
}

// "steps" is a shortest path, from the request's "vertex" back to a root. "stack" is the one that
// allocated the vertex.
const char *emheap_answer_path(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  emheap_json_writer *answer = request->answer;
  uint32_t top = emheap_top_vertex(&graph);
  uint32_t start = emheap_request_index(request, "vertex", top, top);
  uint32_t length = 0;
  for (uint32_t at = start; at != top; at = graph.vertices[at].parent) {
    length++;
  }
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_stack(answer, "stack", request->recording, graph.vertices[start].stack);
  emheap_json_begin_array(answer, "steps");
  for (uint32_t at = start, i = 0; at != top; at = graph.vertices[at].parent, i++) {
    if (i < STEPS_AT_EACH_END || i + STEPS_AT_EACH_END >= length) {
      put_step(answer, &graph.vertices[at]);
    } else if (i == STEPS_AT_EACH_END) {
      emheap_json_begin_object(answer, NULL);
      emheap_json_put_number(answer, "skipped", length - 2 * STEPS_AT_EACH_END);
      emheap_json_end_object(answer);
    }
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
  return NULL;
}

// The tables' ids count from 1, and 0 is the top.
static uint32_t id_of(uint32_t vertex) {
  return vertex == emheap_top_vertex(&graph) ? 0 : vertex + 1;
}

// "rows" has each selected block, and every root.
const char *emheap_answer_blocks(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  emheap_json_writer *answer = request->answer;
  bool *selected = emheap_selected_stacks(&request->view.filter);
  emheap_json_begin_object(answer, NULL);
  put_names(answer);
  emheap_json_begin_array(answer, "rows");
  for (uint32_t i = 0; i < emheap_top_vertex(&graph); i++) {
    const emheap_heap_vertex *vertex = &graph.vertices[i];
    if (!vertex->stack || selected[vertex->stack]) {
      EMHEAP_PUT_ROW(answer, emheap_vertex_row, .id = id_of(i), .name = vertex->name,
                     .address = (double)vertex->address, .size = (double)vertex->size,
                     .retained_bytes = (double)vertex->retained,
                     .node = vertex->stack ? emheap_node_of(request->recording, vertex->stack) : 0,
                     .reach = vertex->reach, .parent = id_of(vertex->parent),
                     .dominator = id_of(graph.dominators[i]));
    }
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
  free(selected);
  return NULL;
}

// A table of the pointers that the app's scan found.
const char *emheap_answer_links(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t from = 0; from < graph.scanned_count; from++) {
    for (uint32_t edge = graph.links.first[from]; edge < graph.links.first[from + 1]; edge++) {
      EMHEAP_PUT_ROW(request->answer, emheap_link_row, .from = id_of(from),
                     .to = id_of(graph.links.targets[edge]), .offset = graph.offsets[edge]);
    }
  }
  emheap_json_end_array(request->answer);
  return NULL;
}

// The questions about a snapshot's heap graph.
#include <stdlib.h>

#include "analyze/retainers.h"
#include "query/query.h"

// Of a longer path, the middle is left out.
enum { PATH_END = 20 };

static emheap_heap_graph graph;
static const emheap_recording *graph_recording;
static uint32_t graph_snapshot;

void emheap_forget_graph(void) {
  emheap_heap_graph_free(&graph);
  graph_recording = NULL;
}

static bool load_graph(const emheap_request *request) {
  uint32_t snapshot = request->view.snapshot;
  if (snapshot == 0 || emheap_graph_at(request->recording, snapshot).size == 0) {
    return false;
  }
  if (graph_recording != request->recording || graph_snapshot != snapshot) {
    emheap_forget_graph();
    graph = emheap_heap_graph_at(request->recording, snapshot);
    graph_recording = request->recording;
    graph_snapshot = snapshot;
  }
  return true;
}

static void put_names(const emheap_request *request) {
  emheap_put(request->answer, "{\"names\":[\"\"");
  for (uint32_t name = 1; name <= graph.names.count; name++) {
    emheap_put_string(request->answer, ",", emheap_interned(&graph.names, name));
  }
  emheap_put(request->answer, "]");
}

// The totals are the blocks and bytes of each reach. A group is its parent, name, count, size,
// total, example and reach.
const char *emheap_answer_retainers(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  bool *selected = emheap_selected_stacks(&request->view.selection);
  double totals[EMHEAP_UNREACHABLE + 1][2] = {{0}};
  for (uint32_t i = 0; i < graph.block_count; i++) {
    const emheap_held_block *block = &graph.vertices[i];
    totals[block->reach][0] += selected[block->stack];
    totals[block->reach][1] += selected[block->stack] ? (double)block->size : 0;
  }
  put_names(request);
  emheap_table rows = emheap_begin_table(request, ",\"totals\":");
  for (int reach = EMHEAP_REACHABLE; reach <= EMHEAP_UNREACHABLE; reach++) {
    emheap_put_row(&rows, totals[reach], sizeof totals[reach]);
  }
  emheap_end_table(&rows, "");
  emheap_buffer groups = emheap_group_retainers(
      &graph, emheap_json_is_true(emheap_json_member(request->json, "byDominator")), selected);
  rows = emheap_begin_table(request, ",\"groups\":");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_retainer, groups); i++) {
    emheap_retainer group = EMHEAP_ITEMS(emheap_retainer, groups)[i];
    EMHEAP_PUT_ROW(&rows, group.parent, group.name, group.count, (double)group.size,
                   (double)group.total, group.example == EMHEAP_NO_VERTEX ? -1.0 : group.example,
                   group.reach - EMHEAP_REACHABLE);
  }
  emheap_buffer_free(&groups);
  free(selected);
  return emheap_end_table(&rows, "}");
}

static void put_step(emheap_writer *answer, const char *before, const emheap_held_block *own) {
  emheap_put(answer, before);
  emheap_put_string(answer, "{\"name\":", emheap_interned(&graph.names, own->name));
  emheap_put_figure(answer, ",\"retainedBytes\":", (double)own->retained);
  if (own->stack) {
    emheap_put_figure(answer, ",\"address\":", (double)own->address);
    emheap_put_figure(answer, ",\"size\":", (double)own->size);
  }
  if (own->edge != EMHEAP_NO_VERTEX && graph.vertices[own->parent].kind < EMHEAP_STACK_ROOT) {
    emheap_put_figure(answer, ",\"offset\":", graph.offsets[own->edge]);
  }
  emheap_put(answer, "}");
}

// From the request's "vertex" up to its root.
const char *emheap_answer_path(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  uint32_t top = graph.links.count - 1;
  uint32_t start = emheap_json_index(emheap_json_member(request->json, "vertex"), top, top);
  uint32_t length = 0;
  for (uint32_t at = start; at != top; at = graph.vertices[at].parent) {
    length++;
  }
  emheap_put_stack(request->answer, "{\"stack\":", request->recording, graph.vertices[start].stack);
  emheap_put(request->answer, ",\"steps\":[");
  for (uint32_t at = start, i = 0; at != top; at = graph.vertices[at].parent, i++) {
    if (i < PATH_END || i + PATH_END >= length) {
      put_step(request->answer, i > 0 ? "," : "", &graph.vertices[at]);
    } else if (i == PATH_END) {
      emheap_put_figure(request->answer, ",{\"skipped\":", length - 2 * PATH_END);
      emheap_put(request->answer, "}");
    }
  }
  emheap_put(request->answer, "]}");
  return NULL;
}

// Vertex, name, address, size, retained size, node (0 for a root), reach, parent and dominator.
const char *emheap_answer_blocks(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  bool *selected = emheap_selected_stacks(&request->view.selection);
  uint32_t top = graph.links.count - 1;
  put_names(request);
  emheap_table rows = emheap_begin_table(request, ",\"rows\":");
  for (uint32_t i = 0; i < top; i++) {
    const emheap_held_block *own = &graph.vertices[i];
    if (!own->stack || selected[own->stack]) {
      EMHEAP_PUT_ROW(&rows, i + 1, own->name, (double)own->address, (double)own->size,
                     (double)own->retained,
                     own->stack ? emheap_stats_of(request->recording, own->stack)->node : 0,
                     own->reach - EMHEAP_REACHABLE, own->parent == top ? 0 : own->parent + 1,
                     graph.dominators[i] == top ? 0 : graph.dominators[i] + 1);
    }
  }
  free(selected);
  return emheap_end_table(&rows, "}");
}

// From, to and offset, for the pointers that the scan found.
const char *emheap_answer_links(const emheap_request *request) {
  if (!load_graph(request)) {
    return EMHEAP_NO_GRAPH;
  }
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t from = 0; from < graph.block_count || graph.vertices[from].kind; from++) {
    for (uint32_t edge = graph.links.first[from]; edge < graph.links.first[from + 1]; edge++) {
      EMHEAP_PUT_ROW(&rows, from + 1, graph.links.targets[edge] + 1, graph.offsets[edge]);
    }
  }
  return emheap_end_table(&rows, "");
}

#include "wasm/call_graph.h"

#include <stdlib.h>

typedef struct {
  uint32_t ends[2]; // by CALLER and CALLEE
} edge;

enum { CALLER, CALLEE };

static uint32_t signature_vertex(const emheap_module *module, uint32_t type) {
  return module->function_count + emheap_module_type(module, type)->signature - 1;
}

// The blocks that are open at one point of a function.
typedef struct {
  uint32_t depth;
  uint32_t loop_depth; // of the outermost open loop; 0 if there is none
  bool follows_try;
} nesting;

static void follow_nesting(nesting *open, uint32_t opcode) {
  bool is_try = opcode == OP_TRY || opcode == OP_TRY_TABLE;
  open->follows_try |= is_try;
  open->depth += is_try || opcode == OP_BLOCK || opcode == OP_LOOP || opcode == OP_IF;
  if (opcode == OP_LOOP && !open->loop_depth) {
    open->loop_depth = open->depth;
  } else if ((opcode == OP_END || opcode == OP_DELEGATE) && open->depth-- == open->loop_depth) {
    open->loop_depth = 0;
  }
}

static void read_calls(emheap_call_graph *graph, emheap_module *module, emheap_reader body) {
  emheap_read_locals(&body);
  nesting open = {0};
  while (emheap_has_more(&body)) {
    emheap_skip_plain_instructions(&body);
    emheap_call call = {.offset = emheap_module_offset(module, body.at)};
    emheap_instruction instruction = emheap_read_instruction(&body);
    bool indirect = emheap_is_indirect_call(instruction);
    follow_nesting(&open, instruction.opcode);
    bool is_by_reference = emheap_is_reference_call(instruction);
    graph->has_unknown_callees |= instruction.opcode == OP_TABLE_SET || is_by_reference;
    if (!indirect && !emheap_is_direct_call(instruction) && instruction.opcode != OP_REF_FUNC) {
      continue;
    }
    if (instruction.index >= (indirect ? module->type_count : module->function_count)) {
      emheap_reject(&body, "a call's target is out of range");
    } else if (instruction.opcode == OP_REF_FUNC) {
      emheap_module_function(module, instruction.index)->is_in_table = true;
    } else {
      call.target = indirect ? signature_vertex(module, instruction.index) : instruction.index;
      call.is_through_table_zero = indirect && !is_by_reference && instruction.table == 0;
      call.may_repeat = open.loop_depth > 0 || open.follows_try;
      call.never_returns = emheap_has_more(&body) && *body.at == OP_UNREACHABLE;
      call.is_tail = emheap_is_tail_call(instruction);
      emheap_append(&graph->calls, &call, sizeof call);
    }
  }
}

// Groups the edges by their end `from`, with a counting sort.
static emheap_edges adjacency_lists(const emheap_buffer *all, uint32_t vertex_count, int from) {
  const edge *edges = EMHEAP_ITEMS(edge, *all);
  uint32_t count = EMHEAP_COUNT(edge, *all);
  emheap_edges index = {.first = emheap_new_array(vertex_count + 1, sizeof(uint32_t)),
                        .list = emheap_new_array(count, sizeof(uint32_t))};
  for (uint32_t i = 0; i < count; i++) {
    index.first[edges[i].ends[from]]++;
  }
  for (uint32_t vertex = 1; vertex <= vertex_count; vertex++) {
    index.first[vertex] += index.first[vertex - 1];
  }
  for (uint32_t i = 0; i < count; i++) {
    index.list[--index.first[edges[i].ends[from]]] = edges[i].ends[1 - from];
  }
  return index;
}

void emheap_call_graph_build(emheap_call_graph *graph, emheap_module *module) {
  *graph = (emheap_call_graph){.vertex_count = module->function_count + module->type_count,
                               .first_call =
                                   emheap_new_array(module->function_count + 1, sizeof(uint32_t))};
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    read_calls(graph, module, emheap_module_function(module, i)->body);
    graph->first_call[i + 1] = EMHEAP_COUNT(emheap_call, graph->calls);
  }

  emheap_buffer edges = {0};
  for (uint32_t i = 0; i < module->function_count; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      emheap_append(&edges, &(edge){{i, emheap_call_at(graph, call)->target}}, sizeof(edge));
    }
    if (function->is_in_table) {
      edge into_table = {{signature_vertex(module, function->type), i}};
      emheap_append(&edges, &into_table, sizeof into_table);
    }
  }
  graph->callees = adjacency_lists(&edges, graph->vertex_count, CALLER);
  graph->callers = adjacency_lists(&edges, graph->vertex_count, CALLEE);
  emheap_buffer_free(&edges);
}

void emheap_call_graph_reach(const emheap_call_graph *graph, const emheap_edges *edges,
                             bool *reached, const bool *blocked) {
  uint32_t *pending = emheap_new_array(graph->vertex_count, sizeof *pending);
  uint32_t count = 0;
  for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
    if (reached[vertex]) {
      pending[count++] = vertex;
    }
  }
  while (count > 0) {
    uint32_t vertex = pending[--count];
    for (uint32_t i = edges->first[vertex]; i < edges->first[vertex + 1]; i++) {
      uint32_t next = edges->list[i];
      if (!reached[next] && !blocked[next]) {
        reached[next] = true;
        pending[count++] = next;
      }
    }
  }
  free(pending);
}

void emheap_call_graph_free(emheap_call_graph *graph) {
  emheap_buffer_free(&graph->calls);
  free(graph->first_call);
  free(graph->callees.first);
  free(graph->callees.list);
  free(graph->callers.first);
  free(graph->callers.list);
}

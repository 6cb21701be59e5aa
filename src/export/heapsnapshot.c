// Chrome DevTools' heap snapshot. Its reader needs the keys in this order.
//
// The nodes are the top, the holder of what JS may hold, the blocks, and the roots. The strings are
// two fixed ones, the small offsets, each function's name and file, and the graph's own names.
#include "export/formats.h"
#include "model/stack_callers.h"
#include "recording/graph.h"

enum { NODE_FIELDS = 6, FIRST_BLOCK = 2 };
enum { NATIVE = 8, SYNTHETIC = 9 };
enum { ELEMENT = 1, PROPERTY = 2 };
enum {
  FIRST_OFFSET = 2,
  OFFSET_STEP = 4,
  NAMED_OFFSETS = 256,
  FIRST_FUNCTION = FIRST_OFFSET + NAMED_OFFSETS
};

// V8 keeps as many, and DevTools reads the tree by recursion.
enum { TRACE_DEPTH = 64 };

static const char META[] =
    "{\"snapshot\":{\"meta\":{"
    "\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\",\"trace_node_id\"],"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\","
    "\"number\",\"native\",\"synthetic\",\"concatenated string\",\"sliced string\"],"
    "\"string\",\"number\",\"number\",\"number\",\"number\"],"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\","
    "\"weak\"],"
    "\"string_or_number\",\"node\"],"
    "\"trace_function_info_fields\":[\"function_id\",\"name\",\"script_name\",\"script_id\","
    "\"line\",\"column\"],"
    "\"trace_node_fields\":[\"id\",\"function_info_index\",\"count\",\"size\",\"children\"]},";

static const emheap_text_style JSON = {.escape = emheap_escape_json};

typedef struct {
  emheap_writer *writer;
  emheap_snapshot *snapshot;
  const emheap_frames *frames;
  uint32_t blocks, script_blocks, roots, functions;
  uint64_t links;
  bool in_list;
} export_state;

static emheap_graph_reader read_graph(const export_state *state) {
  return emheap_read_graph(state->snapshot->graph, state->snapshot->profile_stack_count);
}

static void begin_list(export_state *state, const char *text) {
  emheap_put(state->writer, text);
  state->in_list = false;
}

static void put_numbers(export_state *state, const uint64_t *numbers, size_t size) {
  for (size_t i = 0; i < size / sizeof *numbers; i++) {
    emheap_put(state->writer, state->in_list ? "," : "");
    emheap_put_number(state->writer, numbers[i]);
    state->in_list = true;
  }
}

#define PUT(state, ...)                                                                            \
  put_numbers(state, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static uint32_t count_links(emheap_graph_reader *reader) {
  uint32_t count = 0;
  for (emheap_link link; emheap_next_link(reader, &link);) {
    count++;
  }
  return count;
}

// A stack's hash is set to the function that names its blocks, if it has any.
static void count_all(export_state *state) {
  emheap_snapshot_clear(state->snapshot);
  emheap_snapshot_find_used(state->snapshot);
  for (uint32_t id = 0; (id = emheap_id_set_next(&state->frames->used_functions, id));) {
    state->functions++;
  }
  for (emheap_graph_reader reader = read_graph(state); emheap_next_vertex(&reader);) {
    state->links += count_links(&reader);
    state->script_blocks += reader.vertex.kind == EMHEAP_SCRIPT_BLOCK;
    state->roots += !reader.vertex.stack;
    if (reader.vertex.stack) {
      emheap_snapshot_stack *stack = emheap_snapshot_stack_of(state->snapshot, reader.vertex.stack);
      stack->hash =
          stack->hash ? stack->hash : emheap_owner_of(state->snapshot->profile, stack->node);
      state->blocks++;
    }
  }
}

static uint32_t rank_of(const export_state *state, uint32_t function) {
  return emheap_id_set_rank(&state->frames->used_functions, function);
}

// Comparison matches blocks by id, and the timeline counts the odd ones.
static void put_nodes(export_state *state) {
  begin_list(state, "},\n\"nodes\":[");
  PUT(state, SYNTHETIC, 0, 1, 0, state->roots + 1, 0);
  PUT(state, SYNTHETIC, 1, 2, 0, state->script_blocks, 0);
  for (emheap_graph_reader reader = read_graph(state); emheap_next_vertex(&reader);) {
    const emheap_vertex *vertex = &reader.vertex;
    uint32_t name = FIRST_FUNCTION + 2 * state->functions + vertex->name - 1;
    if (!vertex->name) {
      name = FIRST_FUNCTION +
             2 * rank_of(state,
                         (uint32_t)emheap_snapshot_stack_of(state->snapshot, vertex->stack)->hash);
    }
    uint32_t id =
        vertex->stack ? 2 * (uint32_t)vertex->serial + 1 : 2 * (reader.count - state->blocks + 1);
    uint32_t links = count_links(&reader);
    PUT(state, vertex->stack ? NATIVE : SYNTHETIC, name, id, vertex->size, links, vertex->stack);
  }
}

static void put_edge(export_state *state, uint32_t type, uint64_t name, uint32_t node) {
  PUT(state, type, name, (uint64_t)node * NODE_FIELDS);
}

static void put_edges(export_state *state) {
  begin_list(state, "],\n\"edges\":[");
  put_edge(state, ELEMENT, 0, 1);
  for (uint32_t root = 0; root < state->roots; root++) {
    put_edge(state, ELEMENT, root + 1, FIRST_BLOCK + state->blocks + root);
  }
  for (emheap_graph_reader reader = read_graph(state); emheap_next_vertex(&reader);) {
    if (reader.vertex.kind == EMHEAP_SCRIPT_BLOCK) {
      put_edge(state, ELEMENT, reader.count, FIRST_BLOCK + reader.count - 1);
    }
  }
  for (emheap_graph_reader reader = read_graph(state); emheap_next_vertex(&reader);) {
    for (emheap_link link; emheap_next_link(&reader, &link);) {
      bool named =
          reader.vertex.kind < EMHEAP_HANDLE_ROOT && link.offset / OFFSET_STEP < NAMED_OFFSETS;
      put_edge(state, named ? PROPERTY : ELEMENT,
               named ? FIRST_OFFSET + link.offset / OFFSET_STEP : link.offset,
               FIRST_BLOCK + link.target);
    }
  }
}

static void put_function_infos(export_state *state) {
  begin_list(state, "],\n\"trace_function_infos\":[");
  PUT(state, 0, 0, 0, 0, 0, 0);
  for (uint32_t i = 0; i < state->functions; i++) {
    PUT(state, i + 1, FIRST_FUNCTION + 2 * i, FIRST_FUNCTION + 2 * i + 1, 0, 0, 0);
  }
}

// Each stack is a branch of its own, which DevTools merges. Its leaf's id is its stack.
static void put_trace(export_state *state, uint32_t stack, uint64_t *next_id) {
  const emheap_profile *profile = state->snapshot->profile;
  const emheap_stack_stats *own = emheap_stack_stats_at(&profile->stacks, stack);
  uint32_t functions[TRACE_DEPTH];
  uint32_t depth = 0;
  emheap_stack_walk walk = emheap_stack_walk_from(profile, own->node);
  for (emheap_shown_frame step; depth < TRACE_DEPTH && emheap_stack_walk_next(&walk, &step);) {
    functions[depth++] = rank_of(state, step.function) + 1;
  }
  for (uint32_t i = depth; i-- > 0;) {
    if (i > 0) {
      ++*next_id;
      PUT(state, *next_id, functions[i], 0, 0);
    } else {
      PUT(state, stack, functions[i], own->counts.metrics[EMHEAP_TOTAL_BLOCKS],
          own->counts.metrics[EMHEAP_TOTAL_BYTES]);
    }
    begin_list(state, ",[");
  }
  for (; depth > 0; depth--) {
    emheap_put(state->writer, "]");
    state->in_list = true;
  }
}

static void put_trace_tree(export_state *state) {
  uint64_t next_id = state->snapshot->profile_stack_count + 1;
  begin_list(state, "],\n\"trace_tree\":[");
  PUT(state, next_id, 0, 0, 0);
  begin_list(state, ",[");
  for (uint32_t stack = 1; stack <= state->snapshot->profile_stack_count; stack++) {
    if (emheap_snapshot_stack_of(state->snapshot, stack)->hash) {
      put_trace(state, stack, &next_id);
    }
  }
  emheap_put(state->writer, "]");
}

static void put_graph_name(const export_state *state, const emheap_vertex *vertex) {
  char text[EMHEAP_MAX_GRAPH_NAME];
  uint32_t size = vertex->text.size < sizeof text ? vertex->text.size : sizeof text;
  state->snapshot->graph->read(state->snapshot->graph->context, vertex->text.at, text, size);
  emheap_put(state->writer, emheap_root_prefix(vertex->kind));
  emheap_put_text(state->writer, NULL, (emheap_text){.bytes = text, .size = size}, JSON);
  emheap_put(state->writer, emheap_root_suffix(vertex->kind));
}

static void put_strings(const export_state *state) {
  static const char NEXT[] = "\",\n\"";
  static const char HEX[] = "0123456789abcdef";
  emheap_writer *writer = state->writer;
  emheap_put(writer, "],\n\"samples\":[],\n\"strings\":[\"");
  if (emheap_has_caveat(state->snapshot)) {
    emheap_put_caveat(writer, state->snapshot);
  }
  emheap_put(writer, "\",\"" EMHEAP_HELD_BY_SCRIPTS);
  for (uint32_t offset = 0; offset < NAMED_OFFSETS * OFFSET_STEP; offset += OFFSET_STEP) {
    const char digits[] = {HEX[offset >> 8], HEX[offset >> 4 & 15], HEX[offset & 15], 0};
    emheap_put(writer, "\",\"+0x");
    emheap_put(writer, digits + (offset < 256) + (offset < 16));
  }
  for (uint32_t id = 0; (id = emheap_id_set_next(&state->frames->used_functions, id));) {
    emheap_put(writer, NEXT);
    emheap_put_label(writer, state->frames, id, JSON);
    emheap_put(writer, NEXT);
    emheap_put_text(writer, state->frames, emheap_frames_function(state->frames, id).file, JSON);
  }
  for (emheap_graph_reader reader = read_graph(state); emheap_next_vertex(&reader);) {
    if (reader.vertex.has_new_name) {
      emheap_put(writer, NEXT);
      put_graph_name(state, &reader.vertex);
    }
  }
  emheap_put(writer, "\"]}\n");
}

void emheap_export_heapsnapshot(emheap_writer *writer, emheap_snapshot *snapshot) {
  export_state state = {
      .writer = writer, .snapshot = snapshot, .frames = &snapshot->profile->frames};
  count_all(&state);
  emheap_put(writer, META);
  begin_list(&state, "\"node_count\":");
  PUT(&state, (uint64_t)FIRST_BLOCK + state.blocks + state.roots);
  begin_list(&state, ",\"edge_count\":");
  PUT(&state, 1 + state.links + state.roots + state.script_blocks);
  begin_list(&state, ",\"trace_function_count\":");
  PUT(&state, state.functions + 1);
  put_nodes(&state);
  put_edges(&state);
  put_function_infos(&state);
  put_trace_tree(&state);
  put_strings(&state);
}

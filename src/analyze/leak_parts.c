#include "analyze/leak_parts.h"

#include <stdlib.h>

// A stack whose blocks rise by less than this, while its bytes do, has a buffer that grows.
static const double FEWEST_BLOCKS = 1e-6;

// What the leaking stacks that pass through a node, or through any line of a call, have in common.
typedef struct {
  uint32_t sites;   // how many lines of the user's allocate for them
  bool allocates;   // This is one of those lines.
  bool is_held;     // In the graph, a leaked block holds a block of another of these stacks.
  bool constructs;  // A constructor that this calls leaks.
  bool is_object;   // All of them are taken for one object.
  uint32_t example; // of a call: one of its nodes
} tally;

uint32_t emheap_leak_of_vertex(const emheap_leak_parts *parts, uint32_t vertex) {
  const emheap_heap_graph *graph = parts->leaks->graph;
  return vertex < graph->block_count
             ? parts->leak_at[emheap_leaf_of(&parts->tree, graph->vertices[vertex].stack)]
             : 0;
}

bool emheap_can_hand_over(const emheap_code_tree *tree, uint32_t node) {
  uint32_t caller = tree->nodes[node].own_caller;
  return caller && !emheap_is_invoker(tree, emheap_callee_toward(tree, caller, node));
}

static void tally_stacks(emheap_leak_parts *parts, tally *nodes) {
  const emheap_leaks *leaks = parts->leaks;
  for (uint32_t i = 0; i < leaks->count; i++) {
    uint32_t leaf = emheap_leaf_of(&parts->tree, leaks->stacks[i].stack);
    tally *site = &nodes[emheap_site_node(&parts->tree, leaf)];
    parts->leak_at[leaf] = i + 1;
    site->sites = 1;
    site->allocates = true;
  }
  for (uint32_t block = 0; leaks->graph && block < leaks->graph->block_count; block++) {
    uint32_t own = emheap_leak_of_vertex(parts, block);
    uint32_t holder = emheap_leak_of_vertex(parts, leaks->graph->vertices[block].parent);
    if (own && holder && own != holder) {
      nodes[emheap_leaf_of(&parts->tree, leaks->stacks[own - 1].stack)].is_held = true;
    }
  }
}

static emheap_string folder_of(emheap_string file) {
  while (file.size > 0 && file.bytes[file.size - 1] != '/' && file.bytes[file.size - 1] != '\\') {
    file.size--;
  }
  return file;
}

// Whether a call is of a factory, whose result is all that leaks beneath it. A function that only
// calls others is taken for one if it is in another folder, as a library's is.
static bool is_factory(const emheap_leak_parts *parts, const tally *call) {
  const emheap_code_tree *tree = &parts->tree;
  const emheap_code_frame *code = emheap_code_at(tree, call->example);
  const emheap_code_frame *caller = emheap_code_at(tree, tree->nodes[call->example].own_caller);
  bool is_named = code->purpose == EMHEAP_PURPOSE_MAKES ||
                  (code->purpose == EMHEAP_PURPOSE_LOADS && caller->role == EMHEAP_ROLE_PLAIN);
  bool is_elsewhere = caller->role == EMHEAP_ROLE_PLAIN &&
                      !emheap_string_equals(folder_of(code->file), folder_of(caller->file));
  return call->sites > 1 && code->is_own && code->role == EMHEAP_ROLE_PLAIN && is_named &&
         (call->allocates || is_elsewhere) && (call->is_held || !parts->leaks->graph) &&
         emheap_can_hand_over(tree, call->example);
}

// Marks the nodes that make objects. Callees come first, so their sums are ready for their callers.
static void find_objects(emheap_leak_parts *parts, tally *nodes) {
  const emheap_code_tree *tree = &parts->tree;
  tally *calls = emheap_new_array(tree->call_count, sizeof *calls);
  for (uint32_t id = tree->node_count; id-- > 1;) {
    const emheap_code_node *node = &tree->nodes[id];
    const emheap_code_frame *code = emheap_code_at(tree, id);
    tally *own = &nodes[id];
    if (node->first != id) {
      continue;
    }
    // Without lines, a node stands for a whole function.
    own->is_object = own->allocates && code->is_own && code->role == EMHEAP_ROLE_PLAIN &&
                     (code->line > 0 || own->constructs);
    parts->calls[node->call].lines++;
    parts->calls[node->call].leaking_lines += own->sites > 0;
    parts->calls[node->call].path += (code->line_key * UINT32_C(0x9e3779b1)) ^ code->line_key >> 3;
    calls[node->call].sites += own->sites;
    calls[node->call].allocates |= own->allocates;
    calls[node->call].is_held |= own->is_held;
    calls[node->call].example = id;
    nodes[node->parent].sites += own->sites;
    nodes[node->parent].is_held |= own->is_held;
    nodes[node->own_caller].constructs |=
        own->sites > 0 && code->is_own && code->purpose == EMHEAP_PURPOSE_CONSTRUCTS;
  }
  for (uint32_t call = 1; call <= tree->call_count; call++) {
    if (is_factory(parts, &calls[call])) {
      nodes[tree->nodes[calls[call].example].own_caller].is_object = true;
    }
  }
  free(calls);
}

// Where the stacks through a node belong, and how many of the user's frames the node has.
typedef struct {
  uint32_t object; // the outermost node that makes one, since the last JavaScript frame; or 0
  uint32_t depth;
  uint32_t part; // that is at this node
} place;

static place *find_places(const emheap_code_tree *tree, const tally *nodes) {
  place *places = emheap_new_array(tree->node_count, sizeof *places);
  for (uint32_t id = 1; id < tree->node_count; id++) {
    const emheap_code_frame *code = emheap_code_at(tree, id);
    const place *above = &places[tree->nodes[id].parent];
    bool is_inside = above->object && code->role != EMHEAP_ROLE_SCRIPT;
    places[id].object = nodes[id].is_object ? id : 0;
    places[id].object = is_inside ? above->object : places[id].object;
    places[id].depth = above->depth + code->is_own;
  }
  return places;
}

static bool is_buffer(const emheap_ranked_stack *stack) {
  return stack->metrics[EMHEAP_LIVE_BLOCKS] < FEWEST_BLOCKS;
}

// Returns the part.
static uint32_t add_stack(emheap_leak_parts *parts, place *places, uint32_t index) {
  const emheap_code_tree *tree = &parts->tree;
  const emheap_ranked_stack *stacks = parts->leaks->stacks;
  const emheap_maker *maker = &parts->makers.items[parts->makers.of_stack[index]];
  uint32_t leaf = emheap_leaf_of(tree, stacks[index].stack);
  uint32_t node = places[leaf].object ? places[leaf].object : emheap_site_node(tree, leaf);
  // A JavaScript line may make several objects, so their parts are told apart by their invokers.
  uint32_t *id = &places[node].part;
  if (maker->class_name.size > 0 || (maker->is_certain && maker->type.size > 0)) {
    index = maker->object_stack;
    leaf = emheap_leaf_of(tree, stacks[index].stack);
    id = &places[maker->node].part;
    node = tree->nodes[maker->node].own_caller;
    node = node ? node : emheap_site_node(tree, leaf);
  } else {
    maker = NULL;
  }
  *id = *id ? *id : ++parts->count;
  emheap_leak_part *part = &parts->items[*id];
  if (!part->leaf || places[leaf].depth < places[part->leaf].depth) {
    *part = (emheap_leak_part){.node = node,
                               .stack = index,
                               .leaf = leaf,
                               .maker = maker,
                               .is_buffer = is_buffer(&stacks[index]),
                               .blamed = node};
  }
  return *id;
}

emheap_leak_parts emheap_find_leak_parts(const emheap_leaks *leaks) {
  emheap_leak_parts parts = {.leaks = leaks,
                             .tree = emheap_code_tree_build(&leaks->view.filter, true),
                             .of_stack = emheap_new_array(leaks->count, sizeof *parts.of_stack),
                             .items = emheap_new_array(leaks->count, sizeof *parts.items)};
  parts.makers = emheap_find_makers(&parts.tree, leaks->stacks, leaks->count, &leaks->classes);
  parts.calls = emheap_new_array(parts.tree.call_count, sizeof *parts.calls);
  parts.leak_at = emheap_new_array(parts.tree.node_count, sizeof *parts.leak_at);
  tally *nodes = emheap_new_array(parts.tree.node_count, sizeof *nodes);
  tally_stacks(&parts, nodes);
  find_objects(&parts, nodes);
  place *places = find_places(&parts.tree, nodes);
  for (uint32_t i = 0; i < leaks->count; i++) {
    parts.of_stack[i] = add_stack(&parts, places, i);
  }
  free(places);
  free(nodes);
  return parts;
}

void emheap_leak_parts_free(emheap_leak_parts *parts) {
  emheap_code_tree_free(&parts->tree);
  emheap_makers_free(&parts->makers);
  free(parts->calls);
  free(parts->leak_at);
  free(parts->of_stack);
  free(parts->items);
}

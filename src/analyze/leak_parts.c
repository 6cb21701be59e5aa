#include "analyze/leak_parts.h"

#include <stdlib.h>

// A stack whose blocks rise by less than this, while its bytes do, has a buffer that grows.
static const double FEWEST_BLOCKS = 1e-6;

// A block with this many pointers is taken for an array of them.
enum { BYTES_FOR_EACH_POINTER = 64 };

// What the leaking stacks that pass through a node, or through any line of a call, have in common.
typedef struct {
  uint32_t sites;   // how many lines of the user's allocate for them
  uint32_t direct;  // If this is one of those lines: 1 more than the index of such a stack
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

static bool is_buffer(const emheap_ranked_stack *stack) {
  return stack->metrics[EMHEAP_LIVE_BLOCKS] < FEWEST_BLOCKS;
}

bool emheap_has_true_pointers(const emheap_leak_parts *parts, uint32_t block) {
  const emheap_heap_graph *graph = parts->leaks->graph;
  const emheap_code_tree *tree = &parts->tree;
  uint64_t size = graph->vertices[block].size;
  uint64_t pointers = graph->links.first[block + 1] - graph->links.first[block];
  uint32_t leaf = emheap_leaf_of(tree, graph->vertices[block].stack);
  emheap_string allocator = emheap_code_at(tree, leaf)->name;
  emheap_string caller = emheap_code_at(tree, tree->nodes[leaf].parent)->name;
  return size <= EMHEAP_LARGEST_STRUCT || pointers * BYTES_FOR_EACH_POINTER >= size ||
         is_buffer(&parts->leaks->stacks[parts->leak_at[leaf] - 1]) ||
         emheap_string_equals(allocator, emheap_string_of("calloc")) ||
         (emheap_string_starts_with(allocator, "operator new(") &&
          !emheap_string_starts_with(emheap_without_return_type(caller), "std::"));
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
    parts->leak_at[leaf] = parts->leak_at[leaf] ? parts->leak_at[leaf] : i + 1;
    site->sites = 1;
    site->direct = site->direct ? site->direct : parts->leak_at[leaf];
  }
  for (uint32_t block = 0; leaks->graph && block < leaks->graph->block_count; block++) {
    uint32_t own = emheap_leak_of_vertex(parts, block);
    uint32_t parent = leaks->graph->vertices[block].parent;
    uint32_t holder = emheap_leak_of_vertex(parts, parent);
    if (own && holder && own != holder && emheap_has_true_pointers(parts, parent)) {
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
         (call->direct || is_elsewhere) && (call->is_held || !parts->leaks->graph) &&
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
    own->is_object = own->direct && code->is_own && code->role == EMHEAP_ROLE_PLAIN &&
                     (code->line > 0 || own->constructs);
    parts->calls[node->call].lines++;
    parts->calls[node->call].leaking_lines += own->sites > 0;
    parts->calls[node->call].path += (code->line_key * UINT32_C(0x9e3779b1)) ^ code->line_key >> 3;
    calls[node->call].sites += own->sites;
    calls[node->call].direct = own->direct ? own->direct : calls[node->call].direct;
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

static bool makes_object(const emheap_maker *maker) {
  return maker->class_name.size > 0 || (maker->is_certain && maker->type.size > 0);
}

static uint32_t root_of(uint32_t *links, uint32_t id) {
  while (links[id]) {
    links[id] = links[links[id]] ? links[links[id]] : links[id];
    id = links[id];
  }
  return id;
}

// A union-find of the leaking stacks, by 1 more than their indexes: those are together whose blocks
// point at each other's. NULL without a graph. The caller frees the array.
static uint32_t *link_stacks(const emheap_leak_parts *parts) {
  const emheap_heap_graph *graph = parts->leaks->graph;
  uint32_t *links = graph ? emheap_new_array(parts->leaks->count, sizeof *links) : NULL;
  for (uint32_t block = 0; graph && block < graph->block_count; block++) {
    uint32_t from = emheap_leak_of_vertex(parts, block);
    for (uint32_t edge = graph->links.first[block]; from && edge < graph->links.first[block + 1];
         edge++) {
      uint32_t to = root_of(links, emheap_leak_of_vertex(parts, graph->links.targets[edge]));
      if (to && to != root_of(links, from)) {
        links[to] = root_of(links, from);
      }
    }
  }
  return links;
}

// Where the stacks through a node belong.
typedef struct {
  uint32_t object; // the outermost node that makes one, since the last JavaScript frame; or 0
  uint32_t anchor; // 1 more than the index of the stack of the object's own block, if that is known
  bool is_apart;   // They leak beneath an embind object, but are no part of it.
  uint32_t depth;  // how many of the user's frames the node has
  uint32_t part;   // that is at this node
} place;

// What the graph does not connect with an object is a leak of its own, wherever it was allocated.
static place *find_places(const emheap_leak_parts *parts, const tally *nodes) {
  const emheap_code_tree *tree = &parts->tree;
  uint32_t *links = link_stacks(parts);
  place *places = emheap_new_array(tree->node_count, sizeof *places);
  uint32_t *anchors = emheap_new_array(tree->call_count, sizeof *anchors);
  for (uint32_t i = 1; i <= parts->makers.count; i++) {
    const emheap_maker *maker = &parts->makers.items[i];
    uint32_t leaf = emheap_leaf_of(tree, parts->leaks->stacks[maker->object_stack].stack);
    anchors[tree->nodes[maker->node].call] =
        makes_object(maker) && maker->is_certain ? parts->leak_at[leaf] : 0;
  }
  for (uint32_t id = 1; id < tree->node_count; id++) {
    const emheap_code_frame *code = emheap_code_at(tree, id);
    place own = code->role == EMHEAP_ROLE_SCRIPT ? (place){0} : places[tree->nodes[id].parent];
    own.anchor = anchors[tree->nodes[id].call] ? anchors[tree->nodes[id].call] : own.anchor;
    if (links && own.anchor && nodes[id].direct &&
        root_of(links, own.anchor) != root_of(links, nodes[id].direct)) {
      own = (place){.is_apart = true};
    }
    if (!own.object && nodes[id].is_object) {
      own.object = id;
      own.anchor = own.anchor ? own.anchor : nodes[id].direct;
    }
    own.depth = places[tree->nodes[id].parent].depth + code->is_own;
    places[id] = own;
  }
  free(anchors);
  free(links);
  return places;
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
  if (makes_object(maker) && !places[leaf].is_apart) {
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
  place *places = find_places(&parts, nodes);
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

#include "analyze/owners.h"

#include <stdlib.h>
#include <string.h>

// The share of a part's blocks that its owner must hold in the graph.
static const double LEAST_HELD = 0.75;

enum {
  MOST_CALLERS = 8,  // of a part, in which an owner is looked for
  MOST_OBJECTS = 16, // of one call, that are tried
  MOST_LINES = 5,    // between an object of no known type and a line that uses the object
};

uint32_t emheap_line_beside(const emheap_leak_parts *parts, const emheap_leak_part *part,
                            uint32_t node) {
  const emheap_code_node *nodes = parts->tree.nodes;
  uint32_t line = emheap_callee_toward(&parts->tree, nodes[node].parent, part->leaf);
  return nodes[line].call == nodes[node].call ? line : 0;
}

static uint32_t root_of(emheap_leak_parts *parts, uint32_t id) {
  uint32_t root = id;
  while (parts->items[root].owner) {
    root = parts->items[root].owner;
  }
  for (uint32_t next; (next = parts->items[id].owner); id = next) {
    parts->items[id].owner = root;
  }
  return root;
}

// The line that calls a factory, if that is where the part is blamed; or else 0.
static uint32_t line_above_factory(const emheap_code_tree *tree, const emheap_leak_part *part) {
  emheap_purpose purpose = emheap_code_at(tree, part->blamed)->purpose;
  return (purpose == EMHEAP_PURPOSE_MAKES || purpose == EMHEAP_PURPOSE_LOADS) &&
                 emheap_can_hand_over(tree, part->blamed)
             ? tree->nodes[part->blamed].own_caller
             : 0;
}

// An embind object needs its own delete(), whoever points at it.
static void give(emheap_leak_parts *parts, uint32_t id, uint32_t owner) {
  emheap_leak_part *part = &parts->items[id];
  emheap_leak_part *holder = &parts->items[owner];
  if (part->owner || part->maker || root_of(parts, owner) == id) {
    return;
  }
  part->owner = owner;
  // That the factory's caller goes on to fill the object shows that the object is the caller's.
  uint32_t above = line_above_factory(&parts->tree, holder);
  if (above && !emheap_line_beside(parts, part, holder->blamed) &&
      emheap_line_beside(parts, part, above)) {
    holder->blamed = above;
  }
}

// ---- With a heap graph

typedef struct {
  double blocks, votes;
  uint32_t holder; // that has the most of the blocks, if any has over half
  uint32_t held;   // how many other parts have this one as their `holder`
} holding;

// By vertex: the nearest other part on its shortest path from a root, or 0. Also fills `part_of`.
// The caller frees the array.
static uint32_t *find_holders(const emheap_leak_parts *parts, uint32_t *part_of) {
  const emheap_heap_graph *graph = parts->leaks->graph;
  uint32_t *holder_of = emheap_new_array(graph->links.count, sizeof *holder_of);
  for (uint32_t i = 1; i < graph->links.count; i++) {
    uint32_t vertex = graph->order[i];
    uint32_t parent = graph->vertices[vertex].parent;
    uint32_t leak = emheap_leak_of_vertex(parts, vertex);
    part_of[vertex] = leak ? parts->of_stack[leak - 1] : 0;
    bool is_other = part_of[parent] && part_of[parent] != part_of[vertex];
    if (!is_other) {
      holder_of[vertex] = holder_of[parent];
    } else if (part_of[vertex] && emheap_has_true_pointers(parts, parent)) {
      holder_of[vertex] = part_of[parent];
    }
  }
  return holder_of;
}

// Boyer and Moore's vote for a majority, and then a count of the winner's votes.
static holding *count_holders(const emheap_leak_parts *parts) {
  const emheap_heap_graph *graph = parts->leaks->graph;
  uint32_t *part_of = emheap_new_array(graph->links.count, sizeof *part_of);
  uint32_t *holder_of = find_holders(parts, part_of);
  holding *holdings = emheap_new_array(parts->count, sizeof *holdings);
  for (uint32_t block = 0; block < graph->block_count; block++) {
    holding *own = &holdings[part_of[block]];
    own->holder = own->votes == 0 ? holder_of[block] : own->holder;
    own->votes += own->holder == holder_of[block] ? 1 : -1;
  }
  for (uint32_t id = 1; id <= parts->count; id++) {
    holdings[id].votes = 0;
  }
  for (uint32_t block = 0; block < graph->block_count; block++) {
    holding *own = &holdings[part_of[block]];
    own->blocks++;
    own->votes += own->holder == holder_of[block];
  }
  for (holding *own = holdings + 1; own <= holdings + parts->count; own++) {
    own->holder = own->votes >= LEAST_HELD * own->blocks ? own->holder : 0;
    holdings[own->holder].held++;
  }
  free(part_of);
  free(holder_of);
  return holdings;
}

// A container that unrelated code fills is a leak of its own, beside the leaks of that code.
static bool is_related(const emheap_leak_parts *parts, const emheap_leak_part *part,
                       const emheap_leak_part *holder, bool is_only_one) {
  const emheap_code_tree *tree = &parts->tree;
  uint32_t above = line_above_factory(tree, holder);
  emheap_string family = emheap_family_of(emheap_code_at(tree, holder->node)->name);
  if (holder->maker) {
    uint32_t invoker = parts->makers.items[parts->makers.of_stack[part->stack]].node;
    return emheap_mentions(emheap_code_at(tree, invoker)->name, holder->maker->type) ||
           emheap_is_method_of(emheap_code_at(tree, part->node)->name,
                               emheap_bare_type(holder->maker->type));
  }
  if (emheap_line_beside(parts, part, holder->blamed) ||
      emheap_line_beside(parts, part, holder->node) ||
      (above && emheap_line_beside(parts, part, above))) {
    return true;
  }
  if (holder->is_buffer && !is_only_one) {
    return false;
  }
  uint32_t above_part = line_above_factory(tree, part);
  return holder->is_buffer || emheap_line_beside(parts, holder, part->blamed) ||
         (above_part && emheap_line_beside(parts, holder, above_part) &&
          emheap_code_at(tree, holder->blamed)->purpose != EMHEAP_PURPOSE_UNKNOWN) ||
         (family.size > 0 &&
          emheap_string_equals(family, emheap_family_of(emheap_code_at(tree, part->node)->name)));
}

static void follow_graph(emheap_leak_parts *parts) {
  holding *holdings = count_holders(parts);
  for (uint32_t id = 1; id <= parts->count; id++) {
    uint32_t holder = holdings[id].holder;
    if (holder && holder != id &&
        is_related(parts, &parts->items[id], &parts->items[holder], holdings[holder].held == 1)) {
      give(parts, id, holder);
    }
  }
  free(holdings);
}

// ---- Without one

// A line that gets an object from a part.
typedef struct {
  uint32_t part, node;
  emheap_string type; // bare; empty if it is not known
  uint32_t next;      // in the same call: an index, or 0
} object;

typedef struct {
  emheap_buffer list;      // object, from index 1
  uint32_t *first_in_call; // an index, or 0
} objects;

static emheap_string callee_name(const emheap_code_tree *tree, uint32_t node, uint32_t leaf) {
  return emheap_code_at(tree, emheap_callee_toward(tree, node, leaf))->name;
}

static emheap_string type_from_callee(emheap_string callee) {
  static const char *const MAKERS[] = {"make_shared", "make_unique", NULL};
  emheap_name_parts name = emheap_split_name(callee);
  if (!emheap_is_library_name(callee)) {
    return emheap_product_of(callee);
  }
  if (emheap_name_matches(name.base, MAKERS)) {
    return emheap_bare_type(emheap_template_argument(emheap_without_return_type(callee), 0));
  }
  // A function of the standard library is a method of the type, or returns it.
  bool is_method = emheap_template_argument(name.scope, 0).size > 0;
  return emheap_bare_type(is_method ? name.scope : callee);
}

// A call's list has its latest lines first, because a line most likely uses the nearest object.
static void add_object(const emheap_leak_parts *parts, objects *found, object own) {
  const emheap_code_tree *tree = &parts->tree;
  uint32_t index = EMHEAP_COUNT(object, found->list);
  emheap_append(&found->list, &own, sizeof own);
  object *list = EMHEAP_ITEMS(object, found->list);
  uint32_t *link = &found->first_in_call[tree->nodes[own.node].call];
  for (int passed = 0;
       *link && passed < MOST_OBJECTS &&
       emheap_code_at(tree, list[*link].node)->line > emheap_code_at(tree, own.node)->line;
       passed++) {
    link = &list[*link].next;
  }
  list[index].next = *link;
  *link = index;
}

static bool copies_text(emheap_string function) {
  return emheap_count_shared_words(emheap_string_of("dup"), emheap_split_name(function).base) > 0;
}

// A `new` whose constructor allocates nothing, or a malloc of the size of a struct.
static bool is_untyped_object(const emheap_leak_parts *parts, const emheap_leak_part *part) {
  const double *metrics = parts->leaks->stacks[part->stack].metrics;
  emheap_string callee = callee_name(&parts->tree, part->node, part->leaf);
  return emheap_string_starts_with(callee, "operator new(") ||
         (emheap_purpose_of(callee) == EMHEAP_PURPOSE_ALLOCATES && !copies_text(callee) &&
          metrics[EMHEAP_LIVE_BYTES] <= EMHEAP_LARGEST_STRUCT * metrics[EMHEAP_LIVE_BLOCKS]);
}

static objects list_objects(const emheap_leak_parts *parts) {
  const emheap_code_tree *tree = &parts->tree;
  objects found = {.first_in_call = emheap_new_array(tree->call_count, sizeof(uint32_t))};
  emheap_append(&found.list, &(object){0}, sizeof(object));
  emheap_string *types = emheap_new_array(parts->count, sizeof *types);
  for (uint32_t i = 0; i < parts->leaks->count; i++) {
    uint32_t id = parts->of_stack[i];
    const emheap_leak_part *part = &parts->items[id];
    emheap_string callee =
        callee_name(tree, part->node, emheap_leaf_of(tree, parts->leaks->stacks[i].stack));
    if (part->maker) {
      types[id] = part->maker->type;
    } else if (types[id].size == 0 && emheap_purpose_of(callee) != EMHEAP_PURPOSE_ALLOCATES) {
      types[id] = type_from_callee(callee);
    }
  }
  for (uint32_t id = parts->count; id > 0; id--) {
    const emheap_leak_part *part = &parts->items[id];
    if (part->is_buffer) {
      continue;
    }
    if (types[id].size > 0 || is_untyped_object(parts, part)) {
      add_object(parts, &found, (object){.part = id, .node = part->node, .type = types[id]});
    }
    uint32_t above = part->blamed != part->node ? part->blamed : line_above_factory(tree, part);
    emheap_string type = types[id].size > 0 || !above
                             ? types[id]
                             : emheap_product_of(callee_name(tree, above, part->leaf));
    if (above && type.size > 0) {
      add_object(parts, &found, (object){.part = id, .node = above, .type = type});
    }
  }
  free(types);
  return found;
}

// Whether a container of the standard library, of which `callee` is a method, can hold the object.
static bool can_contain(emheap_string callee, const object *made) {
  emheap_string container = emheap_split_name(callee).scope;
  const char *arguments = memchr(container.bytes, '<', container.size);
  if (!arguments || !emheap_is_library_name(callee)) {
    return false;
  }
  emheap_string held = {arguments, container.size - (size_t)(arguments - container.bytes)};
  return made->type.size > 0 ? emheap_mentions(held, made->type)
                             : memchr(held.bytes, '*', held.size) != NULL;
}

// Whether an own function that a later line calls is taken to fill the object.
static bool fills(const emheap_leak_parts *parts, const emheap_code_frame *callee,
                  const object *made) {
  emheap_string scope = emheap_bare_type(emheap_split_name(callee->name).scope);
  bool is_method = made->type.size > 0
                       ? emheap_is_method_of(callee->name, made->type)
                       : scope.size > 0 && *scope.bytes >= 'A' && *scope.bytes <= 'Z';
  return is_method && callee->purpose != EMHEAP_PURPOSE_CONSTRUCTS &&
         callee->purpose != EMHEAP_PURPOSE_MAKES &&
         !emheap_string_equals(
             callee->name, callee_name(&parts->tree, made->node, parts->items[made->part].leaf));
}

// Strings and vectors do not leak by themselves, and nor do shared pointers but in a cycle. So
// these are taken for members of the object before them, as is a `strdup` just after a struct.
static bool is_member(const emheap_leak_parts *parts, emheap_string callee, const object *made) {
  static const char *const VALUES[] = {"basic_string", "vector", "function", NULL};
  static const char *const SHARES[] = {"make_shared", NULL};
  emheap_string maker = callee_name(&parts->tree, made->node, parts->items[made->part].leaf);
  if (emheap_name_matches(emheap_split_name(callee).base, SHARES)) {
    return emheap_name_matches(emheap_split_name(maker).base, SHARES);
  }
  if (!emheap_is_library_name(callee)) {
    return copies_text(callee) && made->type.size == 0;
  }
  return emheap_name_matches(type_from_callee(callee), VALUES) &&
         !emheap_name_matches(made->type, VALUES);
}

// `callee` is on a stack of the part `id`, and its caller is in the same call as the object's line.
static void relate(emheap_leak_parts *parts, uint32_t id, uint32_t callee, const object *made) {
  const emheap_code_tree *tree = &parts->tree;
  const emheap_leak_part *part = &parts->items[id];
  const emheap_code_frame *code = emheap_code_at(tree, callee);
  uint32_t line = tree->nodes[callee].parent;
  uint32_t made_at = emheap_code_at(tree, made->node)->line;
  uint32_t used_at = emheap_code_at(tree, line)->line;
  if (made->part == id || used_at < made_at ||
      (made->type.size == 0 && used_at > made_at + MOST_LINES)) {
    return;
  }
  if (emheap_is_invoker(tree, callee)) {
    emheap_string returned = parts->makers.items[parts->makers.of_stack[part->stack]].type;
    if (parts->items[made->part].maker && emheap_mentions(code->name, made->type) &&
        !emheap_string_equals(returned, made->type)) {
      give(parts, id, made->part);
    }
  } else if (line == part->node && can_contain(code->name, made)) {
    give(parts, made->part, id);
  } else if (code->is_own
                 ? fills(parts, code, made)
                 : line == part->node && !part->is_buffer && is_member(parts, code->name, made)) {
    give(parts, id, made->part);
  }
}

static void relate_to_call(emheap_leak_parts *parts, const objects *found, uint32_t id,
                           uint32_t callee) {
  const emheap_code_node *nodes = parts->tree.nodes;
  uint32_t next = found->first_in_call[nodes[nodes[callee].parent].call];
  for (int tried = 0; next && tried < MOST_OBJECTS; tried++) {
    const object *made = &EMHEAP_ITEMS(object, found->list)[next];
    relate(parts, id, callee, made);
    next = made->next;
  }
}

// A part's own line may call several functions, but its callers each call one.
static void follow_names(emheap_leak_parts *parts) {
  const emheap_code_tree *tree = &parts->tree;
  objects found = list_objects(parts);
  bool *is_done = emheap_new_array(tree->node_count, sizeof *is_done);
  for (uint32_t i = 0; i < parts->leaks->count; i++) {
    uint32_t id = parts->of_stack[i];
    uint32_t callee = emheap_callee_toward(tree, parts->items[id].node,
                                           emheap_leaf_of(tree, parts->leaks->stacks[i].stack));
    if (!is_done[callee]) {
      relate_to_call(parts, &found, id, callee);
    }
    is_done[callee] = true;
  }
  for (uint32_t id = 1; id <= parts->count; id++) {
    uint32_t line = parts->items[id].node;
    for (int callers = 0; tree->nodes[line].own_caller && callers < MOST_CALLERS; callers++) {
      relate_to_call(parts, &found, id,
                     emheap_callee_toward(tree, tree->nodes[line].own_caller, line));
      line = tree->nodes[line].own_caller;
    }
  }
  free(is_done);
  emheap_buffer_free(&found.list);
  free(found.first_in_call);
}

void emheap_find_owners(emheap_leak_parts *parts) {
  if (parts->leaks->graph) {
    follow_graph(parts);
  } else {
    follow_names(parts);
  }
  for (uint32_t id = 1; id <= parts->count; id++) {
    root_of(parts, id);
  }
}

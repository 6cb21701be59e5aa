#include "analyze/blame.h"

#include <math.h>
#include <stdlib.h>

// How many frames of a stack are looked at, from its leaf.
enum { MOST_FRAMES = 256 };

// Callers ask for different sizes if one's blocks are this many times as large as another's.
static const double OTHER_SIZE = 1.02;

// The stacks that are the same from their leaves up to one frame.
typedef struct {
  uint32_t caller;    // the line_key of the next own frame, in one of those that leak
  bool has_callers;   // They differ in that frame.
  double least, most; // their mean sizes of blocks
  // Indexed by `is_buffer`: whether one of the stacks is clean. A buffer that several callers
  // resize leaves some of their stacks empty, so for a buffer the stack's blocks must not get
  // larger.
  bool has_clean[2];
} suffix;

typedef struct {
  const emheap_leak_parts *parts;
  emheap_interner ids;         // of a shorter suffix, and the line_key that this one adds
  emheap_buffer suffixes;      // suffix, by id
  emheap_interner clean_paths; // of a suffix, and the `path` of a clean stack's call there
} suffix_tree;

static suffix *suffix_at(const suffix_tree *suffixes, uint32_t id) {
  return &EMHEAP_ITEMS(suffix, suffixes->suffixes)[id];
}

// 0 if no leaking stack has that suffix.
static uint32_t find_longer(const suffix_tree *suffixes, uint32_t shorter, uint32_t node) {
  const uint32_t step[] = {shorter, emheap_code_at(&suffixes->parts->tree, node)->line_key};
  return emheap_interner_find(&suffixes->ids, step, sizeof step);
}

static const emheap_call_facts *call_of(const emheap_leak_parts *parts, uint32_t node) {
  return &parts->calls[parts->tree.nodes[node].call];
}

static void add_leaking(suffix_tree *suffixes, const emheap_leak_part *part) {
  const emheap_code_tree *tree = &suffixes->parts->tree;
  const double *metrics = suffixes->parts->leaks->stacks[part->stack].metrics;
  double size = part->is_buffer ? 0 : metrics[EMHEAP_LIVE_BYTES] / metrics[EMHEAP_LIVE_BLOCKS];
  uint32_t id = 0;
  for (uint32_t node = part->leaf, frames = 0; node && frames < MOST_FRAMES; frames++) {
    const uint32_t step[] = {id, emheap_code_at(tree, node)->line_key};
    uint32_t caller = emheap_code_at(tree, tree->nodes[node].own_caller)->line_key;
    id = emheap_intern(&suffixes->ids, step, sizeof step);
    if (id == EMHEAP_COUNT(suffix, suffixes->suffixes)) {
      emheap_append(&suffixes->suffixes, &(suffix){.caller = caller, .least = size},
                    sizeof(suffix));
    }
    suffix *own = suffix_at(suffixes, id);
    own->has_callers |= own->caller != caller;
    own->least = fmin(own->least, size);
    own->most = fmax(own->most, size);
    node = tree->nodes[node].parent;
  }
}

static void add_clean(suffix_tree *suffixes, uint32_t node, bool keeps_size) {
  for (uint32_t id = 0; node && (id = find_longer(suffixes, id, node));) {
    suffix_at(suffixes, id)->has_clean[false] = true;
    suffix_at(suffixes, id)->has_clean[true] |= keeps_size;
    if (emheap_code_at(&suffixes->parts->tree, node)->is_own) {
      const uint32_t path[] = {id, call_of(suffixes->parts, node)->path};
      emheap_intern(&suffixes->clean_paths, path, sizeof path);
    }
    node = suffixes->parts->tree.nodes[node].parent;
  }
}

static void add_clean_stacks(suffix_tree *suffixes) {
  const emheap_leak_parts *parts = suffixes->parts;
  const emheap_recording *recording = parts->tree.recording;
  emheap_metrics *at_end = emheap_metrics_at(recording, parts->leaks->view.snapshot);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    const uint64_t *early = parts->leaks->earlier[stack].metrics;
    const uint64_t *all = at_end[stack].metrics;
    uint32_t leaf = emheap_leaf_of(&parts->tree, stack);
    if (!parts->leak_at[leaf] && all[EMHEAP_TOTAL_BLOCKS] > all[EMHEAP_LIVE_BLOCKS] &&
        all[EMHEAP_LIVE_BLOCKS] <= early[EMHEAP_LIVE_BLOCKS]) {
      add_clean(suffixes, leaf,
                early[EMHEAP_TOTAL_BLOCKS] > 0 &&
                    all[EMHEAP_TOTAL_BLOCKS] > early[EMHEAP_TOTAL_BLOCKS] &&
                    (double)all[EMHEAP_TOTAL_BYTES] * (double)early[EMHEAP_TOTAL_BLOCKS] <=
                        (double)early[EMHEAP_TOTAL_BYTES] * (double)all[EMHEAP_TOTAL_BLOCKS]);
    }
  }
  free(at_end);
}

// A function may also leak only for some of its input, as on an early return. Then the leaking call
// has allocated at other lines than any clean call has, or its name says that the block is its own.
static bool is_cleared(const suffix_tree *suffixes, uint32_t id, uint32_t node) {
  const emheap_code_tree *tree = &suffixes->parts->tree;
  const emheap_code_frame *code = emheap_code_at(tree, node);
  const emheap_call_facts *call = call_of(suffixes->parts, node);
  const uint32_t path[] = {id, call->path};
  bool is_export = code->role != emheap_code_at(tree, tree->nodes[node].own_caller)->role;
  if (code->purpose == EMHEAP_PURPOSE_MAKES || code->purpose == EMHEAP_PURPOSE_ALLOCATES) {
    return true;
  }
  if (code->purpose == EMHEAP_PURPOSE_ACTS && !suffix_at(suffixes, id)->has_callers) {
    return false;
  }
  return call->leaking_lines > 1 ||
         (emheap_interner_find(&suffixes->clean_paths, path, sizeof path) &&
          !(is_export && code->purpose == EMHEAP_PURPOSE_LOADS));
}

// For a function whose every caller leaks. One that frees some of what it allocates may have
// forgotten a member or its scratch space, whatever its name.
static bool looks_like_helper(const suffix *own, const emheap_code_frame *code,
                              const emheap_call_facts *call) {
  bool leaks_all = call->leaking_lines == call->lines;
  bool takes_size = own->least > 0 && own->most > OTHER_SIZE * own->least;
  switch (code->purpose) {
  case EMHEAP_PURPOSE_ALLOCATES:
    return true;
  case EMHEAP_PURPOSE_MAKES:
    return own->has_callers && leaks_all;
  case EMHEAP_PURPOSE_UNKNOWN:
  case EMHEAP_PURPOSE_LOADS:
    return own->has_callers && leaks_all && takes_size;
  case EMHEAP_PURPOSE_CONSTRUCTS:
  case EMHEAP_PURPOSE_ACTS:
    break;
  }
  return false;
}

// The outermost of the callers of `node`, up to and including `limit`, that is in the function of
// `like`; or 0. A JavaScript frame ends the search.
static uint32_t outermost_like(const emheap_code_tree *tree, uint32_t node, uint32_t limit,
                               uint32_t like) {
  uint32_t found = 0;
  for (int frames = 0; node >= limit && emheap_code_at(tree, node)->role == EMHEAP_ROLE_PLAIN &&
                       frames < MOST_FRAMES;
       frames++) {
    if (emheap_code_at(tree, node)->function_key == emheap_code_at(tree, like)->function_key) {
      found = node;
    }
    node = tree->nodes[node].own_caller;
  }
  return found;
}

// A recursive helper builds one result, so the line to blame is outside all of the recursion.
static uint32_t caller_of_helper(const emheap_code_tree *tree, uint32_t node) {
  uint32_t top = outermost_like(tree, node, 0, node);
  top = top ? top : node;
  while (top != node && outermost_like(tree, node, top, tree->nodes[top].own_caller)) {
    top = tree->nodes[top].own_caller;
  }
  return emheap_can_hand_over(tree, top) ? tree->nodes[top].own_caller : top;
}

static void blame_part(const suffix_tree *suffixes, emheap_leak_part *part) {
  const emheap_code_tree *tree = &suffixes->parts->tree;
  uint32_t id = 0;
  for (uint32_t node = part->leaf; node && (id = find_longer(suffixes, id, node));
       node = tree->nodes[node].parent) {
    if (node != part->blamed) {
      continue;
    }
    const suffix *own = suffix_at(suffixes, id);
    bool is_clean = own->has_clean[part->is_buffer];
    part->has_clean_caller |= is_clean;
    if (!emheap_can_hand_over(tree, node) ||
        !(is_clean ? is_cleared(suffixes, id, node)
                   : looks_like_helper(own, emheap_code_at(tree, node),
                                       call_of(suffixes->parts, node)))) {
      return;
    }
    part->blamed = caller_of_helper(tree, node);
  }
}

void emheap_blame_parts(emheap_leak_parts *parts) {
  suffix_tree suffixes = {.parts = parts};
  emheap_append(&suffixes.suffixes, &(suffix){0}, sizeof(suffix));
  for (uint32_t i = 1; i <= parts->count; i++) {
    add_leaking(&suffixes, &parts->items[i]);
  }
  add_clean_stacks(&suffixes);
  for (uint32_t i = 1; i <= parts->count; i++) {
    blame_part(&suffixes, &parts->items[i]);
  }
  emheap_interner_free(&suffixes.ids);
  emheap_interner_free(&suffixes.clean_paths);
  emheap_buffer_free(&suffixes.suffixes);
}

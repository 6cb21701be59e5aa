#include "model/profile.h"

#include <stdatomic.h>

#include "model/snapshot.h"

// Most formats spell each stack out, so a recursion that allocates at every level makes a file
// that grows with the square of its depth. Once the stacks together have DEEP_FRAMES_ALLOWED frames
// past DEPTH_ALWAYS_KEPT, a new deep stack keeps only its INNER_FRAMES_KEPT innermost.
enum { DEPTH_ALWAYS_KEPT = 256, DEEP_FRAMES_ALLOWED = 2 * 1000 * 1000, INNER_FRAMES_KEPT = 64 };

static emheap_node *node_at(const emheap_profile *profile, uint32_t node) {
  return emheap_call_tree_node(&profile->tree, node);
}

static uint64_t stack_memory(const emheap_profile *profile) {
  return (uint64_t)profile->tree.count * sizeof(emheap_node) +
         (uint64_t)profile->stacks.stack_count *
             (sizeof(emheap_stack_stats) + sizeof(emheap_snapshot_stack) + sizeof(emheap_metrics) +
              sizeof(emheap_heap_effects));
}

// Stacks may take half of the budget, so that they cannot starve the block table. A sampled one
// needs less.
static bool stacks_are_full(const emheap_profile *profile) {
  return stack_memory(profile) > profile->arena->budget / 4 * (profile->sample_interval ? 3 : 2);
}

static bool should_fold_recursion(const emheap_profile *profile) {
  return stack_memory(profile) > profile->arena->budget / 4;
}

// Returns the placeholder's frame, and notes the use so that the user can be warned.
static uint32_t use_placeholder(emheap_profile *profile, emheap_placeholder placeholder) {
  profile->placeholders_used |= 1U << placeholder;
  return profile->placeholders[placeholder];
}

static uint32_t use_unrecorded_node(emheap_profile *profile) {
  use_placeholder(profile, EMHEAP_PLACEHOLDER_NOT_RECORDED);
  return profile->unrecorded_node;
}

uint32_t emheap_profile_add_stack(emheap_profile *profile, uint32_t node, uint32_t heap) {
  uint32_t count = profile->stacks.stack_count + 1;
  if (!emheap_vector_reserve(&profile->snapshot_stacks, profile->arena, count,
                             sizeof(emheap_snapshot_stack)) ||
      !emheap_vector_reserve(&profile->recorded_metrics, profile->arena, count,
                             sizeof(emheap_metrics)) ||
      !emheap_vector_reserve(&profile->effects, profile->arena, count,
                             sizeof(emheap_heap_effects))) {
    return 0;
  }
  uint32_t stack = emheap_stack_table_add(&profile->stacks, profile->arena, node, heap);
  if (stack) {
    emheap_stack_stats_at(&profile->stacks, stack)->shard = node_at(profile, node)->shard;
  }
  return stack;
}

bool emheap_profile_add_growth(emheap_profile *profile, emheap_memory_growth growth) {
  if (!emheap_vector_reserve(&profile->memory_growths, profile->arena,
                             profile->memory_growth_count + 1, sizeof growth)) {
    return false;
  }
  *emheap_memory_growth_at(profile, profile->memory_growth_count++) = growth;
  return true;
}

void emheap_profile_init(emheap_profile *profile, emheap_arena *arena, emheap_table_reader read) {
  *profile = (emheap_profile){.arena = arena, .heap_count = 1};
  if (!emheap_frames_init(&profile->frames, arena, read) ||
      !emheap_call_tree_init(&profile->tree, arena)) {
    return;
  }
  for (int i = 0; i < EMHEAP_PLACEHOLDER_COUNT; i++) {
    profile->placeholders[i] = emheap_frames_intern(
        &profile->frames,
        (emheap_frame_description){.role = EMHEAP_ROLE_PLACEHOLDER,
                                   .name = emheap_string_of(EMHEAP_PLACEHOLDER_NAMES[i])});
    if (!profile->placeholders[i]) {
      return;
    }
  }
  uint32_t node = emheap_call_tree_intern(&profile->tree, 0,
                                          profile->placeholders[EMHEAP_PLACEHOLDER_NOT_RECORDED]);
  profile->unrecorded_node = node;
  profile->heaps[0].unrecorded_stack = emheap_profile_add_stack(profile, node, 0);
  profile->ready = profile->heaps[0].unrecorded_stack != 0;
}

uint32_t emheap_profile_heap_named(emheap_profile *profile, emheap_string name) {
  emheap_frame_description description = {.role = EMHEAP_ROLE_HEAP, .name = name};
  uint32_t frame = profile->ready ? emheap_frames_intern(&profile->frames, description) : 0;
  uint32_t heap = 1;
  while (heap < profile->heap_count && profile->heaps[heap].frame != frame) {
    heap++;
  }
  if (heap < profile->heap_count) {
    return heap;
  }
  uint32_t stack = frame && heap < EMHEAP_MAX_HEAPS
                       ? emheap_profile_add_stack(profile, profile->unrecorded_node, heap)
                       : 0;
  if (!stack) {
    return 0;
  }
  profile->heaps[heap] = (emheap_profile_heap){frame, stack};
  return profile->heap_count++;
}

// The outermost node in the stack `node` that has this frame, or 0.
static uint32_t outermost_with_frame(const emheap_profile *profile, uint32_t node, uint32_t frame) {
  uint32_t found = 0;
  for (; node; node = node_at(profile, node)->parent) {
    if (node_at(profile, node)->frame == frame) {
      found = node;
    }
  }
  return found;
}

uint32_t emheap_profile_child(emheap_profile *profile, uint32_t parent, uint32_t frame) {
  if (parent == profile->unrecorded_node || frame == 0) {
    return use_unrecorded_node(profile);
  }
  uint32_t child = emheap_call_tree_find(&profile->tree, parent, frame);
  if (child) {
    return child;
  }
  // A recursive call goes back to the first call of that frame, so the tree stops getting deeper.
  uint32_t first =
      should_fold_recursion(profile) ? outermost_with_frame(profile, parent, frame) : 0;
  if (first) {
    parent = first;
    frame = use_placeholder(profile, EMHEAP_PLACEHOLDER_FOLDED);
  }
  child = stacks_are_full(profile) ? emheap_call_tree_find(&profile->tree, parent, frame)
                                   : emheap_call_tree_intern(&profile->tree, parent, frame);
  return child ? child : use_unrecorded_node(profile);
}

uint32_t emheap_profile_placeholder(emheap_profile *profile, uint32_t parent,
                                    emheap_placeholder placeholder) {
  return emheap_profile_child(profile, parent, use_placeholder(profile, placeholder));
}

// The node of the thread that a stack belongs to. 0 in a build without threads.
static uint32_t thread_root_of(const emheap_profile *profile, uint32_t node) {
  const emheap_frames *frames = &profile->frames;
  uint32_t first = node_at(profile, node)->outermost;
  uint32_t function = emheap_frames_frame(frames, node_at(profile, first)->frame).function;
  return emheap_frames_function(frames, function).role == EMHEAP_ROLE_THREAD ? first : 0;
}

static uint32_t without_outer_frames(emheap_profile *profile, uint32_t node) {
  uint32_t frames[INNER_FRAMES_KEPT];
  for (int i = 0; i < INNER_FRAMES_KEPT; i++) {
    frames[i] = node_at(profile, node)->frame;
    node = node_at(profile, node)->parent;
  }
  node = emheap_profile_placeholder(profile, thread_root_of(profile, node),
                                    EMHEAP_PLACEHOLDER_OMITTED);
  for (int i = INNER_FRAMES_KEPT; i-- > 0;) {
    node = emheap_profile_child(profile, node, frames[i]);
  }
  return node;
}

uint32_t emheap_profile_stack(emheap_profile *profile, uint32_t node, uint32_t heap) {
  emheap_node *asked = node_at(profile, node);
  if (asked->stack) {
    return asked->stack;
  }
  if (asked->depth > DEPTH_ALWAYS_KEPT) {
    profile->deep_frames += asked->depth - DEPTH_ALWAYS_KEPT;
    if (profile->deep_frames > DEEP_FRAMES_ALLOWED) {
      node = without_outer_frames(profile, node);
    }
  }
  emheap_node *counted = node_at(profile, node);
  if (!counted->stack && node != 0 && node != profile->unrecorded_node &&
      !stacks_are_full(profile)) {
    uint32_t stack = emheap_profile_add_stack(profile, node, heap);
    atomic_thread_fence(memory_order_release); // Other threads read `stack` without the lock.
    counted->stack = stack;
  }
  if (!counted->stack) {
    use_placeholder(profile, EMHEAP_PLACEHOLDER_NOT_RECORDED);
    return profile->heaps[heap].unrecorded_stack;
  }
  asked->stack = counted->stack;
  return asked->stack;
}

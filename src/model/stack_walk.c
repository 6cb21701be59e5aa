#include "model/stack_walk.h"

// A stack can only be read from its leaf, and the app's C stack may have little room for a copy. So
// a stack is reversed by noting where each of up to PARTS pieces starts, and reversing each piece
// in the same way, the last first.
enum { PARTS = 32 };

bool emheap_stack_walk_next(emheap_stack_walk *walk, emheap_shown_frame *shown) {
  const emheap_frames *frames = &walk->profile->frames;
  while (walk->frame || walk->node) {
    if (!walk->frame) {
      const emheap_node *node = emheap_call_tree_node(&walk->profile->tree, walk->node);
      walk->frame = node->frame;
      walk->node = node->parent;
    }
    emheap_frame frame = emheap_frames_frame(frames, walk->frame);
    *shown = (emheap_shown_frame){.frame = walk->frame,
                                  .function = frame.function,
                                  .line = frame.line,
                                  .role = emheap_frames_function(frames, frame.function).role};
    walk->frame = frame.inlined_into;
    if (emheap_role_is_shown(shown->role)) {
      return true;
    }
  }
  return false;
}

emheap_stack_walk emheap_stack_walk_from(const emheap_profile *profile, uint32_t node) {
  emheap_stack_walk start = {.profile = profile, .node = node};
  // Of the allocation functions at the leaf, skip all but the outermost.
  emheap_stack_walk ahead = start;
  for (;;) {
    emheap_stack_walk before = ahead;
    emheap_shown_frame shown;
    if (!emheap_stack_walk_next(&ahead, &shown) || shown.role != EMHEAP_ROLE_ALLOCATOR) {
      return start;
    }
    start = before;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): at most seven levels deep
static void visit_reversed(emheap_stack_walk walk, uint32_t count, emheap_frame_visitor visit,
                           void *context) {
  emheap_shown_frame shown = {0};
  if (count == 1) {
    emheap_stack_walk_next(&walk, &shown);
    visit(context, shown);
    return;
  }
  uint32_t part_size = (count + PARTS - 1) / PARTS;
  emheap_stack_walk starts[PARTS];
  uint32_t parts = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (i % part_size == 0) {
      starts[parts++] = walk;
    }
    emheap_stack_walk_next(&walk, &shown);
  }
  while (parts-- > 0) {
    visit_reversed(starts[parts], count - parts * part_size, visit, context);
    count = parts * part_size;
  }
}

void emheap_stack_visit_from_root(const emheap_profile *profile, uint32_t node,
                                  emheap_frame_visitor visit, void *context) {
  emheap_stack_walk start = emheap_stack_walk_from(profile, node);
  uint32_t count = 0;
  emheap_shown_frame shown;
  for (emheap_stack_walk walk = start; emheap_stack_walk_next(&walk, &shown);) {
    count++;
  }
  if (count > 0) {
    visit_reversed(start, count, visit, context);
  }
}

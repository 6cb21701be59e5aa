#include "runtime/unwind/current_stack.h"

#include "runtime/state/warnings.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/engine_stack.h"
#include "runtime/unwind/thread_root.h"

static uint32_t engine_node(emheap_thread *thread, uint32_t max_frames) {
  if (!emheap_lock()) {
    return 0;
  }
  emheap_capture capture = emheap_engine_capture(max_frames);
  uint32_t node =
      emheap_engine_intern_rest(&capture, emheap_thread_root(thread), EMHEAP_PLACEHOLDER_OMITTED);
  emheap_unlock_and_warn();
  return node;
}

// Under stacks=verify, counts a mismatch unless the engine gives the same stack.
static void emheap_verify_node(const emheap_thread *thread, uint32_t node) {
  if (thread->mode != EMHEAP_STACKS_VERIFY || !emheap_lock()) {
    return;
  }
  if (!emheap_engine_agrees(node)) {
    emheap_state.stack_mismatches++;
    emheap_raise_warning(EMHEAP_WARNING_MISMATCH);
  }
  emheap_unlock_and_warn();
}

uint32_t emheap_current_engine_node(emheap_thread *thread) {
  return emheap_state.profile.ready ? engine_node(thread, EMHEAP_ALL_FRAMES) : 0;
}

uint32_t emheap_current_node(emheap_thread *thread) {
  if (!emheap_state.profile.ready) {
    return 0;
  }
  if (EMHEAP_MINIMAL || thread->mode == EMHEAP_STACKS_ENGINE) {
    return engine_node(thread, EMHEAP_ALL_FRAMES);
  }
  // Past the limit, slots have been overwritten.
  uint32_t node = emheap_shadow_top() > thread->limit ? engine_node(thread, EMHEAP_OUTER_FRAMES)
                                                      : emheap_shadow_node(thread);
  emheap_verify_node(thread, node);
  return node;
}

static emheap_stack_stats *emheap_stack_as_it_is(emheap_thread *thread) {
  emheap_profile *profile = &emheap_state.profile;
  if (!profile->ready) {
    return NULL;
  }
  uint32_t node = emheap_current_node(thread);
  uint32_t id = emheap_call_tree_node(&profile->tree, node)->stack;
  if (!id && emheap_lock()) {
    id = emheap_profile_stack(profile, node, 0);
    emheap_unlock_and_warn();
  }
  return emheap_is_stopped ? NULL : emheap_stack_stats_at(&profile->stacks, id);
}

emheap_stack_stats *emheap_current_stack(emheap_thread *thread) {
  emheap_stack_stats *stack = emheap_stack_as_it_is(thread);
  return !EMHEAP_MINIMAL && stack && emheap_capture_late(thread, stack)
             ? emheap_note_twin(stack, emheap_stack_as_it_is(thread))
             : stack;
}

emheap_stack_stats *emheap_current_stack_cached(emheap_thread *thread, emheap_slot *top,
                                                emheap_leaf leaf) {
  emheap_innermost_resolved_slot(thread); // An entry slot's callers must be part of the key.
  emheap_cache_probe probe = emheap_cache_probe_for(thread, top, leaf);
  emheap_stack_stats *stack = emheap_cache_lookup(probe);
  if (stack) {
    emheap_verify_node(thread, stack->node);
    return stack;
  }
  stack = emheap_stack_as_it_is(thread);
  if (stack && emheap_capture_late(thread, stack)) {
    // The probe was for the stack without its callers, so nothing is cached.
    return emheap_note_twin(stack, emheap_stack_as_it_is(thread));
  }
  if (stack && stack->counts.metrics[EMHEAP_TOTAL_BLOCKS] + 1 >= EMHEAP_UNCACHED_BLOCKS) {
    emheap_cache_insert(probe, stack);
    if (emheap_entry_is_uncaptured(thread)) {
      emheap_expire_soon(probe.entry);
    }
  }
  return stack;
}

#include "runtime/unwind/stamped_stack.h"

#include "runtime/state/warnings.h"
#include "runtime/unwind/js_callers.h"

// A shadow stack may take one part in BUDGET_SHARE of the table budget.
enum { MIN_SLOTS = 256, BUDGET_SHARE = 8, SLOTS_PER_CACHE_ENTRY = 8 };

static void install(emheap_thread *thread, emheap_slot *slots, size_t count) {
  thread->base = slots;
  thread->limit = slots + count;
  thread->base->node_plus_one = 1;
  thread->outermost_entry_node = EMHEAP_CALLERS_PENDING;
  emheap_js_set_top((uintptr_t)thread->base);
  emheap_js_set_limit((uintptr_t)thread->limit);
}

bool emheap_shadow_start(emheap_thread *thread, size_t max_slots) {
  // Stamped code needs somewhere to write, even if nothing will read it.
  static emheap_slot slack[EMHEAP_SLACK_SLOTS];
  install(thread, slack, 0);
  size_t count = emheap_state.arena.budget / BUDGET_SHARE / sizeof(emheap_slot);
  size_t room = (emheap_state.arena.budget - emheap_state.arena.used) / 2 / sizeof(emheap_slot);
  count = count < max_slots ? count : max_slots;
  count = count < room ? count : room;
  if (EMHEAP_MINIMAL || !emheap_js_get_top() || count < MIN_SLOTS || !emheap_state.profile.ready) {
    return false;
  }
  uint32_t cache_bits = 31 - (uint32_t)__builtin_clz((uint32_t)count / SLOTS_PER_CACHE_ENTRY);
  cache_bits += thread != &emheap_main_thread; // Workers have fewer slots, but as many stacks.
  thread->stack_cache_shift = 64 - cache_bits;
  thread->stack_cache =
      emheap_arena_take(&emheap_state.arena, sizeof *thread->stack_cache << cache_bits);
  emheap_slot *slots =
      emheap_arena_take(&emheap_state.arena, (count + EMHEAP_SLACK_SLOTS) * sizeof *slots);
  if (!slots || !thread->stack_cache) {
    return false;
  }
  install(thread, slots, count);
  return true;
}

emheap_slot *emheap_innermost_resolved_slot(emheap_thread *thread) {
  emheap_slot *top = emheap_shadow_top();
  emheap_slot *slot = top;
  while (!slot->node_plus_one) {
    slot--;
  }
  if (slot->node_plus_one == EMHEAP_CALLERS_PENDING) {
    slot->node_plus_one = 1 + emheap_capture_callers(thread, slot, top);
  }
  return slot;
}

uint32_t emheap_shadow_node(emheap_thread *thread) {
  emheap_slot *top = emheap_shadow_top();
  emheap_slot *slot = emheap_innermost_resolved_slot(thread);
  if (!emheap_lock()) {
    return 0;
  }
  for (; slot < top; slot++) {
    slot[1].node_plus_one =
        1 + emheap_profile_child(&emheap_state.profile, slot->node_plus_one - 1, slot[1].frame);
  }
  emheap_unlock_and_warn();
  return top->node_plus_one - 1;
}

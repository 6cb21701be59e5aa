#include "track/shadow.h"

#include "track/engine.h"
#include "track/warnings.h"

enum { FEWEST_SLOTS = 256, BUDGET_SHARE = 8, SLOTS_FOR_EACH_RECENT = 8 };

static void install(emheap_thread *thread, emheap_slot *slots, size_t count) {
  thread->base = slots;
  thread->limit = slots + count;
  thread->base->known = 1;
  thread->outermost_header = EMHEAP_PENDING;
  emheap_js_set_top((uintptr_t)thread->base);
  emheap_js_set_limit((uintptr_t)thread->limit);
}

bool emheap_shadow_start(emheap_thread *thread, size_t most_slots) {
  // Stamped code needs somewhere to write, even if nothing will read it.
  static emheap_slot slack[EMHEAP_SLACK_SLOTS];
  install(thread, slack, 0);
  size_t count = emheap_state.arena.budget / BUDGET_SHARE / sizeof(emheap_slot);
  size_t room = (emheap_state.arena.budget - emheap_state.arena.used) / 2 / sizeof(emheap_slot);
  count = count < most_slots ? count : most_slots;
  count = count < room ? count : room;
  if (!emheap_js_get_top() || count < FEWEST_SLOTS || !emheap_state.profile.ready) {
    return false;
  }
  // Workers have fewer slots, but call as many functions.
  uint32_t bits = 31 - (uint32_t)__builtin_clz((uint32_t)count / SLOTS_FOR_EACH_RECENT);
  bits += thread != &emheap_main_thread;
  thread->recent_shift = 64 - bits;
  thread->recent = emheap_arena_take(&emheap_state.arena, sizeof *thread->recent << bits);
  emheap_slot *slots =
      emheap_arena_take(&emheap_state.arena, (count + EMHEAP_SLACK_SLOTS) * sizeof *slots);
  if (!slots || !thread->recent) {
    return false;
  }
  install(thread, slots, count);
  return true;
}

// An exception that unwinds into JS leaves its slots behind. Returns the lowest top that keeps
// every running function's slot.
static emheap_slot *without_stale_slots(const emheap_thread *thread, emheap_slot *top,
                                        bool from_prologue) {
  emheap_capture capture = emheap_engine_capture(EMHEAP_OUTER_FRAMES);
  if (capture.code_has_moved) {
    return emheap_engine_has_outer_wasm(&capture) ? top : thread->base;
  }
  if (from_prologue) {
    emheap_engine_next_wasm_frame(&capture); // the function being entered, which has no slot yet
  }
  uint32_t innermost = emheap_engine_next_wasm_frame(&capture);
  if (!innermost) {
    return capture.truncated ? top : thread->base;
  }
  for (emheap_slot *slot = top; top <= thread->limit && slot > thread->base; slot--) {
    if (slot->frame == innermost) {
      return slot;
    }
  }
  return top;
}

static emheap_slot *top_for_entry(emheap_thread *thread, emheap_slot *top, bool from_prologue) {
  if (!top) {
    return emheap_started_thread()->base;
  }
  bool half_full = top - thread->base > (thread->limit - thread->base) / 2;
  if (thread->mode != EMHEAP_ENGINE && (thread->has_stale_slots || half_full)) {
    thread->has_stale_slots = false;
    emheap_lock();
    top = without_stale_slots(thread, top, from_prologue);
    emheap_unlock();
  }
  return top;
}

uintptr_t emheap_shadow_enter(emheap_entrance entrance) {
  emheap_thread *thread = emheap_this_thread();
  emheap_slot *top = emheap_shadow_top();
  if (entrance == EMHEAP_WITH_TICKET) {
    emheap_js_set_top((uintptr_t)thread->limit);
    return (uintptr_t)top;
  }
  if (top && top == thread->base) {
    top[1] = (emheap_slot){.known = thread->outermost_header};
    emheap_js_set_top((uintptr_t)(top + 1));
    return (uintptr_t)top;
  }
  top = top_for_entry(thread, top, entrance != EMHEAP_BY_THUNK);
  emheap_slot *header = (top < thread->limit ? top : thread->limit) + 1;
  *header = (emheap_slot){.known = EMHEAP_PENDING};
  emheap_js_set_top((uintptr_t)header);
  return (uintptr_t)top;
}

emheap_slot *emheap_known_slot(emheap_thread *thread) {
  emheap_slot *top = emheap_shadow_top();
  emheap_slot *slot = top;
  while (!slot->known) {
    slot--;
  }
  if (slot->known == EMHEAP_PENDING) {
    slot->known = 1 + emheap_callers_of(thread, slot, top);
  }
  return slot;
}

uint32_t emheap_shadow_node(emheap_thread *thread) {
  emheap_slot *top = emheap_shadow_top();
  emheap_slot *slot = emheap_known_slot(thread);
  emheap_lock();
  for (; slot < top; slot++) {
    slot[1].known = 1 + emheap_profile_child(&emheap_state.profile, slot->known - 1, slot[1].frame);
  }
  emheap_unlock_and_warn();
  return top->known - 1;
}

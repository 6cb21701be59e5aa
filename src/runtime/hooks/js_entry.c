// The hook that stamped code calls when JavaScript enters wasm. It pushes an entry slot on the
// shadow stack; model/shadow_stack.h has the protocol.
#include "runtime/startup/startup.h"
#include "runtime/state/state.h"
#include "runtime/unwind/engine_stack.h"
#include "runtime/unwind/stamped_stack.h"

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

// The top that the entry starts from. It is NULL until the thread has started.
static emheap_slot *top_for_entry(emheap_thread *thread, emheap_slot *top, bool from_prologue) {
  if (!top) {
    return emheap_started_thread()->base;
  }
  bool half_full = top - thread->base > (thread->limit - thread->base) / 2;
  if (thread->mode != EMHEAP_STACKS_ENGINE && (thread->has_stale_slots || half_full) &&
      emheap_enter() && emheap_lock()) {
    thread->has_stale_slots = false;
    top = without_stale_slots(thread, top, from_prologue);
    emheap_unlock();
  }
  return top;
}

// Returns what the caller must set the top back to when it returns. For a call from wasm that found
// the top past the limit, this pushes nothing, and only brings the top back to the limit.
uintptr_t emheap_shadow_enter(emheap_entry_kind kind) {
  emheap_thread *thread = emheap_this_thread();
  emheap_slot *top = emheap_shadow_top();
  if (EMHEAP_MINIMAL || kind == EMHEAP_ENTRY_PAST_LIMIT) {
    emheap_js_set_top((uintptr_t)thread->limit);
    return (uintptr_t)top;
  }
  if (top && top == thread->base) {
    top[1] = (emheap_slot){.node_plus_one = thread->outermost_entry_node};
    emheap_js_set_top((uintptr_t)(top + 1));
    return (uintptr_t)top;
  }
  top = top_for_entry(thread, top, kind != EMHEAP_ENTRY_BY_THUNK);
  emheap_slot *entry = (top < thread->limit ? top : thread->limit) + 1;
  *entry = (emheap_slot){.node_plus_one = EMHEAP_CALLERS_PENDING};
  emheap_js_set_top((uintptr_t)entry);
  return (uintptr_t)top;
}

#include "track/shadow.h"

#include "track/engine.h"

enum {
  MOST_SLOTS = 64 * 1024, // Engines' own stacks end sooner, unless they are told otherwise.
  FEWEST_SLOTS = 256,
  BUDGET_SHARE = 8,
  ENGINE_FRAMES = 1024, // how far to look beyond what the stamps know
  HEADER_DISTANCE = 2,  // A function may have stamped the slot above the top and not yet called.
};

emheap_shadow emheap_shadow_stack;

static void install(emheap_slot *slots, size_t count) {
  emheap_shadow_stack = (emheap_shadow){.base = slots, .limit = slots + count};
  emheap_js_set_top((uintptr_t)slots);
  emheap_js_set_limit((uintptr_t)(slots + count));
}

bool emheap_shadow_start(void) {
  // Stamped code needs somewhere to write, even if nothing will read it.
  static emheap_slot slack[EMHEAP_SLACK_SLOTS];
  install(slack, 0);
  size_t count = emheap_state.arena.budget / BUDGET_SHARE / sizeof(emheap_slot);
  count = count < MOST_SLOTS ? count : MOST_SLOTS;
  if (!emheap_js_get_top() || count < FEWEST_SLOTS || !emheap_state.profile.ready) {
    return false;
  }
  emheap_slot *slots =
      emheap_arena_take(&emheap_state.arena, (count + EMHEAP_SLACK_SLOTS) * sizeof *slots);
  if (slots) {
    install(slots, count);
  }
  return slots != NULL;
}

// An exception that unwinds into JS leaves its slots behind. Returns the lowest top that keeps
// every running function's slot.
static emheap_slot *without_stale_slots(emheap_slot *top, bool from_prologue) {
  const emheap_shadow *shadow = &emheap_shadow_stack;
  emheap_capture capture = emheap_engine_capture(ENGINE_FRAMES);
  if (from_prologue) {
    emheap_engine_next_wasm_frame(&capture); // the function being entered, which has no slot yet
  }
  uint32_t innermost = emheap_engine_next_wasm_frame(&capture);
  if (!innermost) {
    return capture.truncated ? top : shadow->base;
  }
  for (emheap_slot *slot = top; top <= shadow->limit && slot > shadow->base; slot--) {
    if (slot->frame == innermost) {
      return slot;
    }
  }
  return top;
}

static emheap_slot *top_for_entry(emheap_slot *top, bool from_prologue) {
  emheap_shadow *shadow = &emheap_shadow_stack;
  if (!top) {
    emheap_start();
    return shadow->base;
  }
  bool half_full = top - shadow->base > (shadow->limit - shadow->base) / 2;
  if (emheap_state.mode != EMHEAP_ENGINE && (shadow->has_stale_slots || half_full)) {
    shadow->has_stale_slots = false;
    return without_stale_slots(top, from_prologue);
  }
  return top;
}

uintptr_t emheap_shadow_enter(int from_prologue) {
  const emheap_shadow *shadow = &emheap_shadow_stack;
  emheap_slot *top = emheap_shadow_top();
  if (!top || top != shadow->base) {
    top = top_for_entry(top, from_prologue);
  }
  emheap_slot *header = (top < shadow->limit ? top : shadow->limit) + HEADER_DISTANCE;
  *header = (emheap_slot){.node = top == shadow->base ? 0 : EMHEAP_NODE_PENDING};
  emheap_js_set_top((uintptr_t)header);
  return (uintptr_t)top;
}

uint32_t emheap_shadow_resolve(emheap_slot *header, const emheap_slot *top) {
  uint32_t depth = (uint32_t)(top - header);
  emheap_capture capture = emheap_engine_capture(2 * depth + ENGINE_FRAMES);
  uint32_t skipped = 0;
  while (skipped < depth && emheap_engine_next_wasm_frame(&capture)) {
    skipped++;
  }
  capture.truncated |= skipped < depth;
  header->node = emheap_engine_intern_rest(&capture);

  const emheap_slot *beneath = header - HEADER_DISTANCE;
  if (!capture.truncated && emheap_engine_next_wasm_frame(&capture) != beneath->frame) {
    emheap_shadow_stack.has_stale_slots = true;
  }
  return header->node;
}

uint32_t emheap_shadow_overflowed_node(void) {
  emheap_capture capture = emheap_engine_capture(ENGINE_FRAMES);
  return emheap_engine_intern_rest(&capture);
}

#include "track/tracker.h"

#include "track/engine.h"
#include "track/shadow.h"
#include "track/warnings.h"

uint32_t emheap_slow_node(void);

// Not static, so that a stack read without the site table still shows it to be the profiler's.
__attribute__((noinline)) uint32_t emheap_slow_node(void) {
  emheap_start();
  if (!emheap_state.profile.ready) {
    return 0;
  }
  if (emheap_state.mode == EMHEAP_ENGINE) {
    emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
    return emheap_engine_intern_rest(&capture);
  }
  uint32_t node = emheap_shadow_node();
  if (emheap_state.mode == EMHEAP_VERIFY && !emheap_engine_agrees(node)) {
    emheap_state.stack_mismatches++;
  }
  return node;
}

__attribute__((always_inline)) static inline void add(void *block, size_t size) {
  emheap_runtime *state = &emheap_state;
  uint32_t node = state->mode == EMHEAP_STAMPED ? emheap_shadow_node() : emheap_slow_node();
  emheap_heap_add(&state->heap, (uintptr_t)block, size, node);
  uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
  if (depth < state->stack_watermark) {
    state->stack_watermark = depth;
  }
  emheap_warn_if_inexact();
}

void emheap_track_allocation(void *block, size_t size) {
  if (block) {
    add(block, size);
  }
}

void emheap_track_free(void *block) {
  uint32_t id = emheap_heap_detach(&emheap_state.heap, (uintptr_t)block);
  if (id) {
    emheap_heap_retire(&emheap_state.heap, id);
  }
}

uint32_t emheap_track_detach(void *block) {
  return emheap_heap_detach(&emheap_state.heap, (uintptr_t)block);
}

void emheap_track_reallocation_to_nothing(uint32_t detached) {
  emheap_state.realloc_calls++;
  if (detached) {
    emheap_heap_retire(&emheap_state.heap, detached);
  }
}

void emheap_track_reallocation(uint32_t detached, void *block, size_t size) {
  emheap_track_reallocation_to_nothing(detached);
  add(block, size);
}

void emheap_track_failed_reallocation(uint32_t detached, void *old_block) {
  if (detached) {
    emheap_heap_reattach(&emheap_state.heap, (uintptr_t)old_block, detached);
  }
}

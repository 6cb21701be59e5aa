#include "track/current_stack.h"

#include "track/engine.h"
#include "track/warnings.h"

uint32_t emheap_current_node_slowly(emheap_thread *thread) {
  if (!emheap_state.profile.ready) {
    return 0;
  }
  uint32_t node = thread->mode == EMHEAP_VERIFY ? emheap_shadow_node(thread) : 0;
  emheap_lock();
  if (thread->mode == EMHEAP_ENGINE) {
    emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
    node = emheap_engine_intern_rest(&capture, emheap_thread_root(thread), EMHEAP_MARKER_OMITTED);
  } else if (!emheap_engine_agrees(node)) {
    emheap_state.stack_mismatches++;
    emheap_note_cause(EMHEAP_CAUSE_MISMATCH);
  }
  emheap_unlock_and_warn();
  return node;
}

uint32_t emheap_new_row(uint32_t node) {
  emheap_lock();
  uint32_t row = emheap_profile_row(&emheap_state.profile, node, 0);
  emheap_unlock_and_warn();
  return row;
}

#include "track/current_stack.h"

#include "track/engine.h"
#include "track/warnings.h"

uint32_t emheap_current_node_slowly(emheap_thread *thread) {
  if (!emheap_state.profile.ready) {
    return 0;
  }
  if (thread->mode == EMHEAP_ENGINE) {
    emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
    return emheap_engine_intern_rest(&capture, emheap_thread_root(thread), EMHEAP_MARKER_OMITTED);
  }
  uint32_t node = emheap_shadow_node(thread);
  if (thread->mode == EMHEAP_VERIFY && !emheap_engine_agrees(node)) {
    emheap_state.stack_mismatches++;
    emheap_note_cause(EMHEAP_CAUSE_MISMATCH);
  }
  return node;
}

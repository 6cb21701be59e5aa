#include "track/current_stack.h"

#include "track/engine.h"
#include "track/warnings.h"

uint32_t emheap_current_node(emheap_thread *thread) {
  if (!emheap_state.profile.ready) {
    return 0;
  }
  uint32_t node = thread->mode == EMHEAP_ENGINE ? 0 : emheap_shadow_node(thread);
  if (thread->mode == EMHEAP_STAMPED) {
    return node;
  }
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

emheap_ledger_row *emheap_current_row(emheap_thread *thread) {
  emheap_profile *profile = &emheap_state.profile;
  if (!profile->ready) {
    return NULL;
  }
  uint32_t node = emheap_current_node(thread);
  uint32_t number = emheap_call_tree_node(&profile->tree, node)->stack;
  if (!number) {
    emheap_lock();
    number = emheap_profile_row(profile, node, 0);
    emheap_unlock_and_warn();
  }
  emheap_ledger_row *row = emheap_ledger_row_at(&profile->ledger, number);
  if (thread->last_step && thread->last_step->child == node) {
    thread->last_step->row = row;
  }
  return row;
}

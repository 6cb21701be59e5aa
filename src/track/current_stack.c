#include "track/current_stack.h"

#include "track/engine.h"
#include "track/warnings.h"

static uint32_t engine_node(emheap_thread *thread, uint32_t most_frames) {
  emheap_lock();
  emheap_capture capture = emheap_engine_capture(most_frames);
  uint32_t node =
      emheap_engine_intern_rest(&capture, emheap_thread_root(thread), EMHEAP_MARKER_OMITTED);
  emheap_unlock_and_warn();
  return node;
}

// Under stacks=verify, counts a mismatch unless the engine gives the same stack.
static void emheap_verify_node(const emheap_thread *thread, uint32_t node) {
  if (thread->mode != EMHEAP_VERIFY) {
    return;
  }
  emheap_lock();
  if (!emheap_engine_agrees(node)) {
    emheap_state.stack_mismatches++;
    emheap_note_cause(EMHEAP_CAUSE_MISMATCH);
  }
  emheap_unlock_and_warn();
}

uint32_t emheap_current_node(emheap_thread *thread) {
  if (!emheap_state.profile.ready) {
    return 0;
  }
  if (thread->mode == EMHEAP_ENGINE) {
    return engine_node(thread, EMHEAP_ALL_FRAMES);
  }
  uint32_t node = emheap_shadow_top() > thread->limit ? engine_node(thread, EMHEAP_OUTER_FRAMES)
                                                      : emheap_shadow_node(thread);
  emheap_verify_node(thread, node);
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
  return emheap_ledger_row_at(&profile->ledger, number);
}

emheap_ledger_row *emheap_recent_row(emheap_thread *thread, emheap_slot *top, emheap_seed seed) {
  emheap_known_slot(thread); // A key must not have a header that is pending.
  emheap_lookup lookup = emheap_look_up(thread, top, seed);
  emheap_ledger_row *row = emheap_recall(lookup);
  if (row) {
    emheap_verify_node(thread, row->node);
  } else {
    row = emheap_current_row(thread);
    emheap_remember(lookup, row);
  }
  return row;
}

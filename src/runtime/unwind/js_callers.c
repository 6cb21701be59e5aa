#include "runtime/unwind/js_callers.h"

#include "runtime/state/warnings.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/engine_stack.h"
#include "runtime/unwind/stamped_stack.h"
#include "runtime/unwind/thread_root.h"

// Under callers=sampled, each function that JS calls has its first entries captured, and then some
// of the rest. They are chosen at random, so that callers which take turns all get seen.
enum { FIRST_ENTRIES = 32, ONE_IN = 64, EARLY_CAPTURES = 160, LATER_ONE_IN = 1024 };

static bool should_capture(emheap_thread *thread, uint32_t frame) {
  uint8_t *captures = &thread->capture_counts[frame % EMHEAP_CAPTURE_COUNTERS];
  if (*captures == EARLY_CAPTURES) {
    return emheap_random_next(&thread->sampler.random) % LATER_ONE_IN == 0;
  }
  bool taken =
      *captures < FIRST_ENTRIES || emheap_random_next(&thread->sampler.random) % ONE_IN == 0;
  *captures += taken ? 1 : 0;
  return taken;
}

// Moves the capture past the `count` frames that have slots. False if the capture ends among them.
static bool skip_stamped(emheap_capture *capture, uint32_t count, bool has_only_js_callers) {
  if (capture->code_has_moved) {
    // In Safari, JS that ends in a tail call leaves no frame between its wasm caller and callee.
    bool nested =
        emheap_engine_has_outer_wasm(capture) || (capture->lacks_offsets && !has_only_js_callers);
    emheap_engine_skip_all_wasm(capture);
    return !nested;
  }
  while (count > 0 && emheap_engine_next_wasm_frame(capture)) {
    count--;
  }
  return count == 0;
}

uint32_t emheap_uncaptured_node(emheap_thread *thread) {
  uint32_t root = emheap_thread_root(thread);
  if (!thread->uncaptured_node) {
    thread->uncaptured_node =
        emheap_profile_placeholder(&emheap_state.profile, root, EMHEAP_PLACEHOLDER_NO_CALLERS);
  }
  return thread->uncaptured_node;
}

static uint32_t find_callers(emheap_thread *thread, const emheap_slot *entry,
                             const emheap_slot *top) {
  emheap_callers callers = emheap_state.callers;
  uint32_t root = emheap_thread_root(thread);
  const emheap_slot *caller = entry - 1;
  bool has_only_js_callers = caller == thread->base && !emheap_state.has_side_modules;
  if (has_only_js_callers && callers == EMHEAP_CALLERS_NONE) {
    // A worker's root changes with the thread that it runs.
    thread->outermost_entry_node =
        thread == &emheap_main_thread ? 1 + root : EMHEAP_CALLERS_PENDING;
    return root;
  }
  if (has_only_js_callers && callers == EMHEAP_CALLERS_SAMPLED &&
      !should_capture(thread, entry[1].frame)) {
    return emheap_uncaptured_node(thread);
  }

  double began = emheap_js_now();
  // Each stamped frame may have a trampoline's frames beside it.
  uint32_t depth = (uint32_t)(top - entry);
  emheap_capture capture = emheap_engine_capture(6 * depth + EMHEAP_OUTER_FRAMES);
  if (!skip_stamped(&capture, depth, has_only_js_callers)) {
    capture.truncated = true;
    capture.next = capture.count;
  }
  uint32_t node = emheap_engine_intern_rest(&capture, root,
                                            has_only_js_callers ? EMHEAP_PLACEHOLDER_NO_CALLERS
                                                                : EMHEAP_PLACEHOLDER_OMITTED);
  if (has_only_js_callers) {
    emheap_pay_for_capture(thread, began);
  }

  // Stale slots make every entry look nested. That costs nothing when every entry is captured.
  if (callers != EMHEAP_CALLERS_ALL && caller != thread->base && !capture.truncated) {
    thread->has_stale_slots =
        !emheap_engine_frame_is(&capture, emheap_engine_next_wasm_frame(&capture), caller->frame);
  }
  return node;
}

uint32_t emheap_capture_callers(emheap_thread *thread, const emheap_slot *entry,
                                const emheap_slot *top) {
  if (!emheap_lock()) {
    return 0;
  }
  uint32_t node = find_callers(thread, entry, top);
  emheap_unlock_and_warn();
  return node;
}

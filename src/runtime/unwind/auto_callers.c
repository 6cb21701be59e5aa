#include "runtime/unwind/auto_callers.h"

#include "runtime/state/warnings.h"
#include "runtime/unwind/capture_policy.h"
#include "runtime/unwind/js_callers.h"
#include "runtime/unwind/stamped_stack.h"

enum { ALLOCATIONS_PER_REVIEW = 255, MILLISECONDS_IN_CACHE = 4, MOST_CACHED = 256 };

static emheap_capture_policy policy; // guarded by the global lock

// The main thread's own.
static emheap_cached_stack *cached[MOST_CACHED];
static uint32_t cached_count; // The oldest entry makes room for a new one.
static double expiry_time;

static bool is_backed_off(void) {
  return !EMHEAP_MINIMAL && emheap_state.callers == EMHEAP_CALLERS_AUTO && policy.is_backed_off;
}

// Sets the callers that the main thread's next entries start with.
static void apply_policy(void) {
  emheap_thread *thread = &emheap_main_thread;
  thread->outermost_entry_node =
      is_backed_off() ? 1 + emheap_uncaptured_node(thread) : EMHEAP_CALLERS_PENDING;
}

void emheap_pay_for_capture(emheap_thread *thread, double began) {
  if (thread != &emheap_main_thread) {
    return;
  }
  policy.random = policy.random ? policy.random : emheap_state.instance_id;
  emheap_policy_charge(&policy, began, emheap_js_now());
  if (is_backed_off()) {
    apply_policy();
    thread->allocations_until_checks = 0;
  } else if (emheap_state.callers == EMHEAP_CALLERS_ALL && emheap_policy_is_costly(&policy)) {
    emheap_raise_warning(EMHEAP_WARNING_SLOW_CALLERS);
  }
}

void emheap_callers_note_mark(void) {
  emheap_policy_note_mark(&policy);
  apply_policy();
}

void emheap_set_callers(emheap_callers callers) {
  if (emheap_lock()) {
    emheap_state.callers = callers;
    policy.is_backed_off = false;
    apply_policy();
    emheap_unlock();
  }
}

void emheap_expire_soon(emheap_cached_stack *entry) {
  emheap_cached_stack **place = &cached[cached_count++ % MOST_CACHED];
  if (*place && *place != entry) {
    (*place)->stack = NULL;
  }
  *place = entry;
}

void emheap_review_callers(emheap_thread *thread) {
  if (thread != &emheap_main_thread || !is_backed_off() || !emheap_lock()) {
    return;
  }
  double now = emheap_js_now();
  emheap_policy_earn(&policy, now);
  apply_policy();
  emheap_unlock();
  if (thread->allocations_until_checks > ALLOCATIONS_PER_REVIEW) {
    thread->allocations_until_checks = ALLOCATIONS_PER_REVIEW;
  }
  if (now >= expiry_time || !is_backed_off()) {
    expiry_time = now + (double)MILLISECONDS_IN_CACHE;
    for (int i = 0; i < MOST_CACHED; i++) {
      emheap_expire_soon(NULL);
    }
  }
}

bool emheap_entry_is_uncaptured(const emheap_thread *thread) {
  const emheap_slot *entry = thread->base + 1;
  const emheap_slot *slot = emheap_shadow_top();
  if (thread != &emheap_main_thread || !thread->uncaptured_node || slot <= entry ||
      slot > thread->limit || entry->node_plus_one != 1 + thread->uncaptured_node) {
    return false;
  }
  while (slot->frame) {
    slot--;
  }
  return slot == entry;
}

bool emheap_capture_late(emheap_thread *thread, const emheap_stack_stats *stack) {
  if (EMHEAP_MINIMAL || emheap_state.callers != EMHEAP_CALLERS_AUTO ||
      !emheap_entry_is_uncaptured(thread) || !emheap_lock()) {
    return false;
  }
  bool is_wanted =
      !stack || !policy.is_backed_off || emheap_policy_wants(&policy, &emheap_state.profile, stack);
  emheap_unlock();
  if (is_wanted) {
    emheap_slot *entry = thread->base + 1;
    for (emheap_slot *slot = emheap_shadow_top(); slot > entry; slot--) {
      slot->node_plus_one = 0;
    }
    entry->node_plus_one = EMHEAP_CALLERS_PENDING;
  }
  return is_wanted;
}

emheap_stack_stats *emheap_note_twin(const emheap_stack_stats *uncaptured,
                                     emheap_stack_stats *twin) {
  if (twin && emheap_lock()) {
    emheap_policy_note_twin(&policy, &emheap_state.profile, uncaptured, twin);
    emheap_unlock();
  }
  return twin;
}

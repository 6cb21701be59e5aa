#include "runtime/attached/context_callers.h"

#include "runtime/state/state.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/capture_policy.h"

enum { CONTEXT_BITS = 17, WINDOW = 32, SMALLEST_PILE = 2 };

// So many captures are made before the policy hears of any. It is a number and not a time, so that
// a test's profile is the same on every machine.
enum { FREE_CAPTURES = 5000 };

static emheap_context_blocks contexts[1 << CONTEXT_BITS];
static emheap_vector context_of_stack; // uint64_t, by the stack's id
static uint32_t captures;
static uint32_t marks;
static emheap_capture_policy policy;

static emheap_context_blocks *place_of(uint64_t context) {
  return &contexts[context >> (64 - CONTEXT_BITS)];
}

emheap_context_blocks *emheap_blocks_of_context(uint64_t context) {
  emheap_context_blocks *blocks = place_of(context);
  if (blocks->context != context) {
    *blocks = (emheap_context_blocks){.context = context, .marks = marks, .is_piling_up = true};
  }
  if (blocks->marks != marks) {
    blocks->has_grown = blocks->live > blocks->live_at_mark;
    blocks->live_at_mark = blocks->live;
    blocks->marks = marks;
  }
  return blocks;
}

// NULL when the arena has run out.
static uint64_t *context_of(const emheap_stack_stats *stack) {
  return emheap_vector_reserve(&context_of_stack, &emheap_state.arena, stack->id + 1,
                               sizeof(uint64_t))
             ? emheap_vector_item(&context_of_stack, stack->id, sizeof(uint64_t))
             : NULL;
}

void emheap_context_gained_block(emheap_context_blocks *blocks, const emheap_stack_stats *stack) {
  uint64_t *context = context_of(stack);
  if (context) {
    *context = blocks->context;
  }
  blocks->live++;
  blocks->highest = blocks->live > blocks->highest ? blocks->live : blocks->highest;
  bool has_piled_up = blocks->highest - blocks->highest_before >= SMALLEST_PILE;
  blocks->is_piling_up |= has_piled_up;
  if (++blocks->allocations == WINDOW) {
    blocks->is_piling_up = has_piled_up;
    blocks->highest_before = blocks->highest;
    blocks->allocations = 0;
  }
}

void emheap_context_lost_block(const emheap_stack_stats *stack) {
  const uint64_t *context = context_of(stack);
  emheap_context_blocks *blocks = context ? place_of(*context) : NULL;
  if (blocks && blocks->context == *context && blocks->live > 0) {
    blocks->live--;
  }
}

bool emheap_may_skip_callers(const emheap_context_blocks *blocks) {
  return emheap_state.callers != EMHEAP_CALLERS_ALL && policy.is_backed_off &&
         !blocks->is_piling_up && !blocks->has_grown;
}

bool emheap_wants_callers(const emheap_stack_stats *stack) {
  return emheap_policy_wants(&policy, &emheap_state.profile, stack);
}

uint32_t emheap_node_without_callers(void) {
  static uint32_t node;
  node = node ? node
              : emheap_profile_placeholder(&emheap_state.profile, 0, EMHEAP_PLACEHOLDER_NO_CALLERS);
  return node;
}

void emheap_pay_for_callers(double began) {
  if (captures < FREE_CAPTURES) {
    captures++;
  } else {
    emheap_policy_charge(&policy, began, emheap_js_now());
  }
}

void emheap_callers_note_mark(void) {
  marks++;
  emheap_policy_note_mark(&policy);
}

void emheap_set_callers(emheap_callers callers) { emheap_state.callers = callers; }

void emheap_review_callers(emheap_thread *thread) {
  (void)thread;
  if (policy.is_backed_off) {
    emheap_policy_earn(&policy, emheap_js_now());
  }
}

// emheap_current_node always has the callers.
bool emheap_capture_late(emheap_thread *thread, const emheap_stack_stats *stack) {
  (void)thread, (void)stack;
  return false;
}

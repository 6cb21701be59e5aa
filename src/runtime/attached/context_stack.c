#include "runtime/attached/context_stack.h"

#include "base/hash.h"
#include "model/call_context.h"
#include "runtime/attached/app.h"
#include "runtime/attached/context_callers.h"
#include "runtime/state/warnings.h"
#include "runtime/unwind/current_stack.h"
#include "runtime/unwind/engine_stack.h"

enum { CACHE_BITS = 18, CACHE_WAYS = 4, KNOWN_ENTRIES = 8 };

// A new stack mostly leaves a known one near its leaf, so a capture of so many frames is tried
// first.
enum { SHORT_CAPTURE = 16 };

static uint64_t context;
static uint32_t entry;

// The latest entries whose callers have been captured.
static struct {
  uint32_t entry; // They are numbered from 1.
  uint32_t callers;
} entries[KNOWN_ENTRIES];

// A context under some callers.
typedef struct {
  uint64_t key;
  uint32_t node;
  emheap_stack_stats *stack; // NULL until it has allocated
} known_context;

static known_context cache[(1 << CACHE_BITS) + CACHE_WAYS];

void emheap_set_context(uint64_t new_context, uint32_t new_entry) {
  context = new_context;
  entry = new_entry;
}

static uint64_t key_of(uint64_t some_context, uint32_t callers) {
  return emheap_hash_add(some_context, (uint64_t)callers << 32);
}

static known_context *ways_of(uint64_t key) { return &cache[key >> (64 - CACHE_BITS)]; }

static known_context *look_up(uint64_t some_context, uint32_t callers) {
  uint64_t key = key_of(some_context, callers);
  for (known_context *way = ways_of(key); way < ways_of(key) + CACHE_WAYS; way++) {
    if (way->key == key && way->node) {
      return way;
    }
  }
  return NULL;
}

static known_context *insert(uint64_t some_context, uint32_t callers, uint32_t node) {
  static uint32_t evictions;
  uint64_t key = key_of(some_context, callers);
  uint32_t way = 0;
  while (way < CACHE_WAYS && ways_of(key)[way].node) {
    way++;
  }
  known_context *place = &ways_of(key)[way < CACHE_WAYS ? way : evictions++ % CACHE_WAYS];
  *place = (known_context){.key = key, .node = node};
  return place;
}

static emheap_stack_stats *stack_at(uint32_t node) {
  emheap_profile *profile = &emheap_state.profile;
  return emheap_stack_stats_at(&profile->stacks, emheap_profile_stack(profile, node, 0));
}

static emheap_stack_stats *stack_of(known_context *known) {
  known->stack = known->stack ? known->stack : stack_at(known->node);
  return known->stack;
}

static uint32_t intern(emheap_capture capture, uint32_t root) {
  return emheap_engine_intern_rest(&capture, root, EMHEAP_PLACEHOLDER_OMITTED);
}

// Takes the frame at `depth` off a context. False if the capture has no wasm function there.
static bool undo_frame(const emheap_capture *capture, uint32_t depth, uint64_t *rest) {
  if (depth >= capture->count || emheap_js_frame_kind(depth) != EMHEAP_FRAME_IN_FUNCTION) {
    return false;
  }
  *rest = emheap_caller_context(*rest, emheap_js_frame_value(depth));
  return true;
}

// Undoes captured frames until the rest of the context is known, and adds those frames to that.
// NULL if the two do not agree, as when the capture is too short, or a tail call has left no frame.
static emheap_stack_stats *extend_known(const emheap_capture *capture, uint32_t callers) {
  uint64_t rest = context;
  uint32_t depth = 0;
  known_context *known = NULL;
  for (; rest && !(known = look_up(rest, callers)); depth++) {
    if (!undo_frame(capture, depth, &rest)) {
      return NULL;
    }
  }
  emheap_app_verified(depth);
  while (depth-- > 0) {
    emheap_capture frame = {.next = depth, .count = depth + 1};
    rest = emheap_callee_context(rest, emheap_js_frame_value(depth));
    known = insert(rest, callers, intern(frame, known ? known->node : callers));
  }
  return known ? stack_of(known) : NULL;
}

static emheap_stack_stats *stack_under(uint32_t callers) {
  known_context *known = look_up(context, callers);
  if (known) {
    return stack_of(known);
  }
  emheap_capture capture = emheap_engine_capture(SHORT_CAPTURE);
  emheap_stack_stats *stack = extend_known(&capture, callers);
  if (!stack && capture.truncated) {
    capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
    stack = extend_known(&capture, callers);
  }
  return stack ? stack : stack_at(intern(capture, 0));
}

static emheap_stack_stats *capture_callers(void) {
  emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
  emheap_capture outer = capture;
  for (uint64_t rest = context; rest; outer.next++) {
    if (!undo_frame(&capture, outer.next, &rest)) {
      return stack_at(intern(capture, 0));
    }
  }
  uint32_t callers = intern(outer, 0);
  entries[entry % KNOWN_ENTRIES].entry = entry;
  entries[entry % KNOWN_ENTRIES].callers = callers;
  emheap_stack_stats *stack = extend_known(&capture, callers);
  return stack ? stack : stack_at(callers);
}

static emheap_stack_stats *find_stack(emheap_context_blocks *blocks) {
  if (entries[entry % KNOWN_ENTRIES].entry == entry) {
    return stack_under(entries[entry % KNOWN_ENTRIES].callers);
  }
  if (emheap_state.callers == EMHEAP_CALLERS_NONE) {
    return stack_under(0);
  }
  if (emheap_may_skip_callers(blocks)) {
    emheap_stack_stats *stack = stack_under(emheap_node_without_callers());
    if (!emheap_wants_callers(stack)) {
      return stack;
    }
  }
  double began = emheap_js_now();
  emheap_stack_stats *stack = capture_callers();
  emheap_pay_for_callers(began);
  return stack;
}

// This is for a block that is about to be counted, unless its context has been taken already.
emheap_stack_stats *emheap_current_stack(emheap_thread *thread) {
  static emheap_stack_stats *latest;
  (void)thread;
  if (entry && emheap_state.profile.ready) {
    emheap_context_blocks *blocks = emheap_blocks_of_context(context);
    latest = find_stack(blocks);
    entry = 0;
    emheap_context_gained_block(blocks, latest);
    emheap_print_warnings();
  }
  return latest;
}

emheap_stack_stats *emheap_current_stack_cached(emheap_thread *thread, emheap_slot *top,
                                                emheap_leaf leaf) {
  (void)top, (void)leaf;
  return emheap_current_stack(thread);
}

uint32_t emheap_current_node(emheap_thread *thread) {
  (void)thread;
  return emheap_state.profile.ready ? intern(emheap_engine_capture(EMHEAP_ALL_FRAMES), 0) : 0;
}

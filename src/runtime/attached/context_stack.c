#include "runtime/attached/context_stack.h"

#include "base/hash.h"
#include "model/call_context.h"
#include "runtime/attached/app.h"
#include "runtime/attached/context_callers.h"
#include "runtime/state/warnings.h"
#include "runtime/unwind/current_stack.h"
#include "runtime/unwind/engine_stack.h"

enum { CACHE_BITS = 18, CACHE_WAYS = 4, KNOWN_ENTRIES = 8 };

static uint64_t context;
static uint32_t entry;

// The latest entries whose callers have been captured.
static struct {
  uint32_t entry; // They are numbered from 1.
  uint32_t callers;
} entries[KNOWN_ENTRIES];

static emheap_cached_stack cache[(1 << CACHE_BITS) + CACHE_WAYS];

void emheap_set_context(uint64_t new_context, uint32_t new_entry) {
  context = new_context;
  entry = new_entry;
}

// The place that has the current context under these callers, or else one to put that in.
static emheap_cached_stack *cache_place(uint32_t callers) {
  static uint32_t evictions;
  uint64_t key = emheap_hash_add(context, (uint64_t)callers << 32);
  emheap_cached_stack *ways = &cache[key >> (64 - CACHE_BITS)];
  int way = 0;
  while (way < CACHE_WAYS && ways[way].stack && ways[way].key != key) {
    way++;
  }
  emheap_cached_stack *place = &ways[way < CACHE_WAYS ? (uint32_t)way : evictions++ % CACHE_WAYS];
  *place = (emheap_cached_stack){.key = key, .stack = place->key == key ? place->stack : NULL};
  return place;
}

// How many of the captured frames the context stands for. 0 if the two do not agree, as when the
// engine has cut the stack short, or a tail call has left no frame.
static uint32_t depth_of_context(const emheap_capture *capture) {
  uint64_t rest = context;
  uint32_t depth = 0;
  while (rest && depth < capture->count &&
         emheap_js_frame_kind(depth) == EMHEAP_FRAME_IN_FUNCTION) {
    rest = emheap_caller_context(rest, emheap_js_frame_value(depth++));
  }
  if (rest) {
    return 0;
  }
  emheap_app_verified(depth);
  return depth;
}

static emheap_stack_stats *stack_at(uint32_t node) {
  emheap_profile *profile = &emheap_state.profile;
  return emheap_stack_stats_at(&profile->stacks, emheap_profile_stack(profile, node, 0));
}

static uint32_t intern(emheap_capture capture, uint32_t root) {
  return emheap_engine_intern_rest(&capture, root, EMHEAP_PLACEHOLDER_OMITTED);
}

static emheap_stack_stats *cache_context(uint32_t callers, emheap_capture capture, uint32_t depth) {
  emheap_cached_stack *place = cache_place(callers);
  if (!place->stack) {
    capture.count = depth;
    capture.truncated = false;
    place->stack = stack_at(intern(capture, callers));
  }
  return place->stack;
}

static emheap_stack_stats *stack_under(uint32_t callers) {
  emheap_stack_stats *stack = cache_place(callers)->stack;
  if (stack) {
    return stack;
  }
  emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
  uint32_t depth = depth_of_context(&capture);
  return depth ? cache_context(callers, capture, depth) : stack_at(intern(capture, 0));
}

static emheap_stack_stats *capture_callers(void) {
  emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
  emheap_capture outer = capture;
  outer.next = depth_of_context(&capture);
  uint32_t callers = intern(outer, 0);
  if (outer.next == 0) {
    return stack_at(callers);
  }
  entries[entry % KNOWN_ENTRIES].entry = entry;
  entries[entry % KNOWN_ENTRIES].callers = callers;
  return cache_context(callers, capture, outer.next);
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

// Seeded random calls, returns and allocations on a shadow stack. Every answer of the stack cache,
// and every node that it leaves in a slot, must be what a walk of the whole stack gives.
#include "model/validate.h"
#include "runtime/unwind/stack_cache.h"
#include "unit.h"

enum { STEPS = 20000, MAX_DEPTH = 12, FRAMES = 2, CACHE_BITS = 7 };

static emheap_profile profile;
static emheap_slot slots[MAX_DEPTH + 1];

// Returns the node of the whole stack, and checks the nodes that the slots have.
static uint32_t walk(const emheap_slot *top) {
  uint32_t node = 0;
  for (const emheap_slot *slot = slots + 1; slot <= top; slot++) {
    node = emheap_profile_child(&profile, node, slot->frame);
    CHECK(!slot->node_plus_one || slot->node_plus_one == 1 + node);
  }
  return node;
}

// Does what a hook does. True for a hit.
static bool allocate(const emheap_thread *thread, emheap_slot *top, emheap_leaf leaf) {
  uint32_t node = walk(top);
  if (leaf == EMHEAP_LEAF_IS_MALLOC) {
    node = emheap_profile_child(&profile, node, frame_named(&profile, "malloc"));
  }
  emheap_stack_stats *expected =
      emheap_stack_stats_at(&profile.stacks, emheap_profile_stack(&profile, node, 0));
  emheap_cache_probe probe = emheap_cache_probe_for(thread, top, leaf);
  emheap_stack_stats *found = emheap_cache_lookup(probe);
  CHECK(!found || found == expected);
  if (!found) {
    for (emheap_slot *slot = slots + 1; slot <= top; slot++) {
      slot->node_plus_one = 1 + walk(slot);
    }
    emheap_cache_insert(probe, expected);
  }
  walk(top);
  return found;
}

static void test_stack_cache(void) {
  emheap_cached_stack cache[1 << CACHE_BITS] = {0};
  emheap_thread thread = {.stack_cache = cache, .stack_cache_shift = 64 - CACHE_BITS};
  emheap_arena arena;
  emheap_arena_init(&arena, take_chunk, 16 << 20, 0);
  emheap_profile_init(&profile, &arena, NULL);
  uint32_t frames[FRAMES] = {frame_named(&profile, "a"), frame_named(&profile, "b")};
  slots[0].node_plus_one = 1;
  uint64_t depth = 0;
  int hits = 0;
  for (int step = 0; step < STEPS; step++) {
    depth = random_below(depth + 1);
    for (uint64_t calls = 1 + random_below(5); calls > 0 && depth < MAX_DEPTH; calls--) {
      slots[++depth] = (emheap_slot){.frame = frames[random_below(FRAMES)]};
    }
    hits += allocate(&thread, slots + depth, (emheap_leaf)random_below(2));
  }
  CHECK_VALID(emheap_profile_validate(&profile));
  CHECK(hits > STEPS / 10 && hits < STEPS - STEPS / 10);
}

int main(void) {
  run_seeded_test((seeded_test[]){{"stack cache", test_stack_cache, 3}, {0}}, "stack cache");
  return 0;
}

// Seeded random runs of the tables, against a model that does everything the slow way.
#include <string.h>

#include "model/snapshot.h"
#include "runtime/blocks/validate.h"
#include "unit.h"

enum { STEPS = 30000, SLOTS = 3000, FRAMES = 3, DEPTH = 4, STACKS = 81 };

typedef struct {
  uint64_t address, size, born;
  int stack;
  bool live, tracked;
} model_block;

typedef struct {
  model_block blocks[SLOTS];
  uint64_t metrics[STACKS][EMHEAP_METRIC_COUNT];
  uint32_t nodes[STACKS];
  uint64_t clock, live, peak, untracked;
} model;

// Dense bytes, page-aligned blocks, and a sparse 16 GB.
static uint64_t address_of(uint64_t slot) {
  static const uint64_t STRIDES[] = {1, 65536, 5000008};
  return slot * STRIDES[slot % 3] + 8 * (slot % 3);
}

static uint32_t intern_stack(emheap_profile *profile, int stack) {
  static const char *const NAMES[FRAMES] = {"a", "b", "c"};
  uint32_t node = 0;
  for (int level = 0; level < DEPTH; level++, stack /= FRAMES) {
    node = emheap_profile_child(profile, node, frame_named(profile, NAMES[stack % FRAMES]));
  }
  return node;
}

static void model_free(model *m, model_block *block) {
  if (block->live && block->tracked) {
    uint64_t *stack = m->metrics[block->stack];
    stack[EMHEAP_LIVE_BYTES] -= block->size;
    stack[EMHEAP_LIVE_BLOCKS]--;
    stack[EMHEAP_TEMPORARY_BLOCKS] += block->born == m->clock;
    m->live -= block->size;
  }
  block->live = false;
}

static void model_allocate(model *m, const model_block *block) {
  uint64_t *stack = m->metrics[block->stack];
  stack[EMHEAP_LIVE_BYTES] += block->size;
  stack[EMHEAP_LIVE_BLOCKS]++;
  stack[EMHEAP_TOTAL_BYTES] += block->size;
  stack[EMHEAP_TOTAL_BLOCKS]++;
  m->live += block->size;
  if (m->live > m->peak) {
    m->peak = m->live;
    for (int stack = 0; stack < STACKS; stack++) {
      m->metrics[stack][EMHEAP_PEAK_BYTES] = m->metrics[stack][EMHEAP_LIVE_BYTES];
    }
  }
}

static void allocate(model *m, emheap_live_heap *heap, uint64_t slot) {
  model_block *block = &m->blocks[slot];
  model_free(m, block); // An address that comes again was freed unseen.
  *block = (model_block){.address = address_of(slot),
                         .size = random_below(random_below(500) ? 1000 : UINT64_C(1) << 34),
                         .born = ++m->clock,
                         .stack = (int)random_below(STACKS),
                         .live = true};
  emheap_profile *profile = heap->profile;
  m->nodes[block->stack] = profile->ready ? intern_stack(profile, block->stack) : 0;
  emheap_stack_stats *stack =
      profile->ready
          ? emheap_stack_stats_at(&profile->stacks,
                                  emheap_profile_stack(profile, m->nodes[block->stack], 0))
          : NULL;
  emheap_live_add(heap, block->address, block->size, stack);
  block->tracked = profile->untracked_blocks == m->untracked;
  m->untracked += !block->tracked;
  if (block->tracked) {
    model_allocate(m, block);
  }
}

static void release(model *m, emheap_live_heap *heap, uint64_t slot) {
  model_block *block = &m->blocks[slot];
  emheap_block_entry *record = emheap_live_detach(heap, address_of(slot));
  CHECK((record != NULL) == (block->live && block->tracked));
  if (record && random_below(10) == 0) {
    emheap_live_reattach(heap, block->address, record);
    return;
  }
  if (record) {
    emheap_live_free(heap, block->address, record, heap->serial);
  }
  model_free(m, block);
}

static void compare(const model *m, emheap_profile *profile, bool roomy) {
  emheap_snapshot snapshot = emheap_snapshot_take(profile);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    uint64_t expected = 0;
    for (int stack = 0; stack < STACKS; stack++) {
      expected += m->metrics[stack][metric];
      if (roomy && m->nodes[stack]) {
        uint32_t id = emheap_profile_stack(profile, m->nodes[stack], 0);
        CHECK(emheap_stack_metrics(&profile->stacks, id).metrics[metric] ==
              m->metrics[stack][metric]);
      }
    }
    CHECK(emheap_heap_metrics(&profile->stacks, 0).metrics[metric] == expected);
    uint64_t previous = UINT64_MAX;
    uint32_t count = emheap_snapshot_rank(&snapshot, 0, (emheap_metric)metric);
    for (uint32_t rank = 0; rank < count; rank++) {
      uint64_t weight = emheap_snapshot_ranked(&snapshot, rank)->metrics[metric];
      CHECK(weight <= previous);
      previous = weight;
      expected -= weight;
    }
    CHECK(expected == 0);
  }
}

static void validate(const emheap_live_heap *heap) {
  emheap_weight scratch[STACKS + 2];
  CHECK_VALID(emheap_live_heaps_validate(&(emheap_live_tables){.profile = heap->profile,
                                                               .heaps = &heap,
                                                               .heap_count = 1,
                                                               .scratch = scratch,
                                                               .scratch_count = STACKS + 2}));
}

static void run(uint64_t seed, size_t budget, bool roomy) {
  static model m;
  static emheap_live_heap heap;
  memset(&m, 0, sizeof m);
  random_state = seed;
  emheap_arena arena;
  emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, budget, 0);
  emheap_profile_init(&profile, &arena, NULL);
  emheap_live_init(&heap, &profile, 0, 0);
  uint64_t slot = 0;
  for (int step = 1; step <= STEPS; step++) {
    slot = random_below(5) ? random_below(SLOTS) : slot;
    (random_below(100) < (step / 5000 % 2 ? 25U : 60U) ? allocate : release)(&m, &heap, slot);
    if (step % 2500 == 0 || (step & (step - 1)) == 0) { // Often at first, when it is cheap.
      validate(&heap);
    }
    if (step % 1000 == 0) {
      compare(&m, &profile, roomy);
    }
  }
  CHECK(arena.taken <= budget);
  CHECK(roomy ? m.untracked == 0 && profile.placeholders_used == 0 : m.untracked > 0);
  free_chunks();
}

int main(void) {
  for (uint64_t seed = 1; seed <= 10; seed++) {
    run(seed, (size_t)64 << 20, true);
  }
  for (size_t budget = 0; budget < (size_t)2 << 20; budget += budget / 4 + 1000) {
    run(budget, budget, false);
  }
  return 0;
}

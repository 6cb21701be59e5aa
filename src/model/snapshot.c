#include "model/snapshot.h"

#include <string.h>

#include "base/hash.h"
#include "model/stack_walk.h"

// Sorting takes a metric as its key, or this.
enum { BY_HASH = EMHEAP_ANY_METRIC + 1 };

static emheap_snapshot_stack *stack_at(const emheap_snapshot *snapshot, uint32_t index) {
  return emheap_vector_item(&snapshot->profile->snapshot_stacks, index,
                            sizeof(emheap_snapshot_stack));
}

// 0 only if every metric is.
static uint64_t any_of(const uint64_t *metrics) {
  uint64_t bits = 0;
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    bits |= metrics[metric];
  }
  return bits;
}

// Rounds the running sum and not each stack, so that the rounded stacks add up to the rounded
// total.
static void round_fractions(uint64_t *metrics, uint64_t *running_sums) {
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    uint64_t before = emheap_round_fraction(running_sums[metric]);
    running_sums[metric] += metrics[metric];
    metrics[metric] = emheap_round_fraction(running_sums[metric]) - before;
  }
}

// An item of the profile's `uploaded`: a stack's metrics that only rise, at the last two uploads.
enum { RISING_METRICS = 3 };
typedef struct {
  uint64_t last[RISING_METRICS];
  uint64_t before[RISING_METRICS];
} uploaded_metrics;

static uploaded_metrics *uploaded_at(const emheap_profile *profile, uint32_t stack) {
  return emheap_vector_item(&profile->uploaded, stack - 1, sizeof(uploaded_metrics));
}

static void subtract_uploaded(const emheap_profile *profile, uint32_t stack, uint64_t *metrics) {
  uploaded_metrics *uploaded =
      stack <= profile->uploaded_count ? uploaded_at(profile, stack) : NULL;
  for (int metric = 0, i = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    if (emheap_metric_only_rises((emheap_metric)metric)) {
      uint64_t now = metrics[metric];
      metrics[metric] = uploaded ? now - uploaded->last[i] : 0;
      if (uploaded) {
        uploaded->before[i] = uploaded->last[i];
        uploaded->last[i++] = now;
      }
    }
  }
}

static emheap_snapshot take(emheap_profile *profile, bool is_change) {
  emheap_snapshot snapshot = {.profile = profile,
                              .profile_stack_count = profile->stacks.stack_count,
                              .heap_count = profile->heap_count,
                              .untracked_blocks = profile->untracked_blocks,
                              .untracked_bytes = profile->untracked_bytes,
                              .interrupted = profile->interrupted};
  uint64_t running_sums[EMHEAP_METRIC_COUNT] = {0};
  for (uint32_t stack = 1; stack <= profile->stacks.stack_count; stack++) {
    emheap_metrics counts = emheap_stack_metrics(&profile->stacks, stack);
    if (is_change) {
      subtract_uploaded(profile, stack, counts.metrics);
    }
    if (any_of(counts.metrics)) {
      emheap_snapshot_stack *copy = stack_at(&snapshot, snapshot.stack_count++);
      memcpy(copy->metrics, counts.metrics, sizeof copy->metrics);
      copy->node = emheap_stack_stats_at(&profile->stacks, stack)->node;
      copy->heap = emheap_stack_stats_at(&profile->stacks, stack)->heap;
      if (profile->sample_interval && copy->heap == 0) {
        round_fractions(copy->metrics, running_sums);
      }
    }
  }
  return snapshot;
}

emheap_snapshot emheap_snapshot_take(emheap_profile *profile) { return take(profile, false); }

emheap_snapshot emheap_snapshot_take_change(emheap_profile *profile) {
  if (emheap_vector_reserve(&profile->uploaded, profile->arena, profile->stacks.stack_count,
                            sizeof(uploaded_metrics))) {
    profile->uploaded_count = profile->stacks.stack_count;
  }
  return take(profile, true);
}

void emheap_snapshot_undo_change(emheap_profile *profile) {
  for (uint32_t stack = 1; stack <= profile->uploaded_count; stack++) {
    uploaded_metrics *uploaded = uploaded_at(profile, stack);
    memcpy(uploaded->last, uploaded->before, sizeof uploaded->last);
  }
}

emheap_snapshot_stack *emheap_snapshot_stack_of(const emheap_snapshot *snapshot, uint32_t stack) {
  return stack_at(snapshot, stack - 1);
}

void emheap_snapshot_clear(emheap_snapshot *snapshot) {
  snapshot->stack_count = snapshot->profile_stack_count;
  for (uint32_t stack = 1; stack <= snapshot->stack_count; stack++) {
    const emheap_stack_stats *own = emheap_stack_stats_at(&snapshot->profile->stacks, stack);
    *emheap_snapshot_stack_of(snapshot, stack) =
        (emheap_snapshot_stack){.node = own->node, .heap = own->heap};
  }
}

uint64_t emheap_snapshot_total(const emheap_snapshot *snapshot, uint32_t heap,
                               emheap_metric metric) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    total += stack_at(snapshot, i)->heap == heap ? stack_at(snapshot, i)->metrics[metric] : 0;
  }
  return total;
}

static uint64_t key_of(const emheap_snapshot *snapshot, uint32_t index, int key) {
  const emheap_snapshot_stack *stack = stack_at(snapshot, index);
  if (key == BY_HASH) {
    return stack->hash;
  }
  return key == EMHEAP_ANY_METRIC ? any_of(stack->metrics) : stack->metrics[key];
}

static bool ranks_below(const emheap_snapshot *snapshot, uint32_t a, uint32_t b, int key) {
  uint64_t key_a = key_of(snapshot, a, key);
  uint64_t key_b = key_of(snapshot, b, key);
  return key_a != key_b ? key_a < key_b : a > b;
}

static void sift_down(const emheap_snapshot *snapshot, uint32_t place, uint32_t count, int key) {
  uint32_t moving = stack_at(snapshot, place)->order;
  for (uint32_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
    if (child + 1 < count && ranks_below(snapshot, stack_at(snapshot, child + 1)->order,
                                         stack_at(snapshot, child)->order, key)) {
      child++;
    }
    if (!ranks_below(snapshot, stack_at(snapshot, child)->order, moving, key)) {
      break;
    }
    stack_at(snapshot, place)->order = stack_at(snapshot, child)->order;
    place = child;
  }
  stack_at(snapshot, place)->order = moving;
}

// Fills `order` with a heap's stacks whose key is not 0, largest first, and returns how many there
// are. This is a heapsort, because qsort needs one unbroken array and may allocate.
static uint32_t sort(const emheap_snapshot *snapshot, uint32_t heap, int key) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    if (stack_at(snapshot, i)->heap == heap && key_of(snapshot, i, key) > 0) {
      stack_at(snapshot, count++)->order = i;
    }
  }
  for (uint32_t place = count / 2; place-- > 0;) {
    sift_down(snapshot, place, count, key);
  }
  for (uint32_t end = count; end-- > 1;) {
    uint32_t lowest = stack_at(snapshot, 0)->order;
    stack_at(snapshot, 0)->order = stack_at(snapshot, end)->order;
    stack_at(snapshot, end)->order = lowest;
    sift_down(snapshot, 0, end, key);
  }
  return count;
}

// What tells two frames apart in a merge.
static uint32_t id_of(emheap_shown_frame shown, bool by_frame) {
  return by_frame ? shown.frame : shown.function;
}

static uint64_t hash_stack(const emheap_profile *profile, uint32_t node, bool by_frame) {
  uint64_t hash = 0;
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  for (emheap_shown_frame shown; emheap_stack_walk_next(&walk, &shown);) {
    hash = emheap_hash_add(hash, id_of(shown, by_frame));
  }
  return hash;
}

static bool look_alike(const emheap_profile *profile, uint32_t a, uint32_t b, bool by_frame) {
  emheap_stack_walk walk_a = emheap_stack_walk_from(profile, a);
  emheap_stack_walk walk_b = emheap_stack_walk_from(profile, b);
  emheap_shown_frame shown_a;
  emheap_shown_frame shown_b;
  while (emheap_stack_walk_next(&walk_a, &shown_a)) {
    if (!emheap_stack_walk_next(&walk_b, &shown_b) ||
        id_of(shown_a, by_frame) != id_of(shown_b, by_frame)) {
      return false;
    }
  }
  return !emheap_stack_walk_next(&walk_b, &shown_b);
}

static void move_metrics(emheap_snapshot_stack *to, emheap_snapshot_stack *from) {
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    to->metrics[metric] += from->metrics[metric];
    from->metrics[metric] = 0;
  }
}

// Sorting by hash puts the stacks that look alike next to each other.
static void merge_heap(emheap_snapshot *snapshot, uint32_t heap, bool by_frame) {
  uint32_t count = sort(snapshot, heap, BY_HASH);
  emheap_snapshot_stack *kept = NULL;
  for (uint32_t i = 0; i < count; i++) {
    emheap_snapshot_stack *stack = stack_at(snapshot, stack_at(snapshot, i)->order);
    if (!kept || kept->hash != stack->hash ||
        !look_alike(snapshot->profile, kept->node, stack->node, by_frame)) {
      kept = stack;
      continue;
    }
    move_metrics(kept, stack);
  }
}

static void merge(emheap_snapshot *snapshot, bool by_frame) {
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    stack_at(snapshot, i)->hash =
        hash_stack(snapshot->profile, stack_at(snapshot, i)->node, by_frame);
  }
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    merge_heap(snapshot, heap, by_frame);
  }
}

void emheap_snapshot_merge_by_function(emheap_snapshot *snapshot) { merge(snapshot, false); }
void emheap_snapshot_merge_by_frame(emheap_snapshot *snapshot) { merge(snapshot, true); }

void emheap_snapshot_keep_largest(emheap_snapshot *snapshot, uint32_t count) {
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    stack_at(snapshot, i)->hash = stack_at(snapshot, i)->metrics[EMHEAP_LIVE_BYTES] + 1;
  }
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    uint32_t ranked = sort(snapshot, heap, BY_HASH);
    for (uint32_t rank = count; rank < ranked; rank++) {
      emheap_snapshot_stack *stack = stack_at(snapshot, stack_at(snapshot, rank)->order);
      stack->node = snapshot->profile->unrecorded_node;
      snapshot->origin.is_trimmed = true;
      if (rank > count) {
        move_metrics(stack_at(snapshot, stack_at(snapshot, count)->order), stack);
      }
    }
  }
}

uint32_t emheap_snapshot_rank(emheap_snapshot *snapshot, uint32_t heap, emheap_metric metric) {
  return sort(snapshot, heap, (int)metric);
}

const emheap_snapshot_stack *emheap_snapshot_ranked(const emheap_snapshot *snapshot,
                                                    uint32_t rank) {
  return stack_at(snapshot, stack_at(snapshot, rank)->order);
}

void emheap_snapshot_find_used(const emheap_snapshot *snapshot) {
  emheap_frames *frames = &snapshot->profile->frames;
  emheap_id_set_clear(&frames->used_frames);
  emheap_id_set_clear(&frames->used_functions);
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    emheap_stack_walk walk = emheap_stack_walk_from(snapshot->profile, stack_at(snapshot, i)->node);
    for (emheap_shown_frame shown; emheap_stack_walk_next(&walk, &shown);) {
      emheap_id_set_add(&frames->used_frames, shown.frame);
      emheap_id_set_add(&frames->used_functions, shown.function);
    }
  }
  emheap_id_set_compute_ranks(&frames->used_functions);
  emheap_id_set_compute_ranks(&frames->used_frames);
}

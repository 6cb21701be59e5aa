#include "profile/snapshot.h"

#include <string.h>

#include "profile/hash.h"
#include "profile/stack_walk.h"

// Sorting takes a metric as its key, or this.
enum { BY_HASH = EMHEAP_ANY_METRIC + 1 };

static emheap_snapshot_row *row_at(const emheap_snapshot *snapshot, uint32_t index) {
  return emheap_vector_item(&snapshot->profile->snapshot_rows, index, sizeof(emheap_snapshot_row));
}

static uint64_t any_of(const uint64_t *metrics) {
  uint64_t bits = 0;
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    bits |= metrics[metric];
  }
  return bits;
}

// Each row's remainder is carried into the next.
static void round_fractions(uint64_t *metrics, uint64_t *carried) {
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    uint64_t before = emheap_round_fraction(carried[metric]);
    carried[metric] += metrics[metric];
    metrics[metric] = emheap_round_fraction(carried[metric]) - before;
  }
}

emheap_snapshot emheap_snapshot_take(emheap_profile *profile) {
  emheap_snapshot snapshot = {.profile = profile,
                              .ledger_rows = profile->ledger.row_count,
                              .heap_count = profile->heap_count,
                              .untracked_blocks = profile->untracked_blocks,
                              .untracked_bytes = profile->untracked_bytes,
                              .interrupted = profile->interrupted};
  uint64_t carried[EMHEAP_METRIC_COUNT] = {0};
  for (uint32_t row = 1; row <= profile->ledger.row_count; row++) {
    emheap_tally tally = emheap_ledger_read(&profile->ledger, row);
    if (any_of(tally.metrics)) {
      emheap_snapshot_row *copy = row_at(&snapshot, snapshot.row_count++);
      memcpy(copy->metrics, tally.metrics, sizeof copy->metrics);
      copy->node = emheap_ledger_row_at(&profile->ledger, row)->node;
      copy->heap = emheap_ledger_row_at(&profile->ledger, row)->heap;
      if (profile->sample_interval && copy->heap == 0) {
        round_fractions(copy->metrics, carried);
      }
    }
  }
  return snapshot;
}

emheap_snapshot_row *emheap_snapshot_row_of(const emheap_snapshot *snapshot, uint32_t ledger_row) {
  return row_at(snapshot, ledger_row - 1);
}

void emheap_snapshot_clear(emheap_snapshot *snapshot) {
  snapshot->row_count = snapshot->ledger_rows;
  for (uint32_t row = 1; row <= snapshot->row_count; row++) {
    const emheap_ledger_row *own = emheap_ledger_row_at(&snapshot->profile->ledger, row);
    *emheap_snapshot_row_of(snapshot, row) =
        (emheap_snapshot_row){.node = own->node, .heap = own->heap};
  }
}

uint64_t emheap_snapshot_total(const emheap_snapshot *snapshot, uint32_t heap,
                               emheap_metric metric) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < snapshot->row_count; i++) {
    total += row_at(snapshot, i)->heap == heap ? row_at(snapshot, i)->metrics[metric] : 0;
  }
  return total;
}

static uint64_t key_of(const emheap_snapshot *snapshot, uint32_t index, int key) {
  const emheap_snapshot_row *row = row_at(snapshot, index);
  if (key == BY_HASH) {
    return row->hash;
  }
  return key == EMHEAP_ANY_METRIC ? any_of(row->metrics) : row->metrics[key];
}

static bool ranks_below(const emheap_snapshot *snapshot, uint32_t a, uint32_t b, int key) {
  uint64_t key_a = key_of(snapshot, a, key);
  uint64_t key_b = key_of(snapshot, b, key);
  return key_a != key_b ? key_a < key_b : a > b;
}

static void sift_down(const emheap_snapshot *snapshot, uint32_t place, uint32_t count, int key) {
  uint32_t moving = row_at(snapshot, place)->order;
  for (uint32_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
    if (child + 1 < count && ranks_below(snapshot, row_at(snapshot, child + 1)->order,
                                         row_at(snapshot, child)->order, key)) {
      child++;
    }
    if (!ranks_below(snapshot, row_at(snapshot, child)->order, moving, key)) {
      break;
    }
    row_at(snapshot, place)->order = row_at(snapshot, child)->order;
    place = child;
  }
  row_at(snapshot, place)->order = moving;
}

// A heapsort, because qsort needs one unbroken array and may allocate.
static uint32_t sort(const emheap_snapshot *snapshot, uint32_t heap, int key) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < snapshot->row_count; i++) {
    if (row_at(snapshot, i)->heap == heap && key_of(snapshot, i, key) > 0) {
      row_at(snapshot, count++)->order = i;
    }
  }
  for (uint32_t place = count / 2; place-- > 0;) {
    sift_down(snapshot, place, count, key);
  }
  for (uint32_t end = count; end-- > 1;) {
    uint32_t lowest = row_at(snapshot, 0)->order;
    row_at(snapshot, 0)->order = row_at(snapshot, end)->order;
    row_at(snapshot, end)->order = lowest;
    sift_down(snapshot, 0, end, key);
  }
  return count;
}

static uint64_t hash_functions(const emheap_profile *profile, uint32_t node) {
  uint64_t hash = 0;
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  for (emheap_step step; emheap_stack_walk_next(&walk, &step);) {
    hash = emheap_hash_add(hash, step.function);
  }
  return hash;
}

static bool same_functions(const emheap_profile *profile, uint32_t a, uint32_t b) {
  emheap_stack_walk walk_a = emheap_stack_walk_from(profile, a);
  emheap_stack_walk walk_b = emheap_stack_walk_from(profile, b);
  emheap_step step_a;
  emheap_step step_b;
  while (emheap_stack_walk_next(&walk_a, &step_a)) {
    if (!emheap_stack_walk_next(&walk_b, &step_b) || step_a.function != step_b.function) {
      return false;
    }
  }
  return !emheap_stack_walk_next(&walk_b, &step_b);
}

static void merge_heap(emheap_snapshot *snapshot, uint32_t heap) {
  uint32_t count = sort(snapshot, heap, BY_HASH);
  emheap_snapshot_row *kept = NULL;
  for (uint32_t i = 0; i < count; i++) {
    emheap_snapshot_row *row = row_at(snapshot, row_at(snapshot, i)->order);
    if (!kept || kept->hash != row->hash ||
        !same_functions(snapshot->profile, kept->node, row->node)) {
      kept = row;
      continue;
    }
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      kept->metrics[metric] += row->metrics[metric];
      row->metrics[metric] = 0;
    }
  }
}

void emheap_snapshot_merge_by_function(emheap_snapshot *snapshot) {
  for (uint32_t i = 0; i < snapshot->row_count; i++) {
    row_at(snapshot, i)->hash = hash_functions(snapshot->profile, row_at(snapshot, i)->node);
  }
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    merge_heap(snapshot, heap);
  }
}

uint32_t emheap_snapshot_rank(emheap_snapshot *snapshot, uint32_t heap, emheap_metric metric) {
  return sort(snapshot, heap, (int)metric);
}

const emheap_snapshot_row *emheap_snapshot_ranked(const emheap_snapshot *snapshot, uint32_t rank) {
  return row_at(snapshot, row_at(snapshot, rank)->order);
}

void emheap_snapshot_mark_used(const emheap_snapshot *snapshot) {
  emheap_frames *frames = &snapshot->profile->frames;
  emheap_id_set_clear(&frames->used_frames);
  emheap_id_set_clear(&frames->used_functions);
  for (uint32_t i = 0; i < snapshot->row_count; i++) {
    emheap_stack_walk walk = emheap_stack_walk_from(snapshot->profile, row_at(snapshot, i)->node);
    for (emheap_step step; emheap_stack_walk_next(&walk, &step);) {
      emheap_id_set_add(&frames->used_frames, step.frame);
      emheap_id_set_add(&frames->used_functions, step.function);
    }
  }
  emheap_id_set_number(&frames->used_functions);
}

#include "track/runtime.h"

#include "track/js.h"
#include "track/program_break.h"
#include "track/stats.h"
#include "track/thread.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these
extern char __stack_low, __stack_high;

// With less than this for slots and blocks, slow engine stacks would be taken and then not stored.
enum { LEAST_ROOM = 16 * 1024 };

emheap_runtime emheap_state;

// The rewriter overwrites this body, in place, with memory.init. The stores make it long enough,
// and keep the optimiser from dropping the parameters or assuming the result.
bool emheap_read_site_table(void *to, uint32_t offset, uint32_t size) {
  static volatile uintptr_t unused[4];
  unused[0] = (uintptr_t)to;
  unused[1] = offset;
  unused[2] = size;
  return unused[3];
}

uint64_t emheap_microseconds(void) {
  static uint64_t latest;
  double elapsed = 1000 * (emheap_js_now() - emheap_state.start_time);
  latest = elapsed > (double)latest ? (uint64_t)elapsed : latest;
  return latest;
}

void emheap_start(void) {
  emheap_runtime *state = &emheap_state;
  state->callers = (emheap_callers)emheap_js_option(EMHEAP_OPTION_CALLERS);
  state->has_side_modules = emheap_js_option(EMHEAP_OPTION_SIDE_MODULES) != 0;
  state->sbrk_aborts = emheap_js_option(EMHEAP_OPTION_SBRK_ABORTS) != 0;
  state->token = (uint32_t)emheap_js_option(EMHEAP_OPTION_SEED);
  state->random = state->token;
  state->start_time = emheap_js_now();
  state->limit = INT64_MAX;
  state->stack_base = (uintptr_t)&__stack_high;
  state->stack_end = (uintptr_t)&__stack_low;
  emheap_break.first_break = emheap_program_break();
  emheap_arena_init(&state->arena, emheap_take_from_sbrk,
                    (size_t)emheap_js_option(EMHEAP_OPTION_BUDGET),
                    (size_t)emheap_js_option(EMHEAP_OPTION_RESERVE));
  emheap_profile_init(&state->profile, &state->arena, emheap_read_site_table);
  state->profile.ready &= state->arena.budget - state->arena.used >= LEAST_ROOM;
  state->profile.sample_interval = (uint64_t)emheap_js_option(EMHEAP_OPTION_SAMPLE);
  state->memory_seen = emheap_memory_size();
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_live_init(&state->shards[shard].heap, &state->profile, 0, shard);
  }
}

// The batches can hide a new peak, but never one that is there to be seen now.
static void settle_level(emheap_ledger *ledger) {
  emheap_level *level = &ledger->heaps[0];
  emheap_live_heap *first = &emheap_state.shards[0].heap;
  for (uint32_t shard = 1; shard < EMHEAP_SHARDS; shard++) {
    first->unreported += emheap_state.shards[shard].heap.unreported;
    emheap_state.shards[shard].heap.unreported = 0;
  }
  emheap_live_report(first);
  level->record +=
      (uint64_t)level->live > emheap_ledger_total(ledger, 0).metrics[EMHEAP_PEAK_BYTES];
}

void emheap_freeze(void) {
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_lock_shard(shard);
  }
  emheap_lock();
  if (EMHEAP_SHARDS > 1) {
    settle_level(&emheap_state.profile.ledger);
  }
}

void emheap_thaw(void) {
  emheap_unlock();
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_unlock_shard(shard);
  }
}

// Before the allocator's own constructor, so that the tables lie beneath the heap, not inside it.
__attribute__((constructor(1))) static void emheap_start_first(void) {
  emheap_started_thread();
  emheap_js_started();
}

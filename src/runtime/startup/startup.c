#include "runtime/startup/startup.h"

#include "runtime/state/program_break.h"
#include "runtime/state/state.h"
#include "runtime/unwind/stamped_stack.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these
extern char __stack_low, __stack_high;

// With less of the budget than this left for slots and blocks, slow engine stacks would be captured
// and then not stored.
enum { LEAST_ROOM = 16 * 1024 };

// The most slots in a shadow stack.
enum { MAIN_SLOTS = 64 * 1024, WORKER_SLOTS = 8 * 1024 };

// The rewriter overwrites this body, in place, with memory.init. The stores make it long enough,
// and keep the optimiser from dropping the parameters or assuming the result.
bool emheap_read_site_table(void *to, uint32_t offset, uint32_t size) {
  static volatile uintptr_t unused[4];
  unused[0] = (uintptr_t)to;
  unused[1] = offset;
  unused[2] = size;
  return unused[3];
}

__attribute__((noinline)) static void emheap_start_profiler(void) {
  emheap_shared_state *state = &emheap_state;
  emheap_use_own_stack(state->main_own_stack, sizeof state->main_own_stack);
  state->callers = (emheap_callers)emheap_js_option(EMHEAP_OPTION_CALLERS);
  state->starts_late = state->is_waiting = emheap_js_option(EMHEAP_OPTION_ENABLED) == 0;
  state->has_side_modules = emheap_js_option(EMHEAP_OPTION_SIDE_MODULES) != 0;
  state->sbrk_aborts = emheap_js_option(EMHEAP_OPTION_SBRK_ABORTS) != 0;
  state->instance_id = (uint32_t)emheap_js_option(EMHEAP_OPTION_SEED);
  state->random = state->instance_id;
  state->start_time = emheap_js_now();
  state->limit = INT64_MAX;
  state->c_stack_base = (uintptr_t)&__stack_high;
  state->c_stack_end = (uintptr_t)&__stack_low;
  emheap_break.first_break = emheap_program_break();
  emheap_arena_init(&state->arena, emheap_take_table_chunk,
                    (size_t)emheap_js_option(EMHEAP_OPTION_BUDGET),
                    (size_t)emheap_js_option(EMHEAP_OPTION_RESERVE));
  emheap_profile_init(&state->profile, &state->arena, emheap_read_site_table);
  state->profile.ready &= state->arena.budget - state->arena.used >= LEAST_ROOM;
  state->profile.sample_interval = (uint64_t)emheap_js_option(EMHEAP_OPTION_SAMPLE);
  state->known_memory_size = emheap_memory_size();
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_live_init(&state->shards[shard].heap, &state->profile, 0, shard);
    state->shards[shard].heap.filter = EMHEAP_ONLY_SAMPLES ? &emheap_filters[shard] : NULL;
  }
}

void emheap_begin_recording(emheap_thread *thread) {
  uint64_t sample_interval = emheap_state.profile.sample_interval;
  if (sample_interval) {
    emheap_sampler_draw(&thread->sampler, sample_interval);
  }
  thread->has_fast_path = thread->mode != EMHEAP_STACKS_ENGINE && !sample_interval;
  thread->is_recording = true;
}

bool emheap_start_late(void) {
  if (!emheap_lock()) {
    return false;
  }
  bool was_waiting = emheap_state.is_waiting;
  if (was_waiting) {
    emheap_state.profile.start_microseconds = emheap_microseconds();
    emheap_state.is_waiting = false;
  }
  emheap_unlock();
  return was_waiting;
}

static void emheap_start_thread(emheap_thread *thread) {
  thread->started = true;
  thread->c_stack_watermark = UINTPTR_MAX;
  thread->sampler.random = emheap_random_next(&emheap_state.random);
  if (emheap_shadow_start(thread, thread == &emheap_main_thread ? MAIN_SLOTS : WORKER_SLOTS)) {
    thread->mode =
        emheap_js_option(EMHEAP_OPTION_VERIFY) != 0 ? EMHEAP_STACKS_VERIFY : EMHEAP_STACKS_STAMPED;
  }
  thread->fast_path_limit = thread->mode == EMHEAP_STACKS_STAMPED ? thread->limit : NULL;
  if (!emheap_state.is_waiting) {
    emheap_begin_recording(thread);
  }
}

// The frames on the own stack are in use only if the profiler has called out to the app, which is
// now calling back in. Otherwise an exception has left them there, such as the engine's stack
// overflow.
void emheap_check_own_stack(const emheap_thread *thread) {
  if (!thread->sinks_running && !emheap_js_is_called_by_profiler()) {
    emheap_own_c_sp_set(emheap_own_stack_base_get());
  } else if (emheap_own_stack_used() > EMHEAP_OWN_STACK_SIZE - EMHEAP_OWN_STACK_PER_CALL) {
    emheap_stop("Listeners or sinks have called the profiler back, too many levels deep.");
  }
}

#ifndef __EMSCRIPTEN_SHARED_MEMORY__

emheap_thread *emheap_started_thread(void) {
  if (!emheap_main_thread.started) {
    emheap_start_profiler();
    emheap_start_thread(&emheap_main_thread);
  }
  return &emheap_main_thread;
}

#else

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_current)

// Shared by the workers that the budget has no room for. They race on it, to no harm: it has no
// shadow stack, so their call stacks come from the JS engine, under the global lock.
static emheap_thread shared_thread = {
    .started = true, .is_shared = true, .c_stack_watermark = UINTPTR_MAX};

// A worker cannot do without its own stack, so that may come from beyond the budget. NULL if the
// memory has no room for it.
static emheap_thread *emheap_add_worker(void) {
  void *stack = emheap_arena_take(&emheap_state.arena, EMHEAP_OWN_STACK_SIZE);
  stack = stack ? stack : emheap_take_table_chunk(EMHEAP_OWN_STACK_SIZE);
  if (!stack) {
    return NULL;
  }
  emheap_use_own_stack(stack, EMHEAP_OWN_STACK_SIZE);
  emheap_thread *thread = emheap_arena_take(&emheap_state.arena, sizeof *thread);
  if (!thread) {
    return &shared_thread;
  }
  thread->next = emheap_main_thread.next;
  emheap_main_thread.next = thread;
  return thread;
}

// The first caller is always the main thread, because it starts the others.
emheap_thread *emheap_new_thread(void) {
  emheap_use_own_stack(emheap_state.startup_stack, sizeof emheap_state.startup_stack);
  emheap_current_set((uintptr_t)&shared_thread);
  emheap_shadow_start(&shared_thread, 0);
  if (!emheap_lock()) {
    return &shared_thread;
  }
  emheap_thread *thread = &emheap_main_thread;
  if (thread->started) {
    thread = emheap_add_worker();
  } else {
    emheap_start_profiler();
  }
  if (thread && thread != &shared_thread) {
    emheap_current_set((uintptr_t)thread);
    emheap_start_thread(thread);
  }
  emheap_unlock();
  if (!thread) {
    emheap_stop("The memory has no room for the profiler's part of a new thread.");
  }
  return thread ? thread : &shared_thread;
}

emheap_thread *emheap_started_thread(void) { return emheap_this_thread(); }

#endif

// Runs before the allocator's own constructor, so that the tables lie at lower addresses than the
// heap, and not in the middle of it.
__attribute__((constructor(1))) static void emheap_constructor(void) {
  emheap_started_thread();
  emheap_js_started();
}

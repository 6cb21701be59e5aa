#include "track/thread.h"

#include <emscripten/stack.h>
#include <pthread.h>

#include "export/writer.h"
#include "track/lock.h"
#include "track/shadow.h"

enum { MAIN_SLOTS = 64 * 1024, WORKER_SLOTS = 8 * 1024 };

emheap_thread emheap_main_thread;

static void start(emheap_thread *thread) {
  thread->started = true;
  thread->stack_watermark = UINTPTR_MAX;
  thread->sampler.random = emheap_random_next(&emheap_state.random);
  if (emheap_state.profile.sample_interval) {
    emheap_sampler_draw(&thread->sampler, emheap_state.profile.sample_interval);
  }
  if (emheap_shadow_start(thread, thread == &emheap_main_thread ? MAIN_SLOTS : WORKER_SLOTS)) {
    thread->mode = emheap_js_option(EMHEAP_OPTION_VERIFY) != 0 ? EMHEAP_VERIFY : EMHEAP_STAMPED;
  }
  thread->usual_limit = thread->mode == EMHEAP_STAMPED ? thread->limit : NULL;
  thread->is_usual = thread->mode != EMHEAP_ENGINE && !emheap_state.profile.sample_interval;
}

#ifndef __EMSCRIPTEN_SHARED_MEMORY__

emheap_thread *emheap_started_thread(void) {
  if (!emheap_main_thread.started) {
    emheap_start();
    start(&emheap_main_thread);
  }
  return &emheap_main_thread;
}

uint32_t emheap_thread_root(emheap_thread *thread) {
  (void)thread;
  return 0;
}

#else

// Each thread has a call tree of its own, so an app that starts them without end must share one.
enum { NAMED_THREADS = 200 };

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_current)

// For workers that the budget has no room for. They race on it, to no harm: it has no slots, so
// their stacks come from the engine, under the lock.
static emheap_thread spare = {.started = true, .stack_watermark = UINTPTR_MAX};

// The main thread always comes first, because it starts the others.
emheap_thread *emheap_new_thread(void) {
  emheap_lock();
  emheap_thread *thread = &emheap_main_thread;
  if (thread->started) {
    thread = emheap_arena_take(&emheap_state.arena, sizeof *thread);
    if (thread) {
      thread->next = emheap_main_thread.next;
      emheap_main_thread.next = thread;
    }
  } else {
    emheap_start();
  }
  emheap_current_set((uintptr_t)(thread ? thread : &spare));
  if (thread) {
    start(thread);
  } else {
    emheap_shadow_start(&spare, 0);
  }
  emheap_unlock();
  return thread ? thread : &spare;
}

emheap_thread *emheap_started_thread(void) { return emheap_this_thread(); }

// A thread that is ending has no identity left, and keeps the one that it had.
static int thread_id(const emheap_thread *thread) {
#ifdef __EMSCRIPTEN_PTHREADS__
  extern int gettid(void);
  if (thread != &emheap_main_thread && thread != &spare && pthread_self()) {
    return gettid();
  }
#endif
  return thread->root_id;
}

static uint32_t new_root(const emheap_thread *thread) {
  static uint32_t count;
  char text[32];
  uint8_t shard = 0;
  emheap_writer name = {.buffer = text, .capacity = sizeof text};
  if (thread == &emheap_main_thread) {
    emheap_put(&name, "main thread");
  } else if (thread == &spare || count == NAMED_THREADS) {
    emheap_put(&name, "other threads");
  } else {
    emheap_put(&name, "thread ");
    emheap_put_number(&name, ++count);
    shard = count % EMHEAP_SHARDS;
  }
  emheap_profile *profile = &emheap_state.profile;
  emheap_description description = {.role = EMHEAP_ROLE_THREAD, .name = {text, name.used}};
  uint32_t root =
      emheap_profile_child(profile, 0, emheap_frames_intern(&profile->frames, description));
  if (root != profile->unrecorded_node) {
    emheap_call_tree_node(&profile->tree, root)->shard = shard;
  }
  return root;
}

uint32_t emheap_thread_root(emheap_thread *thread) {
  int id = thread_id(thread);
  if (!thread->has_root || thread->root_id != id) {
    thread->root = new_root(thread);
    thread->stack_base = emscripten_stack_get_base();
    thread->stack_end = emscripten_stack_get_end();
    thread->uncaptured = 0;
    thread->root_id = id;
    thread->has_root = true;
  }
  return thread->root;
}

#endif

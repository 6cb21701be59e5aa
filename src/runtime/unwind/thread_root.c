#include "runtime/unwind/thread_root.h"

#include <emscripten/stack.h>
#include <pthread.h>

#include "base/writer.h"
#include "runtime/state/state.h"
#include "runtime/unwind/thread_names.h"

#ifndef __EMSCRIPTEN_SHARED_MEMORY__

uint32_t emheap_thread_root(emheap_thread *thread) {
  (void)thread;
  return 0;
}

#else

// The id of the thread that this worker is running. A thread that is ending has none left, and
// keeps the one that it had.
static int thread_id(const emheap_thread *thread) {
#ifdef __EMSCRIPTEN_PTHREADS__
  extern int gettid(void);
  if (thread != &emheap_main_thread && !thread->is_shared && pthread_self()) {
    return gettid();
  }
#endif
  return thread->root_thread_id;
}

// Also picks the shard that the blocks of every stack under the new root go to.
static uint32_t new_root(const emheap_thread *thread, int id) {
  static uint32_t count;
  char text[32];
  uint8_t shard = 0;
  emheap_writer name = {.buffer = text, .capacity = sizeof text};
  bool can_be_named = true;
  if (thread == &emheap_main_thread) {
    emheap_put(&name, "main thread");
  } else if (thread->is_shared || count == EMHEAP_SEPARATE_THREADS) {
    emheap_put(&name, "other threads");
    can_be_named = false;
  } else {
    emheap_put(&name, "thread ");
    emheap_put_number(&name, ++count);
    shard = count % EMHEAP_SHARDS;
    can_be_named = id != 0; // A Wasm Worker has no id.
  }
  emheap_profile *profile = &emheap_state.profile;
  emheap_frame_description description = {.role = EMHEAP_ROLE_THREAD, .name = {text, name.used}};
  uint32_t frame = emheap_frames_intern(&profile->frames, description);
  if (frame && can_be_named) {
    emheap_set_thread_function(id, emheap_frames_frame(&profile->frames, frame).function);
  }
  uint32_t root = emheap_profile_child(profile, 0, frame);
  if (root != profile->unrecorded_node) {
    emheap_call_tree_node(&profile->tree, root)->shard = shard;
  }
  return root;
}

uint32_t emheap_thread_root(emheap_thread *thread) {
  int id = thread_id(thread);
  if (!thread->has_root || thread->root_thread_id != id) {
    thread->root = new_root(thread, id);
    thread->c_stack_base = emscripten_stack_get_base();
    thread->c_stack_end = emscripten_stack_get_end();
    thread->uncaptured_node = 0;
    thread->root_thread_id = id;
    thread->has_root = true;
  }
  return thread->root;
}

#endif

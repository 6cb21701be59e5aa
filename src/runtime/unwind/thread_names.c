#include "runtime/unwind/thread_names.h"

#include <string.h>

#include "runtime/state/state.h"

#ifndef __EMSCRIPTEN_PTHREADS__

void emheap_set_thread_function(int id, uint32_t function) {
  (void)id;
  (void)function;
}

void emheap_apply_thread_names(void) {}

void emheap_record_thread_names(emheap_recorder *recorder) { (void)recorder; }

#else

enum { LONGEST_NAME = 54 }; // so that an entry has 64 bytes

typedef struct {
  int id;
  uint32_t function; // 0 until the thread has allocated
  bool is_recorded;
  uint8_t size; // of the name; 0 until there is one
  char name[LONGEST_NAME];
} named_thread;

// One more, for the main thread.
static named_thread threads[EMHEAP_SEPARATE_THREADS + 1];
static uint32_t count;

// Adds the thread if it is new. NULL if there is no room.
static named_thread *thread_with(int id) {
  uint32_t i = 0;
  while (i < count && threads[i].id != id) {
    i++;
  }
  if (i == count && count < sizeof threads / sizeof *threads) {
    threads[count++].id = id;
  }
  return i < count ? &threads[i] : NULL;
}

void emheap_name_thread(int id, const char *name) {
  named_thread *thread = thread_with(id);
  size_t size = strnlen(name, LONGEST_NAME);
  while (size > 0 && ((uint8_t)name[size] & 0xc0) == 0x80) { // inside a UTF-8 character
    size--;
  }
  if (thread && size > 0) {
    memcpy(thread->name, name, size);
    thread->size = (uint8_t)size;
    thread->is_recorded = false;
  }
}

void emheap_set_thread_function(int id, uint32_t function) {
  named_thread *thread = thread_with(id);
  if (thread) {
    thread->function = function;
  }
}

void emheap_apply_thread_names(void) {
  for (named_thread *thread = threads; thread < threads + count; thread++) {
    if (thread->function && thread->size) {
      emheap_frames_rename_thread(&emheap_state.profile.frames, thread->function,
                                  (emheap_string){thread->name, thread->size});
    }
  }
}

void emheap_record_thread_names(emheap_recorder *recorder) {
  for (named_thread *thread = threads; thread < threads + count; thread++) {
    if (thread->function && thread->size && !thread->is_recorded) {
      thread->is_recorded = emheap_record_thread_name(recorder, thread->function,
                                                      (emheap_string){thread->name, thread->size});
    }
  }
}

#endif

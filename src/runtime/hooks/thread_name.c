// The hook on emscripten_set_thread_name, which by itself keeps a name only under --threadprofiler.
// The link flag passes --wrap for it.
#include <emscripten/threading.h>
#include <string.h>

#include "runtime/startup/startup.h"
#include "runtime/threads/lock.h"
#include "runtime/unwind/thread_names.h"

#ifdef __EMSCRIPTEN_PTHREADS__

enum { WORDS_SEARCHED = 32 };

// What gettid gives in another thread; 0 for the main thread, and -1 if it is not known. A
// pthread_t will not do, because a later thread may get the same one. No call tells the id, and
// libc's struct is private, so this finds the field by where the calling thread's struct has its
// own.
static int id_of(pthread_t thread) {
  extern int gettid(void);
  if (pthread_equal(thread, emscripten_main_runtime_thread_id())) {
    return 0;
  }
  const int *own = (const int *)pthread_self();
  for (int i = 0; own && i < WORDS_SEARCHED; i++) {
    if (own[i] == gettid()) {
      int id = ((const int *)thread)[i];
      return id > 0 ? id : -1;
    }
  }
  return -1;
}

// -sPROXY_TO_PTHREAD and --threadprofiler give these names, and not the app.
static bool is_emscriptens(const char *name) {
  return strcmp(name, "Application main thread") == 0 || strcmp(name, "Browser main thread") == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
// It is weak, for the builds that have no --wrap.
__attribute__((weak)) void __real_emscripten_set_thread_name(pthread_t thread, const char *name);

void __wrap_emscripten_set_thread_name(pthread_t thread, const char *name) {
  __real_emscripten_set_thread_name(thread, name);
  int id = thread && name && !is_emscriptens(name) ? id_of(thread) : -1;
  if (id >= 0 && emheap_enter() && emheap_lock()) {
    emheap_name_thread(id, name);
    emheap_unlock();
  }
}
// NOLINTEND(bugprone-reserved-identifier)

#endif

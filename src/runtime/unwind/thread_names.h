// The names that an app gives to its threads, with emscripten_set_thread_name. A thread is numbered
// at its first allocation, which may come before or after it is named. So a name waits here, and
// replaces the number when the profile is next exported or recorded.
//
// The caller of each function holds the global lock. Without pthreads there are no names.
#ifndef EMHEAP_RUNTIME_UNWIND_THREAD_NAMES_H
#define EMHEAP_RUNTIME_UNWIND_THREAD_NAMES_H

#include "recording/recorder.h"

// Each of this many threads has a subtree of its own. An app may start threads without end, so the
// later ones share one.
enum { EMHEAP_SEPARATE_THREADS = 200 };

// `id` is the thread's from gettid, or 0 for the main thread.
void emheap_name_thread(int id, const char *name);
void emheap_set_thread_function(int id, uint32_t function);

// Puts the names into the profile. No export may be running, because it reads them with no lock.
void emheap_apply_thread_names(void);

// Puts the names that are new into the recording.
void emheap_record_thread_names(emheap_recorder *recorder);

#endif

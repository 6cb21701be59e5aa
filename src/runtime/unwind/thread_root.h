// In a build with threads, each call stack begins with a frame that names its thread.
#ifndef EMHEAP_RUNTIME_UNWIND_THREAD_ROOT_H
#define EMHEAP_RUNTIME_UNWIND_THREAD_ROOT_H

#include "runtime/threads/thread.h"

// The call tree's node that the running thread's stacks begin at: the tree's root, in a build
// without threads. The caller holds the global lock.
uint32_t emheap_thread_root(emheap_thread *thread);

#endif

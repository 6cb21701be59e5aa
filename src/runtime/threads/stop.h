// Stops the profiler for good, when it cannot go on without putting the app at risk. The app runs
// on. From then on there is no snapshot and no export, so nothing shows figures that have gone
// wrong.
#ifndef EMHEAP_RUNTIME_THREADS_STOP_H
#define EMHEAP_RUNTIME_THREADS_STOP_H

#include <stdbool.h>

extern _Atomic bool emheap_is_stopped;

// The first call prints `cause`, which is a sentence.
void emheap_stop(const char *cause);

#endif

// The app's recording. Its bytes go to the main thread's JS, which keeps them. Other threads leave
// theirs in a spool, for the main thread to fetch.
#ifndef EMHEAP_RECORD_H
#define EMHEAP_RECORD_H

#include <stdbool.h>

// A NULL label makes an automatic snapshot, which the bridge may later merge into the next.
void emheap_take_snapshot(const char *label, bool with_graph);

// The main thread alone may call these.
void emheap_fetch_spool(void);
void emheap_end_recording(void);

#endif

// Adds snapshots to the app's recording. The caller of every function here holds no lock.
#ifndef EMHEAP_RUNTIME_API_SNAPSHOTS_H
#define EMHEAP_RUNTIME_API_SNAPSHOTS_H

#include <stdbool.h>

// A label makes a mark. NULL makes an automatic snapshot, which the bridge may later merge into the
// next one. Only the main thread can add a heap graph.
void emheap_take_snapshot(const char *label, bool with_graph);

// Sends JavaScript the snapshots that other threads have taken. For the main thread only.
void emheap_send_spooled_snapshots(void);

// Writes the record that ends the recording. For the main thread only.
void emheap_end_recording(void);

#endif

// Scans the app's memory for pointers, and writes the heap graph that recording/graph.h describes.
// The scan is conservative: any aligned word whose value is within a live block counts as a pointer
// to that block. None of a block's contents is written.
#ifndef EMHEAP_RUNTIME_INSPECT_HEAP_SCAN_H
#define EMHEAP_RUNTIME_INSPECT_HEAP_SCAN_H

#include "base/writer.h"

// These give a message that says why the build, or this thread, cannot scan; or NULL if it can.
const char *emheap_why_no_thread_can_scan(void);
const char *emheap_why_cannot_scan(void);

// The caller holds all locks. Writes nothing if JavaScript has no memory for the scan's arrays.
void emheap_scan_heap(emheap_writer *writer);

#endif

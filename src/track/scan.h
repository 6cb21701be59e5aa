// Writes the heap graph of profile/graph.h. Any aligned word whose value is within a live block
// counts as a pointer to it. Nothing of a block's contents is written.
#ifndef EMHEAP_SCAN_H
#define EMHEAP_SCAN_H

#include "export/writer.h"

// Why this thread cannot scan, or NULL.
const char *emheap_refusal_to_scan(void);

// The tables must be frozen. It writes nothing if JS has no memory to work in.
void emheap_scan_heap(emheap_writer *writer);

#endif

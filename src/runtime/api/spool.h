// Where the bytes of the app's recording go. The main thread's JavaScript keeps the recording, and
// other threads cannot call it. So they leave their bytes in the spool, a buffer in the arena that
// the main thread empties. The caller of every function here holds all locks.
#ifndef EMHEAP_RUNTIME_API_SPOOL_H
#define EMHEAP_RUNTIME_API_SPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How many bytes are waiting.
uint64_t emheap_spool_size(void);

// Makes room for this thread to write `size` more bytes. False when the arena has run out.
bool emheap_spool_reserve(uint64_t size);

// An emheap_sink for the recording's bytes, for which there must be room. The main thread's go
// straight to JavaScript, so it must flush first.
int emheap_spool_write(void *context, const void *bytes, size_t size);

// Sends the waiting bytes to JavaScript. For the main thread only.
void emheap_spool_flush(void);

#endif

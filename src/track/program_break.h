// Who moves the program break, and so makes the heap and the memory grow: the allocator, the app
// itself, or the profiler for its tables.
#ifndef EMHEAP_PROGRAM_BREAK_H
#define EMHEAP_PROGRAM_BREAK_H

#include "track/allocator.h"
#include "track/block_order.h"
#include "track/thread.h"

// The link flag renames libc's sbrk to the first, and the allocator's calls of it to the second.
void *emheap_real_sbrk(intptr_t increment);
void *emheap_allocator_sbrk(intptr_t increment);
void *emheap_allocator_sbrk64(int64_t increment); // for the emmalloc of later Emscriptens

// The app's own. Its memory is reported as a custom heap named "sbrk".
void *emheap_track_sbrk(intptr_t increment);

// The arena's source.
void *emheap_take_from_sbrk(size_t size);

// Each chunk at least doubles the tables, until the memory runs short.
enum { EMHEAP_MOST_CHUNKS = 64 };

// It needs the lock.
typedef struct {
  uintptr_t first_break;
  uint64_t allocator_bytes;
  uint64_t other_bytes;
  int other_heap; // its handle, once there is one
  uint32_t chunk_count;
  emheap_extent chunks[EMHEAP_MOST_CHUNKS]; // the tables', in order
} emheap_break_users;

extern emheap_break_users emheap_break;

static inline uintptr_t emheap_program_break(void) { return (uintptr_t)emheap_real_sbrk(0); }

// What the app has taken for itself.
emheap_placed_block emheap_sbrk_block_after(uintptr_t address);

// Puts what has grown down to the allocation that this thread has just made, if it moved the break.
void emheap_note_growth(emheap_thread *thread, size_t request);

#endif

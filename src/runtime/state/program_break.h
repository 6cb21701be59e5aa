// Who owns the memory below the program break. Three parties move the break: the allocator, the app
// with sbrk calls of its own (both in hooks/sbrk.c), and the profiler for its tables.
#ifndef EMHEAP_RUNTIME_STATE_PROGRAM_BREAK_H
#define EMHEAP_RUNTIME_STATE_PROGRAM_BREAK_H

#include <stddef.h>
#include <stdint.h>

// libc's sbrk, which the link flag renames to this.
void *emheap_real_sbrk(intptr_t increment);

// Gives the table arena a new chunk, taken with sbrk. NULL if the memory cannot grow.
void *emheap_take_table_chunk(size_t size);

// The addresses from `start` up to, but not including, `end`.
typedef struct {
  uintptr_t start;
  uintptr_t end;
} emheap_extent;

// Each chunk at least doubles the tables, until the memory runs short.
enum { EMHEAP_MAX_CHUNKS = 64 };

// Guarded by the global lock.
typedef struct {
  uintptr_t first_break; // at start-up; static data and the C stack are at lower addresses
  uint64_t allocator_bytes;
  uint64_t app_bytes;
  int app_heap; // the custom heap that reports the app's own sbrk calls, once there has been one
  uint32_t chunk_count;
  emheap_extent chunks[EMHEAP_MAX_CHUNKS]; // of the tables, by address
} emheap_break_owners;

extern emheap_break_owners emheap_break;

static inline uintptr_t emheap_program_break(void) { return (uintptr_t)emheap_real_sbrk(0); }

#endif

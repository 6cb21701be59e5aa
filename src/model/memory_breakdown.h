// What the linear memory is used for, and which stacks made it so. The values of the enums and the
// order of the figures are part of the recording format.
//
//     0        static data │ stack │ tables │ heap: blocks and holes │ sbrk │ heap │ never used
//                                           └──────────── the map ─────────────────┘
#ifndef EMHEAP_MODEL_MEMORY_BREAKDOWN_H
#define EMHEAP_MODEL_MEMORY_BREAKDOWN_H

#include "model/size_histogram.h"

// Each byte of the memory is in one account. docs/memory.md describes them for users.
typedef enum {
  EMHEAP_IN_STATIC_DATA,
  EMHEAP_IN_STACK,      // the main thread's C stack
  EMHEAP_IN_BLOCKS,     // live blocks, at the sizes that the app asked for
  EMHEAP_IN_OVERHEAD,   // those blocks' headers and rounding
  EMHEAP_IN_HOLES,      // what the allocator has taken and is not using
  EMHEAP_IN_OTHER_SBRK, // what the app took with sbrk itself
  EMHEAP_IN_NEVER_USED, // higher than the program break
  EMHEAP_IN_TABLES,     // the profiler's arena
  EMHEAP_UNEXPLAINED,   // modulo 2^64, so that the accounts add up to the memory's size
  EMHEAP_ACCOUNTS
} emheap_account;

// The map cuts the heap into cells of equal size, and counts the bytes of each use in each cell.
typedef enum {
  EMHEAP_MAP_USED,
  EMHEAP_MAP_FREE,
  EMHEAP_MAP_SBRK,
  EMHEAP_MAP_TABLES,
  EMHEAP_MAP_USES
} emheap_map_use;

enum { EMHEAP_MAP_CELLS = 512 };

// What a pass over the live blocks finds; all 0 before the first pass. A hole is free space between
// two blocks.
typedef struct {
  uint64_t map_start; // the first cell's address
  uint64_t cell_size;
  uint64_t largest_hole;
  struct {
    uint64_t bytes;
    uint64_t count;
  } holes[EMHEAP_SIZE_CLASSES];
  uint64_t map[EMHEAP_MAP_CELLS][EMHEAP_MAP_USES];
} emheap_fragmentation;

// `figures` is the same data as one array, which is how a recording stores it.
typedef union {
  struct {
    uint64_t accounts[EMHEAP_ACCOUNTS];
    emheap_fragmentation fragmentation;
  };
  uint64_t figures[EMHEAP_ACCOUNTS + sizeof(emheap_fragmentation) / sizeof(uint64_t)];
} emheap_memory_breakdown;

enum { EMHEAP_BREAKDOWN_FIGURES = sizeof(emheap_memory_breakdown) / sizeof(uint64_t) };

// What each stack has done to the heap.
typedef enum {
  EMHEAP_GROWN_BYTES,     // how far the stack's allocations have moved the program break,
  EMHEAP_GROWN_TIMES,     // how many of them did,
  EMHEAP_LARGEST_REQUEST, // and the largest of those
  EMHEAP_PINNED_BYTES,    // the holes that the stack's blocks keep from merging
  EMHEAP_HEAP_EFFECT_COUNT
} emheap_heap_effect;

typedef struct {
  uint64_t now[EMHEAP_HEAP_EFFECT_COUNT];
  uint64_t recorded[EMHEAP_HEAP_EFFECT_COUNT]; // as of the recording's last snapshot
} emheap_heap_effects;

// One growth of the linear memory.
typedef struct {
  uint64_t microseconds; // since start-up
  uint64_t before;       // the memory's size in bytes
  uint64_t after;
  uint64_t request; // the size of the allocation that caused it
  uint32_t stack;   // of that allocation; 0 if the cause was the profiler's tables or JS
} emheap_memory_growth;

// A realloc that moved its block and made the heap grow. While it copied, the heap held both the
// old block and the new one, which no figure of live bytes shows.
typedef struct {
  uint64_t old_size;
  uint64_t new_size;
  uint64_t held_bytes; // the live bytes during the copy, with both blocks
  uint32_t stack;      // of the realloc; 0 if there has been none
} emheap_moving_realloc;

#endif

// Where the linear memory goes, as a recording holds it. The numbers here are part of its format.
//
//     0        static data │ stack │ tables │ heap: blocks and holes │ sbrk │ heap │ never used
//                                           └──────────── the map ─────────────────┘
#ifndef EMHEAP_MODEL_MEMORY_BREAKDOWN_H
#define EMHEAP_MODEL_MEMORY_BREAKDOWN_H

#include "model/size_histogram.h"

typedef enum {
  EMHEAP_IN_STATIC_DATA,
  EMHEAP_IN_STACK,
  EMHEAP_IN_BLOCKS,
  EMHEAP_IN_OVERHEAD,
  EMHEAP_IN_HOLES,
  EMHEAP_IN_OTHER_SBRK,
  EMHEAP_IN_NEVER_USED,
  EMHEAP_IN_TABLES,
  EMHEAP_UNEXPLAINED, // modulo 2^64, so that the accounts add up to the memory's size
  EMHEAP_ACCOUNTS
} emheap_account;

typedef enum {
  EMHEAP_MAP_USED,
  EMHEAP_MAP_FREE,
  EMHEAP_MAP_SBRK,
  EMHEAP_MAP_TABLES,
  EMHEAP_MAP_USES
} emheap_map_use;

enum { EMHEAP_MAP_CELLS = 512 };

// What a pass over the live blocks finds. Without one, all of it is 0.
typedef struct {
  uint64_t map_start;
  uint64_t cell_size;
  uint64_t largest_hole;
  struct {
    uint64_t bytes;
    uint64_t count;
  } holes[EMHEAP_SIZE_CLASSES];
  uint64_t map[EMHEAP_MAP_CELLS][EMHEAP_MAP_USES];
} emheap_fragmentation;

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
  EMHEAP_GROWN_BYTES,
  EMHEAP_GROWN_TIMES,
  EMHEAP_LARGEST_REQUEST, // of those that made it grow
  EMHEAP_PINNED_BYTES,    // see runtime/inspect/measure_memory.h
  EMHEAP_HEAP_EFFECT_COUNT
} emheap_heap_effect;

typedef struct {
  uint64_t now[EMHEAP_HEAP_EFFECT_COUNT];
  uint64_t recorded[EMHEAP_HEAP_EFFECT_COUNT];
} emheap_heap_effects;

// One growth of the linear memory.
typedef struct {
  uint64_t microseconds;
  uint64_t before;
  uint64_t after;
  uint64_t request;
  uint32_t stack; // 0: not an allocation, but the profiler's tables or JS
} emheap_memory_growth;

#endif

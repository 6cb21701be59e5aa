// The state that each worker keeps for itself. A worker in the pthread pool runs one thread after
// another, and they all use the worker's state. startup/startup.h creates it and finds it.
#ifndef EMHEAP_RUNTIME_THREADS_THREAD_H
#define EMHEAP_RUNTIME_THREADS_THREAD_H

#include <stddef.h>

#include "model/features.h"
#include "model/sampler.h"
#include "model/shadow_stack.h"
#include "runtime/host/commands.h"

// The thread's latest failed allocation.
typedef struct {
  bool happened;
  bool is_reported;
  uint32_t node;  // its call stack
  uint64_t size;  // that it asked for
  uint64_t clock; // how many allocations had been counted by then, times EMHEAP_SHARDS
} emheap_failure;

// An entry of the stack cache, which unwind/stack_cache.h describes.
typedef struct {
  uint64_t key;
  emheap_stack_stats *stack;
  uint32_t node_plus_one; // what a hit writes into one slot of the shadow stack
} emheap_cached_stack;

enum { EMHEAP_CAPTURE_COUNTERS = 256 };

typedef struct emheap_thread {
  bool started;
  bool is_recording;      // False until its first allocation after a late start.
  bool is_shared;         // Several workers use it, because the budget had no room for one each.
  emheap_stack_mode mode; // the one really in use, which is the engine's if the wasm has no stamps

  // The shadow stack; see model/shadow_stack.h.
  emheap_slot *base;
  emheap_slot *limit;
  bool has_stale_slots;          // An exception has unwound into JS, and left its slots behind.
  uint32_t outermost_entry_node; // the node_plus_one of an entry slot that has no wasm callers

  // malloc's fast path.
  bool has_fast_path;           // The thread has started, has stamps, and does not sample.
  emheap_slot *fast_path_limit; // NULL while the slow path must see every allocation
  emheap_cached_stack *stack_cache;
  uint32_t stack_cache_shift; // from a key to its index in the cache
  uint32_t shard;             // where the thread last put a block, and so looks for one first
  uint64_t latest_serial;     // of the thread's latest allocation; 0 if that was not sampled
  emheap_sampler sampler;

  // The C stack, which grows toward lower addresses.
  uintptr_t c_stack_watermark; // the lowest stack pointer seen at an allocation
  uintptr_t c_stack_pointer;   // at the latest call of the API or, with threads, allocation
  uintptr_t c_stack_base;
  uintptr_t c_stack_end;
  struct emheap_thread *next; // in the list of all workers, which starts at the main thread

  uint32_t sinks_running; // stays too high after a sink has left by longjmp or an exception

  // See api/periodic_checks.h.
  int32_t allocations_until_checks;
  int32_t allocations_between_checks;
  double time_of_last_checks;

  // The allocation in progress.
  size_t mmap_length;     // what mmap was asked for, before libc rounds it up
  intptr_t refused_sbrk;  // an increment that would have aborted the app
  size_t grown_bytes;     // how far the allocation has moved the program break
  uint32_t growing_stack; // its stack id, if it is a custom heap's
  size_t copied_bytes;    // the old size, if it is a realloc that has moved its block
  emheap_failure failure;
  size_t uncharged_bytes; // growth from earlier allocations, which no stack has been charged with

  // See inspect/bad_frees.h.
  uint32_t
      blocks_to_watch; // how many of the thread's next blocks are watched, whatever their stack
  uint64_t watch_all_serial; // the last serial before those

  // See unwind/thread_root.h.
  bool has_root;
  int root_thread_id; // the thread that `root` was made for
  uint32_t root;

  uint32_t uncaptured_node; // the root's child for entries whose JS callers were not captured

  // For callers=sampled.
  uint8_t capture_counts[EMHEAP_CAPTURE_COUNTERS]; // by the entered function's frame id, wrapped
} emheap_thread;

extern emheap_thread emheap_main_thread;

#endif

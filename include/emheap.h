// emheap: the heap profiler for Emscripten builds.
//
// Profiling needs only the link flag. This header is for apps that also want to mark moments,
// export a profile, read the counters, or report on pools of their own.
//
// The same object files link with or without the flag. Without it, and in a native build, every
// call does nothing, and those with a result return EMHEAP_NOT_LINKED. Any thread may make them,
// and none uses the app's allocator.
#ifndef EMHEAP_H
#define EMHEAP_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// What the calls return.
enum {
  EMHEAP_OK = 0,
  EMHEAP_NOT_LINKED = -1,
  EMHEAP_UNKNOWN_FORMAT = -2,
  EMHEAP_WRITE_FAILED = -3,
  EMHEAP_BUSY = -4 // Another thread is exporting, or this export's sink started another.
};

// Takes the next piece of an export. Returns 0 to go on, or anything else to stop the export. A
// sink may allocate; the export shows the heap as it was when the export began. A sink may not
// sleep through Asyncify.
typedef int (*emheap_sink)(void *context, const void *bytes, size_t size);

// The counters that emheap_read_stats fills. Later releases add fields at the end only. A block's
// bytes are the size that the app asked for.
typedef struct emheap_stats {
  uint64_t live_bytes;
  uint64_t live_blocks;
  uint64_t peak_bytes; // the most that live_bytes has been
  uint64_t total_bytes;
  uint64_t total_blocks;     // ever allocated
  uint64_t freed_blocks;     // total_blocks - live_blocks
  uint64_t temporary_blocks; // freed with no other allocation in between
  uint64_t realloc_calls;    // successful ones
  uint64_t allocation_sites; // distinct stacks that have allocated

  uint64_t memory_bytes; // the linear memory's size
  uint64_t heap_bytes;   // what the allocator has taken from that memory
  uint64_t free_bytes;   // what can still be allocated without growing that memory
  uint64_t static_bytes;
  uint64_t sbrk_value; // the program break

  uint64_t stack_base;      // The C stack's start,
  uint64_t stack_max;       // its limit,
  uint64_t stack_top;       // its pointer,
  uint64_t stack_watermark; // and the deepest point seen at an allocation. It grows downward.

  uint64_t stack_mismatches; // stacks that differed from the JS engine's, under stacks=verify
  uint64_t untracked_blocks; // missed because the table budget ran out; they are in no other field
  uint64_t untracked_bytes;
  uint64_t profiler_bytes; // in the profiler's own tables
  uint64_t misuses;        // double frees, foreign pointers and unknown heaps
  uint64_t sample_bytes;   // the sample= option; when it is not 0, the metrics are estimates

  // High-water marks, or 0 under stacks=engine.
  uint64_t stack_peak_bytes;       // the most that has been used of the main thread's C stack
  uint64_t other_stack_bytes;      // the size of the fullest C stack of a thread or a fiber,
  uint64_t other_stack_peak_bytes; // and the most that has been used of it
} emheap_stats;

// Adds a labelled snapshot to the recording. The label "cycle" ends one repetition of the work that
// `emheap check` judges. The label is copied, up to 1,023 bytes.
static inline void emheap_mark(const char *label);

// Exports the profile in the format that the extension names, such as "heap.speedscope.json".
// Under Node the path is a real one, not one in Emscripten's file system. A page downloads the
// file.
static inline int emheap_write(const char *path);

// Streams the profile to `sink`. `format` is a name such as "perfview"; NULL means "speedscope".
// Only the main thread can stream "recording", "perfetto" and "heapsnapshot".
static inline int emheap_export(const char *format, emheap_sink sink, void *context);

// Call as emheap_read_stats(&stats, sizeof stats). Fields that it cannot fill are set to 0.
static inline int emheap_read_stats(emheap_stats *stats, size_t size);

// A pool or an arena is reported as a heap of its own, and is never added to malloc's totals. This
// returns its handle. The name is copied, and one name is always one heap. There can be 31 such
// heaps.
static inline int emheap_heap_register(const char *name);

// Call these as the pool hands a block out, and before it takes one back. NULL is ignored.
static inline void emheap_heap_alloc(int heap, const void *block, size_t size);
static inline void emheap_heap_free(int heap, const void *block);

// The rest is private. The link flag defines these symbols; without it they are null.

#ifdef __EMSCRIPTEN__
__attribute__((weak)) void emheap_linked_mark(const char *label);
__attribute__((weak)) int emheap_linked_write(const char *path);
__attribute__((weak)) int emheap_linked_export(const char *format, emheap_sink sink, void *context);
__attribute__((weak)) int emheap_linked_read_stats(emheap_stats *stats, size_t size);
__attribute__((weak)) int emheap_linked_heap_register(const char *name);
__attribute__((weak)) void emheap_linked_heap_alloc(int heap, const void *block, size_t size);
__attribute__((weak)) void emheap_linked_heap_free(int heap, const void *block);
// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` is a list in parentheses
#define EMHEAP_DO_IF_LINKED(name, arguments) (name ? name arguments : (void)0)
#define EMHEAP_IF_LINKED(name, arguments) (name ? name arguments : EMHEAP_NOT_LINKED)
// NOLINTEND(bugprone-macro-parentheses)
#else
#define EMHEAP_DO_IF_LINKED(name, arguments) (void)0
#define EMHEAP_IF_LINKED(name, arguments) EMHEAP_NOT_LINKED
#endif

// Always inlined, so that no frame of these shows in a stack.
#ifdef __GNUC__
#define EMHEAP_INLINE static inline __attribute__((always_inline))
#else
#define EMHEAP_INLINE static inline
#endif

EMHEAP_INLINE void emheap_mark(const char *label) {
  (void)label;
  EMHEAP_DO_IF_LINKED(emheap_linked_mark, (label));
}

EMHEAP_INLINE int emheap_write(const char *path) {
  (void)path;
  return EMHEAP_IF_LINKED(emheap_linked_write, (path));
}

EMHEAP_INLINE int emheap_export(const char *format, emheap_sink sink, void *context) {
  (void)format;
  (void)sink;
  (void)context;
  return EMHEAP_IF_LINKED(emheap_linked_export, (format, sink, context));
}

EMHEAP_INLINE int emheap_read_stats(emheap_stats *stats, size_t size) {
  memset(stats, 0, size);
  return EMHEAP_IF_LINKED(emheap_linked_read_stats, (stats, size));
}

EMHEAP_INLINE int emheap_heap_register(const char *name) {
  (void)name;
  return EMHEAP_IF_LINKED(emheap_linked_heap_register, (name));
}

EMHEAP_INLINE void emheap_heap_alloc(int heap, const void *block, size_t size) {
  (void)heap;
  (void)block;
  (void)size;
  EMHEAP_DO_IF_LINKED(emheap_linked_heap_alloc, (heap, block, size));
}

EMHEAP_INLINE void emheap_heap_free(int heap, const void *block) {
  (void)heap;
  (void)block;
  EMHEAP_DO_IF_LINKED(emheap_linked_heap_free, (heap, block));
}

#undef EMHEAP_DO_IF_LINKED
#undef EMHEAP_IF_LINKED
#undef EMHEAP_INLINE

#ifdef __cplusplus
}
#endif

#endif

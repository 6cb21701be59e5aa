// The allocation functions that the app calls. Each calls the real allocator and reports once.
//
// malloc and its family are weak, as Emscripten's own are, so an app can still define its own. libc
// calls the __libc_ and emscripten_builtin_ names directly.
#include <emscripten/heap.h>
#include <malloc.h>
#include <stdlib.h>

#include "track/allocator.h"
#include "track/tracker.h"

#define WEAK __attribute__((weak))
#define INLINE __attribute__((always_inline)) static inline

// The length that a mmap in progress was given. libc rounds it up, and adds a record of its own.
static _Thread_local size_t mmap_length;

INLINE void *tracked(void *block, size_t size) {
  emheap_track_allocation(block, size);
  return block;
}

INLINE void *resize(void *block, size_t size) {
  uint32_t detached = emheap_track_detach(block);
  void *resized = emheap_real_realloc(block, size);
  if (resized) {
    emheap_track_reallocation(detached, resized, size);
  } else if (size == 0 && emheap_realloc_to_zero_frees) {
    emheap_track_reallocation_to_nothing(detached);
  } else {
    emheap_track_failed_reallocation(detached, block);
  }
  return resized;
}

INLINE void release(void *block) {
  if (block) {
    emheap_track_free(block);
    emheap_real_free(block);
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): libc's own names

// Each name gets a function of its own. An alias could lend its name to the others' frames.
#define DEFINE_BASIC_HOOKS(linkage, prefix)                                                        \
  linkage void *prefix##malloc(size_t size) { return tracked(emheap_real_malloc(size), size); }    \
  linkage void *prefix##calloc(size_t count, size_t size) {                                        \
    return tracked(emheap_real_calloc(count, size), count * size);                                 \
  }                                                                                                \
  linkage void *prefix##realloc(void *block, size_t size) { return resize(block, size); }          \
  linkage void prefix##free(void *block) { release(block); }

DEFINE_BASIC_HOOKS(WEAK, )
DEFINE_BASIC_HOOKS(WEAK, __libc_)
DEFINE_BASIC_HOOKS(extern, emscripten_builtin_)

WEAK void *memalign(size_t alignment, size_t size) {
  return tracked(emheap_real_memalign(alignment, size), size);
}

WEAK void *aligned_alloc(size_t alignment, size_t size) {
  return tracked(emheap_real_aligned_alloc(alignment, size), size);
}

WEAK int posix_memalign(void **block, size_t alignment, size_t size) {
  int error = emheap_real_posix_memalign(block, alignment, size);
  emheap_track_allocation(error ? NULL : *block, size);
  return error;
}

WEAK void *valloc(size_t size) { return tracked(emheap_real_valloc(size), size); }
WEAK void *pvalloc(size_t size) { return tracked(emheap_real_pvalloc(size), size); }

void *emscripten_builtin_memalign(size_t alignment, size_t size) {
  size_t asked = mmap_length ? mmap_length : size;
  mmap_length = 0;
  return tracked(emheap_real_memalign(alignment, size), asked);
}

intptr_t __real___syscall_mmap2(intptr_t address, size_t length, int protection, int flags,
                                int file, int64_t offset);

intptr_t __wrap___syscall_mmap2(intptr_t address, size_t length, int protection, int flags,
                                int file, int64_t offset) {
  mmap_length = length;
  intptr_t result = __real___syscall_mmap2(address, length, protection, flags, file, offset);
  mmap_length = 0;
  return result;
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

// The allocation functions that the app calls. Each calls the real allocator and reports once.
//
// malloc and its family are weak, as Emscripten's own are, so an app can still define its own. libc
// calls the __libc_ and emscripten_builtin_ names directly.
#include <emscripten/heap.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "runtime/hooks/allocator.h"
#include "runtime/hooks/fast_path.h"

#define WEAK __attribute__((weak))

EMHEAP_ALWAYS_INLINE void *tracked(void *block, size_t size) {
  emheap_track_allocation(block, size);
  return block;
}

// A bad alignment also gives NULL. A size of 0 tells the tracker that memory has not run out.
EMHEAP_ALWAYS_INLINE void *tracked_if_valid(void *block, size_t size, bool valid) {
  return tracked(block, block || valid ? size : 0);
}

EMHEAP_ALWAYS_INLINE bool is_power_of_two(size_t number) {
  return __builtin_popcountl(number) == 1;
}

EMHEAP_ALWAYS_INLINE size_t product(size_t a, size_t b) {
  size_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

EMHEAP_ALWAYS_INLINE void *resize(void *block, size_t size) {
  emheap_this_thread(); // See emheap_track_free_inline.
  bool is_absent = !block || emheap_was_skipped((uintptr_t)block);
  emheap_block_entry *detached = is_absent ? NULL : emheap_track_detach(block);
  void *resized = emheap_real_realloc(block, size);
  if (resized) {
    emheap_track_reallocation(detached, block, resized, size);
  } else if (size == 0 && emheap_realloc_to_zero_frees) {
    emheap_track_reallocation_to_nothing(detached, block);
  } else {
    emheap_track_failed_reallocation(detached, block, size);
  }
  return resized;
}

EMHEAP_ALWAYS_INLINE void release(void *block) {
  if (block) {
    emheap_track_free(block);
    emheap_real_free(block);
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): libc's own names

// Nearly all calls are to these two. The others share one copy of the fast path.
WEAK void *malloc(size_t size) {
  void *block = emheap_real_malloc(size);
  emheap_track_allocation_inline(block, size, EMHEAP_LEAF_IS_MALLOC);
  return block;
}

WEAK void free(void *block) {
  if (block) {
    emheap_track_free_inline(block);
    emheap_real_free(block);
  }
}

// Each name gets a function of its own. An alias could lend its name to the others' frames.
#define DEFINE_BASIC_HOOKS(linkage, prefix)                                                        \
  linkage void *prefix##calloc(size_t count, size_t size) {                                        \
    return tracked(emheap_real_calloc(count, size), product(count, size));                         \
  }                                                                                                \
  linkage void *prefix##realloc(void *block, size_t size) { return resize(block, size); }

#define DEFINE_LIBC_HOOKS(linkage, prefix)                                                         \
  DEFINE_BASIC_HOOKS(linkage, prefix)                                                              \
  linkage void *prefix##malloc(size_t size) { return tracked(emheap_real_malloc(size), size); }    \
  linkage void prefix##free(void *block) { release(block); }

DEFINE_BASIC_HOOKS(WEAK, )
DEFINE_LIBC_HOOKS(WEAK, __libc_)
DEFINE_LIBC_HOOKS(extern, emscripten_builtin_)

WEAK void *memalign(size_t alignment, size_t size) {
  return tracked_if_valid(emheap_real_memalign(alignment, size), size, is_power_of_two(alignment));
}

WEAK void *aligned_alloc(size_t alignment, size_t size) {
  return tracked_if_valid(emheap_real_aligned_alloc(alignment, size), size,
                          is_power_of_two(alignment) && alignment >= sizeof(void *) &&
                              size % alignment == 0);
}

WEAK int posix_memalign(void **block, size_t alignment, size_t size) {
  int error = emheap_real_posix_memalign(block, alignment, size);
  tracked_if_valid(error ? NULL : *block, size, error == ENOMEM);
  return error;
}

WEAK void *valloc(size_t size) { return tracked(emheap_real_valloc(size), size); }
WEAK void *pvalloc(size_t size) { return tracked(emheap_real_pvalloc(size), size); }

void *emscripten_builtin_memalign(size_t alignment, size_t size) {
  emheap_thread *thread = emheap_this_thread();
  size_t asked = thread->mmap_length ? thread->mmap_length : size;
  thread->mmap_length = 0;
  return tracked(emheap_real_memalign(alignment, size), asked);
}

// libc's mmap rounds the length up before it allocates. This passes the app's own length on to
// emscripten_builtin_memalign.
intptr_t __real___syscall_mmap2(intptr_t address, size_t length, int protection, int flags,
                                int file, int64_t offset);

intptr_t __wrap___syscall_mmap2(intptr_t address, size_t length, int protection, int flags,
                                int file, int64_t offset) {
  emheap_this_thread()->mmap_length = length;
  intptr_t result = __real___syscall_mmap2(address, length, protection, flags, file, offset);
  emheap_this_thread()->mmap_length = 0;
  return result;
}

// Never called. wasm-ld does not search libc for a __real_ name, so without this reference a link
// that keeps unused functions gives an invalid module.
intptr_t __syscall_mmap2(intptr_t address, size_t length, int protection, int flags, int file,
                         int64_t offset);
intptr_t emheap_link_mmap(void) { return __syscall_mmap2(0, 0, 0, 0, 0, 0); }

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

#include "runtime/state/program_break.h"

#include <emscripten/heap.h>
#include <errno.h>

emheap_break_owners emheap_break;

void *emheap_take_table_chunk(size_t size) {
  // A sbrk that cannot succeed may abort the app, so it is never attempted.
  if (size > INTPTR_MAX || size >= emscripten_get_heap_max() - emheap_program_break() ||
      emheap_break.chunk_count == EMHEAP_MAX_CHUNKS) {
    return NULL;
  }
  int saved = errno;
  void *chunk = emheap_real_sbrk((intptr_t)size);
  errno = saved;
  if ((intptr_t)chunk == -1) {
    return NULL;
  }
  emheap_break.chunks[emheap_break.chunk_count++] =
      (emheap_extent){(uintptr_t)chunk, (uintptr_t)chunk + size};
  return chunk;
}

#include "track/runtime.h"

#include <emscripten/heap.h>
#include <errno.h>
#include <unistd.h>

#include "track/js.h"
#include "track/shadow.h"

emheap_runtime emheap_state;

// The rewriter overwrites this body, in place, with memory.init. The stores make it long enough,
// and keep the optimiser from dropping the parameters or assuming the result.
bool emheap_read_site_table(void *to, uint32_t offset, uint32_t size) {
  static volatile uintptr_t unused[4];
  unused[0] = (uintptr_t)to;
  unused[1] = offset;
  unused[2] = size;
  return unused[3];
}

// A sbrk that cannot succeed may abort the app, so it is never asked.
static void *emheap_take_from_sbrk(size_t size) {
  if (size > INTPTR_MAX / 2 || size >= emscripten_get_heap_max() - (uintptr_t)sbrk(0)) {
    return NULL;
  }
  int saved = errno;
  void *chunk = sbrk((intptr_t)size);
  errno = saved;
  return (intptr_t)chunk == -1 ? NULL : chunk;
}

void emheap_start(void) {
  emheap_runtime *state = &emheap_state;
  if (state->started) {
    return;
  }
  state->started = true;
  state->stack_watermark = UINTPTR_MAX;
  emheap_arena_init(&state->arena, emheap_take_from_sbrk,
                    (size_t)emheap_js_option(EMHEAP_OPTION_BUDGET),
                    (size_t)emheap_js_option(EMHEAP_OPTION_RESERVE));
  emheap_profile_init(&state->profile, &state->arena, emheap_read_site_table);
  state->heap.profile = &state->profile;
  state->heap.blocks.arena = &state->arena;
  if (emheap_shadow_start()) {
    state->mode = emheap_js_option(EMHEAP_OPTION_VERIFY) != 0 ? EMHEAP_VERIFY : EMHEAP_STAMPED;
  }
}

// Before the allocator's own constructor, so that the tables lie beneath the heap, not inside it.
__attribute__((constructor(1))) static void emheap_start_first(void) {
  emheap_start();
  emheap_js_started();
}

#include "runtime/threads/workers.h"

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "runtime/host/imports.h"

// Both lists keep only their latest entries.
enum { REMEMBERED = 256 };

static _Atomic uint64_t ids_and_tags[REMEMBERED]; // by id, with the id in the upper half
static _Atomic uint32_t terminated_tags[REMEMBERED];

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_worker)

uint32_t emheap_new_worker_id(void) {
  static _Atomic uint32_t count;
  uint32_t id = ++count;
  emheap_worker_set(id);
  ids_and_tags[id % REMEMBERED] =
      (uint64_t)id << 32 | (uint32_t)emheap_js_option(EMHEAP_OPTION_WORKER_TAG);
  return id;
}

void emheap_note_termination(uint32_t tag) {
  static _Atomic uint32_t count;
  terminated_tags[count++ % REMEMBERED] = tag;
}

bool emheap_worker_is_terminated(uint32_t id) {
  uint64_t id_and_tag = ids_and_tags[id % REMEMBERED];
  uint32_t tag = id_and_tag >> 32 == id ? (uint32_t)id_and_tag : 0;
  for (int i = 0; tag && i < REMEMBERED && terminated_tags[i]; i++) {
    if (terminated_tags[i] == tag) {
      return true;
    }
  }
  return false;
}

#endif

// The app, as the runtime sees it when it has been attached to a published module. The runtime is
// then a wasm instance of its own, and its pointers are not the app's addresses.
#ifndef EMHEAP_RUNTIME_ATTACHED_APP_H
#define EMHEAP_RUNTIME_ATTACHED_APP_H

#include <stdint.h>

#define EMHEAP_FROM_APP(name) __attribute__((import_module("app"), import_name(name)))

// Functions that were added to the module; see model/call_context.h. Two ignore their argument.
EMHEAP_FROM_APP("load") uint32_t emheap_app_load(uint32_t address);
EMHEAP_FROM_APP("pages") uint32_t emheap_app_pages(uint32_t unused);
EMHEAP_FROM_APP("state") uint32_t emheap_app_state(uint32_t unused);

// Tells JavaScript that the table of blocks is not what the heap has. It must not call back.
EMHEAP_FROM_APP("mismatch") void emheap_app_mismatch(void);

// Tells it that so many of the latest capture's frames, from the innermost, are surely the app's.
EMHEAP_FROM_APP("verified") void emheap_app_verified(uint32_t count);

// A word of the app's memory, or 0 past its end.
uint32_t emheap_app_word(uint32_t address);

// A field of dlmalloc's state, by its offset in model/dlmalloc.h.
static inline uint32_t emheap_app_field(uint32_t offset) {
  return emheap_app_word(emheap_app_state(0) + offset);
}

#endif

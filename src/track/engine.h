// Stacks from the JS engine: exact, but a hundred times slower than stamps.
#ifndef EMHEAP_ENGINE_H
#define EMHEAP_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#define EMHEAP_ALL_FRAMES UINT32_MAX

typedef struct {
  uint32_t count;
  uint32_t next;  // the innermost frame not yet read
  bool truncated; // by the limit, or by the engine: Firefox gives 128 frames at most
} emheap_capture;

// A capture can be read until this thread makes another.
emheap_capture emheap_engine_capture(uint32_t limit);

// The next frame that stamps would show too, or 0 at the end.
uint32_t emheap_engine_next_wasm_frame(emheap_capture *capture);

// The call tree's node for the frames not yet read.
uint32_t emheap_engine_intern_rest(const emheap_capture *capture);

// Whether the engine's stack at this moment is the one that `node` stands for.
bool emheap_engine_agrees(uint32_t node);

#endif

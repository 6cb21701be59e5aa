// Call stacks from the JS engine: exact, but a hundred times slower than stamps. The caller of
// every function here holds the global lock.
#ifndef EMHEAP_RUNTIME_UNWIND_ENGINE_STACK_H
#define EMHEAP_RUNTIME_UNWIND_ENGINE_STACK_H

#include "model/profile.h"

// Limits for a capture: all frames, or as many as are worth having beyond those that have stamps.
#define EMHEAP_ALL_FRAMES UINT32_MAX
enum { EMHEAP_OUTER_FRAMES = 1024 };

// A cursor over the captured frames, which stay in JS. It moves from the innermost frame outward.
typedef struct {
  uint32_t count;
  uint32_t next;       // the innermost frame not yet read
  bool truncated;      // by the limit, or by the engine: Firefox gives 128 frames at most
  bool code_has_moved; // The wasm was changed after the link, so only names can be trusted.
  bool lacks_offsets;  // As in Safari, a wasm frame says only which function it is in.
} emheap_capture;

// A capture can be read until this thread makes another.
emheap_capture emheap_engine_capture(uint32_t limit);

// The same for the capture that JavaScript has kept for an address, which there must be.
emheap_capture emheap_engine_recall(uintptr_t address);

// The id of the next frame that stamps would show too, or 0 at the end.
uint32_t emheap_engine_next_wasm_frame(emheap_capture *capture);

// Whether `seen`, from the capture, is what the engine gives for the frame `stamped`.
bool emheap_engine_frame_is(const emheap_capture *capture, uint32_t seen, uint32_t stamped);

// Whether the innermost JS frame may itself have been called by wasm.
bool emheap_engine_has_outer_wasm(const emheap_capture *capture);

// Moves the cursor past the outermost wasm frame.
void emheap_engine_skip_all_wasm(emheap_capture *capture);

// Adds the frames not yet read to the call tree, under `root`, and returns the innermost one's
// node. If the capture is truncated, `missing` stands for the outer frames.
uint32_t emheap_engine_intern_rest(const emheap_capture *capture, uint32_t root,
                                   emheap_placeholder missing);

// Whether the engine's wasm frames at this moment are those that `node` stands for.
bool emheap_engine_agrees(uint32_t node);

#endif

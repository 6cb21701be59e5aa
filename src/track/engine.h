// Stacks from the JS engine: exact, but a hundred times slower than stamps. All of it needs the
// lock.
#ifndef EMHEAP_ENGINE_H
#define EMHEAP_ENGINE_H

#include "profile/profile.h"

#define EMHEAP_ALL_FRAMES UINT32_MAX

// How far to look beyond what the stamps know.
enum { EMHEAP_OUTER_FRAMES = 1024 };

typedef struct {
  uint32_t count;
  uint32_t next;       // the innermost frame not yet read
  bool truncated;      // by the limit, or by the engine: Firefox gives 128 frames at most
  bool code_has_moved; // since the site table was made, so only names can be trusted
} emheap_capture;

// A capture can be read until this thread makes another.
emheap_capture emheap_engine_capture(uint32_t limit);

// The next frame that stamps would show too, or 0 at the end.
uint32_t emheap_engine_next_wasm_frame(emheap_capture *capture);

// Whether there may be wasm beyond the first JS frame.
bool emheap_engine_has_outer_wasm(const emheap_capture *capture);
void emheap_engine_skip_all_wasm(emheap_capture *capture);

// The node beneath `root` for the frames not yet read. A truncated capture starts with `gap`.
uint32_t emheap_engine_intern_rest(const emheap_capture *capture, uint32_t root, emheap_marker gap);

// Whether the engine's wasm frames at this moment are those that `node` stands for.
bool emheap_engine_agrees(uint32_t node);

#endif

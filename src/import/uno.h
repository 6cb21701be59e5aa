// Cleans up the stacks of Uno Platform's memory profiler. Those are V8's stack traces from
// Emscripten's --memoryprofiler, of which Uno keeps the first word of each line:
//
//     in the file, leaf first               becomes
//     Object.onMalloc                       nothing, like the other frames of the hook
//     app.wasm.emscripten_builtin_malloc    malloc
//     app.wasm.Image::load(int,             Image::load(int,
//     Module._main                          the same, as a script's frame
//
// Uno removes the prefix from its own runtime's functions, which then look like a script's.
// analyze/uno_stacks.h matches the result with emheap's stacks.
#ifndef EMHEAP_IMPORT_UNO_H
#define EMHEAP_IMPORT_UNO_H

#include "model/loaded_profile.h"

// Whether Uno can have written this label.
bool emheap_is_uno_label(emheap_string label);

// `frames` is a list of uint32_t: one stack of `model`'s frames, root first. Replaces it with the
// cleaned stack.
void emheap_clean_uno_stack(emheap_loaded_profile *model, emheap_buffer *frames);

#endif

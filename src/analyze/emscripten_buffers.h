// Tells the buffers that Emscripten makes for itself, once or in a bounded number, from the app's
// blocks. They are no leak, although they may appear in any cycle and only JavaScript may point at
// them.
#ifndef EMHEAP_ANALYZE_EMSCRIPTEN_BUFFERS_H
#define EMHEAP_ANALYZE_EMSCRIPTEN_BUFFERS_H

#include "analyze/replay.h"

// X(name, most) is a function of Emscripten's JS that allocates such a buffer, and the most blocks
// that it has live at once. Stacks leave out Emscripten's JS, but the bridge lets these through.
// clang-format off
#define EMHEAP_EACH_JS_BUFFER_MAKER(X)                                                             \
  /* Asyncify's copy of the stack, while the app sleeps */                                         \
  X(allocateData, 1)                                                                               \
  /* One struct for each kind of event */                                                          \
  X(registerKeyEventCallback, 1) X(registerMouseEventCallback, 1)                                  \
  X(registerWheelEventCallback, 1) X(registerUiEventCallback, 1)                                   \
  X(registerFocusEventCallback, 1) X(registerTouchEventCallback, 1)                                \
  X(registerDeviceOrientationEventCallback, 1) X(registerDeviceMotionEventCallback, 1)             \
  X(registerOrientationChangeEventCallback, 1) X(registerFullscreenChangeEventCallback, 1)         \
  X(registerPointerlockChangeEventCallback, 1) X(registerVisibilityChangeEventCallback, 1)         \
  X(registerGamepadEventCallback, 1) X(registerBatteryEventCallback, 1) X(getSocketEvent, 1)       \
  /* A result, which the next call replaces */                                                     \
  X(emscripten_run_script_string, 1) X(emscripten_get_window_title, 1)                             \
  X(emscripten_pc_get_function, 1) X(emscripten_pc_get_file, 1)                                    \
  /* Caches of strings */                                                                          \
  X(glGetString, 8) X(emscripten_glGetString, 8) X(glGetStringi, 256)                              \
  X(emscripten_glGetStringi, 256) X(eglQueryString, 4) X(alGetString, 16) X(alcGetString, 16)      \
  X(emscripten_get_compiler_setting, EMHEAP_ONE_FOR_EACH)                                          \
  /* A side module's static data */                                                                \
  X(getMemory, EMHEAP_ONE_FOR_EACH)
// clang-format on

// As a `most`: a block for each library, thread or name that the app uses. Those are Emscripten's
// unless their number keeps rising.
enum { EMHEAP_ONE_FOR_EACH = 0 };

#define EMHEAP_BUFFER_MAKER_NAME(name, most) #name,
static const char *const EMHEAP_BUFFER_MAKER_NAMES[] = {
    EMHEAP_EACH_JS_BUFFER_MAKER(EMHEAP_BUFFER_MAKER_NAME)};

// The file that the bridge gives their frames. Recordings hold it, so it may not change.
static const char *const EMHEAP_GLUE_FILE_NAMES[] = {"<emscripten>"};

// By stack id: whether the stack's blocks are such buffers. If a function has more blocks than
// Emscripten needs, over all its stacks, none of them is. The caller frees the array.
bool *emheap_emscripten_buffers(const emheap_recording *recording);

#endif

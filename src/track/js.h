// What the code inside the app asks of the JS bridge. js/bridge/library.js is the other side.
#ifndef EMHEAP_JS_H
#define EMHEAP_JS_H

#include <stddef.h>
#include <stdint.h>

// The rewriter turns these calls into accesses to two wasm globals. Left as they are, they do
// nothing and the top reads as 0.
uintptr_t emheap_js_get_top(void);
void emheap_js_set_top(uintptr_t top);
void emheap_js_set_limit(uintptr_t limit);

// The options come at run time so that one build of this code serves every link.
typedef enum {
  EMHEAP_OPTION_VERIFY,
  EMHEAP_OPTION_BUDGET,
  EMHEAP_OPTION_RESERVE,
} emheap_option;
double emheap_js_option(emheap_option option);

void emheap_js_started(void);
void emheap_js_warn(const char *message);
int emheap_js_write(const char *path);

// The argument and the result of emheap_command. Text is cut to fit, and ends in a zero byte.
void emheap_js_argument(char *to, size_t capacity);
int emheap_js_output(const void *bytes, size_t size);

// Captures up to `limit` frames, numbered from the innermost wasm frame outward. Returns twice
// their number, plus 1 if there may be more.
uint32_t emheap_js_capture(uint32_t limit);

// Where the frame's call stands in this wasm's file, or one of these.
enum { EMHEAP_OFFSET_UNKNOWN = 0, EMHEAP_OFFSET_SCRIPT = -1 };
int32_t emheap_js_frame_offset(uint32_t frame);

// Returns the name's size.
size_t emheap_js_frame_name(uint32_t frame, char *to, size_t capacity);

#endif

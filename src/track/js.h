// What the code inside the app asks of the JS bridge. js/bridge/library.js is the other side.
#ifndef EMHEAP_JS_H
#define EMHEAP_JS_H

#include <stddef.h>
#include <stdint.h>

// The rewriter turns these calls into accesses to wasm globals. Left as they are, they do
// nothing and the top reads as 0.
uintptr_t emheap_js_get_top(void);
void emheap_js_set_top(uintptr_t top);
void emheap_js_set_limit(uintptr_t limit);

// The options come at run time so that one build of this code serves every link.
typedef enum {
  EMHEAP_OPTION_VERIFY,
  EMHEAP_OPTION_BUDGET,
  EMHEAP_OPTION_RESERVE,
  EMHEAP_OPTION_CALLERS,
  EMHEAP_OPTION_SAMPLE,
  EMHEAP_OPTION_SIDE_MODULES,
  EMHEAP_OPTION_SBRK_ABORTS,
  EMHEAP_OPTION_CAN_WAIT, // this thread
  EMHEAP_OPTION_SEED,
  EMHEAP_OPTION_CAN_WALK_HEAP,
  EMHEAP_OPTION_ARGUMENT, // of the command that is running, as a number
} emheap_option;
double emheap_js_option(emheap_option option);

double emheap_js_now(void);
void emheap_js_started(void);
void emheap_js_allocation_failed(void);
void emheap_js_warn(const char *message);
int emheap_js_write(const char *path);

// js/bridge/events.js has the same list, and the names of the two figures.
typedef enum { EMHEAP_EVENT_GROW, EMHEAP_EVENT_LIMIT } emheap_event;
void emheap_js_event(emheap_event event, double first, double second);

// The recording's next bytes, and then, with no lock held, word that a snapshot is whole.
void emheap_js_record(const void *bytes, size_t size);
void emheap_js_recorded(const char *label, double live_bytes);
size_t emheap_js_settings(char *to, size_t capacity);

// Bytes that JS holds for C to read. Opening returns their number.
typedef enum { EMHEAP_HELD_RECORDING, EMHEAP_HELD_PAIR, EMHEAP_HELD_GRAPH } emheap_held;
void emheap_js_hold_graph(const void *bytes, size_t size);
double emheap_js_open(emheap_held held);
void emheap_js_read(emheap_held held, double at, void *to, size_t size);
void emheap_js_close(emheap_held held);

// What is counted outside malloc; see js/bridge/gauges.js. Reading returns how many gauges there
// are. `stack_bytes` is negative when it is not known.
uint32_t emheap_js_read_gauges(double stack_bytes);
size_t emheap_js_gauge_name(uint32_t gauge, char *to, size_t capacity);
double emheap_js_gauge_change(uint32_t gauge);

// For a scan of the heap. Beginning returns how many embind classes have handles. Past its last, a
// class's handle is 0.
uint32_t emheap_js_begin_scan(void);
size_t emheap_js_class_name(uint32_t class, char *to, size_t capacity);
int emheap_js_class_is_collected(uint32_t class);
double emheap_js_handle(uint32_t class, uint32_t index);
int emheap_js_scratch_make(uint32_t array, uint32_t count);
double emheap_js_scratch_get(uint32_t array, uint32_t index);
void emheap_js_scratch_set(uint32_t array, uint32_t index, double value);
void emheap_js_end_scan(void);

// The argument and the result of emheap_command. Text is cut to fit, and ends in a zero byte.
void emheap_js_argument(char *to, size_t capacity);
int emheap_js_output(const void *bytes, size_t size);

// Captures up to `limit` frames, numbered from the innermost wasm frame outward. Returns twice
// their number, plus 1 if there may be more.
uint32_t emheap_js_capture(uint32_t limit);

// js/bridge/engine.js has the same list. A frame's value is what stands beside its kind.
typedef enum {
  EMHEAP_FRAME_GLUE,        // JS that no stack shows
  EMHEAP_FRAME_SCRIPT,      // what was remembered for this place, or 0
  EMHEAP_FRAME_AT_OFFSET,   // of its call, in this wasm's file
  EMHEAP_FRAME_IN_FUNCTION, // its index, where the engine gives no offset
  EMHEAP_FRAME_OTHER_WASM,  // nothing
} emheap_frame_kind;

emheap_frame_kind emheap_js_frame_kind(uint32_t frame);
uint32_t emheap_js_frame_value(uint32_t frame);
void emheap_js_remember_frame(uint32_t frame, uint32_t value);

// The first two return the text's size.
size_t emheap_js_frame_name(uint32_t frame, char *to, size_t capacity);
size_t emheap_js_frame_file(uint32_t frame, char *to, size_t capacity);
uint32_t emheap_js_frame_line(uint32_t frame);
uint32_t emheap_js_frame_column(uint32_t frame);

#endif

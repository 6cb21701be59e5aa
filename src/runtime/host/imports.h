// The calls from C to JavaScript. This header is their one definition: the build derives from it
// the Emscripten library that forwards each call, and the type that js/bridge/imports.js must
// implement. JavaScript imports the enums too.
//
// A `const char *` arrives in JavaScript as a string. A function that fills `to` cuts its text to
// fit `capacity`, ends it with a zero byte, and returns its size without that byte.
#ifndef EMHEAP_RUNTIME_HOST_IMPORTS_H
#define EMHEAP_RUNTIME_HOST_IMPORTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- The shadow stack's globals

// The rewriter turns these calls into accesses to the wasm globals that it adds. In a wasm with no
// stamps they stay calls, which do nothing, and the top reads as 0.
uintptr_t emheap_js_get_top(void);
void emheap_js_set_top(uintptr_t top);
void emheap_js_set_limit(uintptr_t limit);

// ---- Settings

// The values of the link option `callers`.
typedef enum {
  EMHEAP_CALLERS_ALL,
  EMHEAP_CALLERS_SAMPLED,
  EMHEAP_CALLERS_NONE,
  EMHEAP_CALLERS_AUTO
} emheap_callers;

// Options are read at run time, so that one build of the runtime serves every link.
typedef enum {
  EMHEAP_OPTION_ENABLED,       // whether to record from start-up
  EMHEAP_OPTION_VERIFY,        // whether stacks=verify
  EMHEAP_OPTION_BUDGET,        // the most bytes that the tables may take
  EMHEAP_OPTION_RESERVE,       // how many of those to take at start-up
  EMHEAP_OPTION_CALLERS,       // an emheap_callers
  EMHEAP_OPTION_SAMPLE,        // mean bytes between samples, or 0
  EMHEAP_OPTION_SIDE_MODULES,  // whether the app can load any
  EMHEAP_OPTION_SBRK_ABORTS,   // whether a full memory aborts the app
  EMHEAP_OPTION_CAN_WAIT,      // whether this thread may block
  EMHEAP_OPTION_SEED,          // a new random number
  EMHEAP_OPTION_WORKER_TAG,    // this worker's; see threads/workers.h
  EMHEAP_OPTION_CAN_WALK_HEAP, // false once the allocator may be damaged, or locked for good
} emheap_option;

double emheap_js_option(emheap_option option);

// The link's settings as JSON, for the recording's header.
size_t emheap_js_settings(char *to, size_t capacity);

// Milliseconds since 1970.
double emheap_js_now(void);

// Whether an import that may run code of the app's has been called, and has not returned yet.
bool emheap_js_is_called_by_profiler(void);

// Asks the main thread to run EMHEAP_COMMAND_RELEASE_LOCKS when it is next idle.
void emheap_js_lock_stalled(void);

// ---- Notifications. Listeners may call back into the app, so the caller must hold no lock.

void emheap_js_started(void);
bool emheap_js_allocation_failed(void); // whether the failure has been reported
bool emheap_js_stack_overflowed(void);  // whether the main thread is to stop the profiler
void emheap_js_memory_grew(double previous_bytes, double memory_bytes);
void emheap_js_limit_passed(double limit_bytes, double live_bytes);
void emheap_js_stopped(const char *cause);
void emheap_js_warn(const char *message);

// The same for several lines. The caller has taken the line breaks out of any text of the user's.
void emheap_js_warn_lines(const char *message);

// ---- Commands and files

// The argument of the command that is running (see commands.h), as text or as a number.
size_t emheap_js_argument(char *to, size_t capacity);
double emheap_js_number_argument(void);

// Takes the next piece of that command's result. Returns 0 to go on, as an emheap_sink does.
int emheap_js_output(const void *bytes, size_t size);

// Exports to a file under Node, or as a download in a page. Returns a status of the public header.
int emheap_js_write(const char *path);

// ---- The recording, which the main thread's JavaScript keeps

void emheap_js_append_to_recording(const void *bytes, size_t size);

// Says that a snapshot's last byte has been appended or spooled. The caller must hold no lock.
void emheap_js_snapshot_taken(bool is_mark, const char *label, double live_bytes);

// Bytes that JavaScript holds for C to read, because linear memory is never given back.
typedef enum {
  EMHEAP_JS_RECORDING,
  EMHEAP_JS_SNAPSHOT_PAIR, // two snapshot records that are to be merged
  EMHEAP_JS_GRAPH,         // what emheap_js_append_to_graph was given
} emheap_js_buffer;

void emheap_js_append_to_graph(const void *bytes, size_t size);

// Opening returns the buffer's size.
double emheap_js_open_buffer(emheap_js_buffer buffer);
void emheap_js_read_buffer(emheap_js_buffer buffer, double at, void *to, size_t size);
void emheap_js_close_buffer(emheap_js_buffer buffer);

// ---- Gauges: figures from outside malloc, such as WebGL objects. They are numbered from 1.

// Measures every gauge, and returns how many there are. `c_stack_bytes` is how much of the C stack
// is in use, or negative when that is not known.
uint32_t emheap_js_read_gauges(double c_stack_bytes);
size_t emheap_js_gauge_name(uint32_t gauge, char *to, size_t capacity);

// The gauge's change since the recording's last snapshot.
double emheap_js_gauge_change(uint32_t gauge);

// ---- The scan for the heap graph

// Lists the live embind handles by class, and returns the number of classes.
uint32_t emheap_js_begin_scan(void);
size_t emheap_js_class_name(uint32_t class_index, char *to, size_t capacity);

// Whether the class's handles hold smart pointers, which the garbage collector's finalizers free.
bool emheap_js_class_is_collected(uint32_t class_index);

// The address that a handle holds, or 0 past the class's last handle.
double emheap_js_handle_address(uint32_t class_index, uint32_t handle);

// Numbered arrays of doubles in JavaScript's memory, which last until the scan ends. Making one
// returns false when there is no memory for it.
bool emheap_js_scratch_make(uint32_t array, uint32_t count);
double emheap_js_scratch_get(uint32_t array, uint32_t index);
void emheap_js_scratch_set(uint32_t array, uint32_t index, double value);
void emheap_js_end_scan(void);

// ---- Call stacks from the JS engine

// Captures up to `limit` frames, numbered from the innermost wasm frame outward. Returns twice
// their number, plus 1 if there may be more.
uint32_t emheap_js_capture(uint32_t limit);

// The latest capture can be kept, for a free, by the block's address. Each thread keeps its own
// most recent ones, with these facts.
typedef enum { EMHEAP_KEPT_SERIAL, EMHEAP_KEPT_STACK, EMHEAP_KEPT_ROOT } emheap_kept_fact;

void emheap_js_keep_capture(double address, double serial, uint32_t stack, uint32_t root);
void emheap_js_forget_capture(double address);

// 0 if no capture is kept for the address.
double emheap_js_kept_fact(double address, emheap_kept_fact fact);

// Makes a kept capture the latest again, and returns what emheap_js_capture did.
uint32_t emheap_js_recall_capture(double address);

// Each comment says what emheap_js_frame_value gives for that kind.
typedef enum {
  EMHEAP_FRAME_GLUE,        // Emscripten's own JS, which no stack shows: nothing
  EMHEAP_FRAME_SHOWN_GLUE,  // Emscripten's JS that makes a buffer of its own: as for a script
  EMHEAP_FRAME_SCRIPT,      // the app's JS: the frame id cached for its position, or 0
  EMHEAP_FRAME_AT_OFFSET,   // this wasm: the file offset of the frame's call
  EMHEAP_FRAME_IN_FUNCTION, // this wasm, where the engine gives no offset: the function's index
  EMHEAP_FRAME_OTHER_WASM,  // nothing
} emheap_frame_kind;

// The rest take the index of a frame in the latest capture.
emheap_frame_kind emheap_js_frame_kind(uint32_t index);
uint32_t emheap_js_frame_value(uint32_t index);

// Some engines give two modules' frames the same file, so that a frame of "this wasm" may be
// another's. There this gives the index of the frame's function, and elsewhere 0.
uint32_t emheap_js_frame_unsure_function(uint32_t index);

void emheap_js_cache_frame_id(uint32_t index, uint32_t frame_id);
size_t emheap_js_frame_name(uint32_t index, char *to, size_t capacity);
size_t emheap_js_frame_file(uint32_t index, char *to, size_t capacity);
uint32_t emheap_js_frame_line(uint32_t index);
uint32_t emheap_js_frame_column(uint32_t index);

#endif

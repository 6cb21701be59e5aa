#include "runtime/inspect/c_stack.h"

#include <emscripten/stack.h>
#include <errno.h>

#include "runtime/startup/startup.h"
#include "runtime/state/state.h"
#include "runtime/unwind/current_stack.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these
extern char __global_base, __data_end;

emheap_stack_peaks emheap_c_stack_peaks;

static emheap_overflow_facts overflow;

void emheap_read_stack_stats(emheap_stats *stats) {
  emheap_thread *thread = emheap_started_thread();
  stats->static_bytes = (uintptr_t)&__data_end - (uintptr_t)&__global_base;
  stats->stack_base = emscripten_stack_get_base();
  stats->stack_max = emscripten_stack_get_end();
  stats->stack_top = emscripten_stack_get_current();
  if (stats->stack_top < thread->c_stack_watermark) {
    thread->c_stack_watermark = (uintptr_t)stats->stack_top;
  }
  stats->stack_watermark = thread->c_stack_watermark;
  uint64_t other = emheap_c_stack_peaks.fullest_other;
  stats->stack_peak_bytes = emheap_c_stack_peaks.main_bytes;
  stats->other_stack_bytes = other >> 32;
  stats->other_stack_peak_bytes = (uint32_t)other;
}

// The main thread ends the recording, and then stops the profiler. This thread is about to write
// over memory that may hold the tables, so it waits for that, unless the main thread is too busy.
static void wait_for_stop(void) {
#ifdef __EMSCRIPTEN_SHARED_MEMORY__
  enum { NAPS = 200, NAP_NANOSECONDS = 5 * 1000 * 1000 };
  static int never_notified;
  bool can_wait = !emheap_on_main_thread() && emheap_js_option(EMHEAP_OPTION_CAN_WAIT) != 0;
  for (int nap = 0; can_wait && nap < NAPS && !emheap_is_stopped; nap++) {
    __builtin_wasm_memory_atomic_wait32(&never_notified, 0, NAP_NANOSECONDS);
  }
#endif
}

__attribute__((noinline)) void emheap_report_overflow(uintptr_t size, uintptr_t needed,
                                                      bool is_main) {
  static atomic_bool has_overflowed;
  if (atomic_exchange(&has_overflowed, true)) {
    return;
  }
  int saved = errno;
  // A stack that comes first in the memory overflows past address 0, where an access traps.
  bool is_first = is_main && emheap_state.c_stack_base <= (uintptr_t)&__data_end;
  overflow = (emheap_overflow_facts){.stack_bytes = size,
                                     .needed_bytes = needed,
                                     .node = emheap_current_engine_node(emheap_this_thread()),
                                     .is_main = is_main,
                                     .overwrites = !is_first};
  if (emheap_js_stack_overflowed()) {
    wait_for_stop();
  }
  errno = saved;
}

const emheap_overflow_facts *emheap_read_overflow(void) { return &overflow; }

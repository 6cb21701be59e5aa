// The hook that the app's functions call when their C stack is about to get deeper than it has
// been. inspect/c_stack.h says why, and instrument/stack_checks.h shows the calling code.
#include <emscripten/stack.h>

#include "runtime/inspect/c_stack.h"
#include "runtime/startup/startup.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines this
extern char __stack_high;

// Both of these note that `used` bytes are in use, and return how many can be without a new record.

EMHEAP_ALWAYS_INLINE uintptr_t note_main_stack(uintptr_t used) {
  if (used > emheap_c_stack_peaks.main_bytes) {
    emheap_c_stack_peaks.main_bytes = used;
  }
  return emheap_c_stack_peaks.main_bytes;
}

EMHEAP_ALWAYS_INLINE uintptr_t note_other_stack(uint64_t used, uint64_t size) {
  if ((used | size) >> 32) {
    return (uintptr_t)used;
  }
  for (;;) {
    uint64_t fullest = emheap_c_stack_peaks.fullest_other;
    uint64_t equally_full = fullest ? size * (uint32_t)fullest / (fullest >> 32) : 0;
    if (used <= equally_full) {
      return (uintptr_t)equally_full;
    }
    if (atomic_compare_exchange_strong(&emheap_c_stack_peaks.fullest_other, &fullest,
                                       size << 32 | used)) {
      return (uintptr_t)used;
    }
  }
}

// `lowered` is what the stack pointer is about to become. Returns the threshold for the next call,
// as a signed number. This function has no frame, because the stack may have no room left.
intptr_t emheap_stack_lowered(uintptr_t lowered) {
  uintptr_t base = emscripten_stack_get_base();
  uintptr_t size = base - emscripten_stack_get_end();
  if (EMHEAP_MINIMAL || size == 0) { // A size of 0 says that the limits have not been set yet.
    return INTPTR_MAX;
  }
  // An app can run on a stack of its own making, whose limits Emscripten has not been told. That is
  // no overflow: only a step from inside the limits to outside them is.
  uintptr_t pointer = emheap_stack_pointer();
  bool is_on_stack = base - pointer <= size && (intptr_t)(pointer - lowered) >= 0;
  uintptr_t used = is_on_stack ? base - lowered : 0;
  bool is_main = base == (uintptr_t)&__stack_high;
  uintptr_t peak = is_main ? note_main_stack(used) : note_other_stack(used, size);
  if (used > size && emheap_enter()) {
    emheap_report_overflow(size, used, is_main);
  }
  return peak > size ? INTPTR_MIN : (intptr_t)(base - peak);
}

// An attached module's memory: what stands in for state/program_break.c and inspect/c_stack.c. Only
// the linker knows where the static data ends and the C stack begins, so both count as static data.
#include "runtime/attached/app.h"

#include "model/dlmalloc.h"
#include "runtime/inspect/c_stack.h"
#include "runtime/inspect/heap_scan.h"
#include "runtime/state/program_break.h"
#include "runtime/state/state.h"

enum { PAGE_SIZE = 65536 };

emheap_break_owners emheap_break;

uint64_t emheap_memory_size(void) { return (uint64_t)emheap_app_pages(0) * PAGE_SIZE; }

uint32_t emheap_app_word(uint32_t address) {
  return (uint64_t)address + sizeof address <= emheap_memory_size() ? emheap_app_load(address) : 0;
}

// Never moves the break. It is taken to be where dlmalloc's newest segment ends.
void *emheap_real_sbrk(intptr_t increment) {
  (void)increment;
  uintptr_t end = emheap_app_field(DLMALLOC_SEGMENT + DLMALLOC_SEGMENT_BASE) +
                  emheap_app_field(DLMALLOC_SEGMENT + DLMALLOC_SEGMENT_SIZE);
  return (void *)end; // NOLINT(performance-no-int-to-ptr): it is never followed
}

void *emheap_take_table_chunk(size_t size) {
  size_t first = __builtin_wasm_memory_grow(0, (size + PAGE_SIZE - 1) / PAGE_SIZE);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): new pages have no other name
  return first == SIZE_MAX ? NULL : (void *)(first * PAGE_SIZE);
}

void emheap_read_stack_stats(emheap_stats *stats) {
  stats->static_bytes = emheap_break.first_break;
}

const emheap_overflow_facts *emheap_read_overflow(void) {
  static const emheap_overflow_facts NONE;
  return &NONE;
}

// JavaScript holds most of a package's objects by their addresses, which no scan would find.
const char *emheap_why_no_thread_can_scan(void) {
  return "A heap graph needs a module that is linked with emheap, and this one was attached.";
}

const char *emheap_why_cannot_scan(void) { return emheap_why_no_thread_can_scan(); }

void emheap_scan_heap(emheap_writer *writer) { (void)writer; }

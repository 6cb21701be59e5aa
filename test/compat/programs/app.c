// An app with no main. The tests call these functions from JavaScript.
#include <emheap.h>
#include <emscripten.h>
#include <emscripten/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPORT EMSCRIPTEN_KEEPALIVE

// ---- Allocation

EXPORT void *take(size_t size) { return malloc(size); }

EXPORT void give_back(void *block) { free(block); }

EXPORT void *resize(void *block, size_t size) { return realloc(block, size); }

EXPORT void take_many(int count, size_t size) {
  for (int i = 0; i < count; i++) {
    (void)malloc(size); // The tests of the report look for this comment.
  }
}

EXPORT void *take_on_deep_stack(size_t size) {
  volatile char depth[20000];
  depth[0] = 0;
  return malloc(size + depth[0]);
}

// ---- What the counters are compared with

EXPORT uintptr_t program_break(void) { return (uintptr_t)sbrk(0); }

EXPORT uintptr_t stack_base(void) { return emscripten_stack_get_base(); }

EXPORT uintptr_t stack_end(void) { return emscripten_stack_get_end(); }

// ---- The calls of emheap.h

_Static_assert(EMHEAP_OK == 0, "");
_Static_assert(EMHEAP_NOT_LINKED + 1 == 0, "");
_Static_assert(EMHEAP_UNKNOWN_FORMAT + 2 == 0, "");
_Static_assert(EMHEAP_WRITE_FAILED + 3 == 0, "");
_Static_assert(EMHEAP_BUSY + 4 == 0, "");

static char output[1 << 20];
static size_t output_size;

EXPORT const char *output_start(void) { return output; }

EXPORT size_t output_length(void) { return output_size; }

EXPORT void mark(const char *label) { emheap_mark(label); }

EXPORT int write_file(const char *path) { return emheap_write(path); }

static int append(void *context, const void *bytes, size_t size) {
  size_t *used = context;
  if (*used + size > sizeof output) {
    return 1;
  }
  memcpy(output + *used, bytes, size);
  *used += size;
  return 0;
}

EXPORT int export_to_output(const char *format) {
  emheap_sink sink = append;
  output_size = 0;
  return emheap_export(format, sink, &output_size);
}

static int refuse(void *context, const void *bytes, size_t size) { return 1; }

EXPORT int export_to_full_sink(void) { return emheap_export("collapsed", refuse, NULL); }

static int export_again(void *context, const void *bytes, size_t size) {
  export_to_output("collapsed");
  return 0;
}

EXPORT int export_within_export(void) { return emheap_export("speedscope", export_again, NULL); }

static char pool[10][64];

EXPORT int register_heap(const char *name) { return emheap_heap_register(name); }

EXPORT void pool_take(int heap, int slot, size_t size) {
  emheap_heap_alloc(heap, slot < 0 ? NULL : pool[slot], size);
}

EXPORT void pool_give_back(int heap, int slot) {
  emheap_heap_free(heap, slot < 0 ? NULL : pool[slot]);
}

static void print_field(const char *name, size_t offset, unsigned long long value) {
  output_size += (size_t)sprintf(output + output_size, "%s %zu %llu\n", name, offset, value);
}

#define PRINT(field) print_field(#field, offsetof(emheap_stats, field), stats.field)

// Reads the first `size` bytes of the stats, or all if it is 0, into a struct whose bytes are
// all 1. Each line of the output is a field's name, offset and value.
EXPORT int stats_to_output(size_t size) {
  emheap_stats stats;
  memset(&stats, 1, sizeof stats);
  int result = emheap_read_stats(&stats, size ? size : sizeof stats);
  output_size = 0;
  PRINT(live_bytes);
  PRINT(live_blocks);
  PRINT(peak_bytes);
  PRINT(total_bytes);
  PRINT(total_blocks);
  PRINT(freed_blocks);
  PRINT(temporary_blocks);
  PRINT(realloc_calls);
  PRINT(allocation_sites);
  PRINT(memory_bytes);
  PRINT(heap_bytes);
  PRINT(free_bytes);
  PRINT(static_bytes);
  PRINT(sbrk_value);
  PRINT(stack_base);
  PRINT(stack_max);
  PRINT(stack_top);
  PRINT(stack_watermark);
  PRINT(stack_mismatches);
  PRINT(untracked_blocks);
  PRINT(untracked_bytes);
  PRINT(profiler_bytes);
  PRINT(misuses);
  PRINT(sample_bytes);
  return result;
}

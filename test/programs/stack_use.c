// Prints how many bytes of the C stack each call has written to. With OWN_STACK, also prints the
// most that any call has used of the profiler's own stack.
#include <emheap.h>
#include <emscripten/stack.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "keep.h"
#ifdef OWN_STACK
#include "runtime/state/state.h"
#endif

enum { PAINTED = 8192, PAINT = 0xa5, TOO_MUCH = 0x7ff00000 };

// NOLINTBEGIN(performance-no-int-to-ptr,bugprone-macro-parentheses)
#define MEASURE(name, call)                                                                        \
  do {                                                                                             \
    volatile unsigned char *lowest = (unsigned char *)emscripten_stack_get_current() - PAINTED;    \
    int untouched = 0;                                                                             \
    for (int i = 0; i < PAINTED; i++) {                                                            \
      lowest[i] = PAINT;                                                                           \
    }                                                                                              \
    call;                                                                                          \
    while (untouched < PAINTED && lowest[untouched] == PAINT) {                                    \
      untouched++;                                                                                 \
    }                                                                                              \
    printf("%s: %d\n", name, PAINTED - untouched);                                                 \
  } while (0)

static int discard(void *context, const void *bytes, size_t size) {
  (void)context;
  (void)bytes;
  (void)size;
  return 0;
}

// NOLINTNEXTLINE(misc-no-recursion): exporters need more room for a deep stack
FRAME static void *allocate_at_depth(int depth) {
  return keep(depth > 0 ? allocate_at_depth(depth - 1) : malloc(1));
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): the macro's loops count
FRAME static void *measure_all(void *formats) {
  static emheap_stats stats;
  static char pool[8];
  static void *block;
  static int heap;
  MEASURE("malloc", block = keep(malloc(64)));
  MEASURE("realloc", block = keep(realloc(block, 640)));
  MEASURE("mark", emheap_mark("label"));
  MEASURE("free of an old block", free(block));
  MEASURE("calloc", keep(calloc(3, 5)));
  MEASURE("aligned_alloc", block = keep(aligned_alloc(64, 64)));
  MEASURE("posix_memalign", keep(posix_memalign(&block, 64, 64) ? NULL : block));
  MEASURE("mmap", keep(mmap(NULL, 100, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
  MEASURE("malloc that grows the memory", keep(malloc(40 << 20)));
  MEASURE("malloc that fails", keep(malloc(TOO_MUCH)));
  MEASURE("realloc that fails", keep(realloc(block, TOO_MUCH)));
  MEASURE("sbrk", keep(sbrk(64)));
  MEASURE("deep malloc", allocate_at_depth(3000));
  MEASURE("heap_register", heap = emheap_heap_register("pool"));
  MEASURE("heap_alloc", emheap_heap_alloc(heap, pool, sizeof pool));
  MEASURE("heap_free", emheap_heap_free(heap, pool));
  MEASURE("misuse", emheap_heap_free(heap, pool));
  MEASURE("read_stats", emheap_read_stats(&stats, sizeof stats));
  MEASURE("write", emheap_write("heap.pb"));
  for (char **format = (char **)formats; *format; format++) {
    MEASURE(*format, emheap_export(*format, discard, NULL));
  }
  return NULL;
}
// NOLINTEND(performance-no-int-to-ptr,bugprone-macro-parentheses)

// The arguments are the formats to export.
int main(int argc, char **argv) {
  (void)argc;
#ifdef __EMSCRIPTEN_PTHREADS__
  pthread_t thread;
  pthread_create(&thread, NULL, measure_all, (void *)(argv + 1));
  pthread_join(thread, NULL);
#endif
  measure_all((void *)(argv + 1));
#ifdef OWN_STACK
  int unused = 0;
  while (!emheap_state.main_own_stack[unused]) {
    unused++;
  }
  printf("own stack: %d of %d\n", EMHEAP_OWN_STACK_SIZE - unused, EMHEAP_OWN_STACK_PER_CALL);
#endif
  return 0;
}

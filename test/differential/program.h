// The fixed part of a generated program: program SEED ENDING.
//
// Tasks run on the main stack, on fibers with small stacks (with FIBERS), and on threads (with
// -pthread). Each keeps a checksum of its blocks' contents, of what its allocations returned and of
// errno. No address goes into that, because the profiler moves the heap.
#include <emheap.h>
#include <emscripten.h>
#include <emscripten/fiber.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 32, ROUNDS = 40, EACH_KIND = 3, TOO_MUCH = 0x7ff00000 };
enum { GUARD = 0xa5, FIBER_STACK = 768, SAVED_STACK = 1 << 16 };

typedef struct {
  unsigned char guard[8192]; // lies where the fiber's stack would overflow to
  _Alignas(16) char stack[FIBER_STACK];
  char saved[SAVED_STACK];
  emscripten_fiber_t fiber;
  bool is_fiber;
  bool is_done;
  int js_depth; // A fiber cannot be suspended through JavaScript.
  unsigned random;
  unsigned checksum;
  unsigned char *blocks[SLOTS];
} task_state;

typedef void step(task_state *task, int depth);

static task_state tasks[1 + 2 * EACH_KIND];
static void work(task_state *task);

static unsigned next(task_state *task) {
  task->random = task->random * 1664525U + 1013904223U;
  return task->random >> 8;
}

static void mix(task_state *task, unsigned value) { task->checksum = task->checksum * 31 + value; }

static void replace(task_state *task, unsigned char *block) {
  unsigned char **slot = &task->blocks[next(task) % SLOTS];
  mix(task, *slot ? **slot : 0);
  free(*slot);
  *slot = block;
  if (block) {
    *block = (unsigned char)next(task);
  }
}

static void resize(task_state *task, size_t size) {
  unsigned char **slot = &task->blocks[next(task) % SLOTS];
  if (*slot) {
    *slot = realloc(*slot, size); // NOLINT(bugprone-suspicious-realloc-usage): it cannot fail
  }
}

static void fail(task_state *task, int how) {
  void *volatile block = task->blocks[next(task) % SLOTS];
  volatile size_t size = TOO_MUCH;
  *(volatile int *)&errno = 0;
  block = how == 0 ? malloc(size) : how == 1 ? calloc(size, 4) : realloc(block, size);
  mix(task, block ? 1 : 2 + (unsigned)*(volatile int *)&errno);
}

static int allocating_sink(void *context, const void *bytes, size_t size) {
  (void)context;
  (void)bytes;
  void *volatile copy = malloc(size);
  free(copy);
  return 0;
}

// Without the flag these calls do nothing, so their results stay out of the checksum.
static void use_profiler(task_state *task, int how) {
  static emheap_stats stats;
  if (next(task) % 8 > 0) {
    return;
  }
  if (how == 0) {
    emheap_mark("somewhere");
  } else if (how == 1) {
    emheap_export("pprof", allocating_sink, NULL);
  } else if (how == 2) {
    emheap_read_stats(&stats, sizeof stats);
  } else {
    int heap = emheap_heap_register("pool");
    emheap_heap_alloc(heap, task, 1);
    emheap_heap_free(heap, task);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): that is its job
__attribute__((noinline)) static unsigned recurse(task_state *task, int levels) {
  if (levels % 500 == 0) {
    replace(task, malloc(24));
  }
  return levels > 0 ? recurse(task, levels - 1) * 3 ^ next(task) : 0;
}

EM_JS_DEPS(table, "$getWasmTableEntry");
EM_JS(void, call_from_js, (step * callee, task_state *task, int depth),
      { getWasmTableEntry(callee)(task, depth); });

static void call_through_js(step *callee, task_state *task, int depth) {
  task->js_depth++;
  call_from_js(callee, task, depth);
  task->js_depth--;
}

static void yield(task_state *task) {
#ifdef FIBERS
  if (task->is_fiber && task->js_depth == 0) {
    emscripten_fiber_swap(&task->fiber, &tasks[0].fiber);
  }
#endif
  mix(task, 7);
}

static void *run_task(void *task) {
  for (int round = 0; round < ROUNDS; round++) {
    work(task);
  }
  return NULL;
}

#ifdef FIBERS
static void run_fiber(void *argument) {
  task_state *task = argument;
  run_task(task);
  task->is_done = true;
  yield(task);
}

static void run_fibers(task_state *fibers) {
  emscripten_fiber_init_from_current_context(&tasks[0].fiber, tasks[0].saved, SAVED_STACK);
  for (task_state *task = fibers; task < fibers + EACH_KIND; task++) {
    task->is_fiber = true;
    emscripten_fiber_init(&task->fiber, run_fiber, task, task->stack, FIBER_STACK, task->saved,
                          SAVED_STACK);
  }
  for (int turn = 0; !fibers[0].is_done || !fibers[1].is_done || !fibers[2].is_done; turn++) {
    if (!fibers[turn % EACH_KIND].is_done) {
      emscripten_fiber_swap(&tasks[0].fiber, &fibers[turn % EACH_KIND].fiber);
    }
  }
}
#endif

static void end(const char *ending) {
  if (!strcmp(ending, "abort")) {
    abort();
  } else if (!strcmp(ending, "trap")) {
    __builtin_trap();
  } else if (!strcmp(ending, "recursion")) {
    printf("%u\n", recurse(tasks, 100000000));
  }
  exit((int)(tasks[0].checksum % 100));
}

int main(int argc, char **argv) {
  (void)argc;
  for (unsigned i = 0; i < sizeof tasks / sizeof *tasks; i++) {
    memset(tasks[i].guard, GUARD, sizeof tasks[i].guard);
    tasks[i].random = (unsigned)strtoul(argv[1], NULL, 10) * 100 + i;
  }
#ifdef __EMSCRIPTEN_PTHREADS__
  pthread_t threads[EACH_KIND];
  for (int i = 0; i < EACH_KIND; i++) {
    pthread_create(&threads[i], NULL, run_task, &tasks[1 + EACH_KIND + i]);
  }
#endif
  run_task(tasks);
#ifdef FIBERS
  run_fibers(tasks + 1);
#endif
#ifdef __EMSCRIPTEN_PTHREADS__
  for (int i = 0; i < EACH_KIND; i++) {
    pthread_join(threads[i], NULL);
  }
#endif
  for (unsigned i = 0; i < sizeof tasks / sizeof *tasks; i++) {
    int overwritten = 0;
    for (size_t at = 0; at < sizeof tasks[i].guard; at++) {
      overwritten += tasks[i].guard[at] != GUARD;
    }
    printf("task %u: checksum %u, %d bytes overwritten\n", i, tasks[i].checksum, overwritten);
  }
  end(argv[2]);
}

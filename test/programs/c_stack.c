// c_stack WHAT [elsewhere]: does one of the things in `work` on the main stack, which has 64 KB, or
// on that of a thread or a fiber, which has 32 KB.
#include <emscripten.h>
#include <emscripten/fiber.h>
#include <emscripten/stack.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

// wasm-opt inlines a function that cannot allocate and has one caller, unless it is exported.
#define NOT_INLINED EMSCRIPTEN_KEEPALIVE FRAME

enum { FRAME_SIZE = 1024, OTHER_STACK_SIZE = 32 * 1024 };

static size_t deepest;

static size_t stack_size(void) { return emscripten_stack_get_base() - emscripten_stack_get_end(); }

// NOLINTBEGIN(misc-no-recursion)

// Allocates nothing, so only the stack pointer shows how deep it goes.
NOT_INLINED void descend(size_t levels) {
  char frame[FRAME_SIZE];
  memset(keep(frame), 0x77, sizeof frame);
  if (levels > 1) {
    descend(levels - 1);
  } else {
    deepest = emscripten_stack_get_base() - emscripten_stack_get_current();
  }
  keep(frame);
}

NOT_INLINED void parse_list(int is_endless);

NOT_INLINED void parse_value(int is_endless) {
  char frame[64]; // The optimiser takes this size from the pointer by adding a negative number.
  keep(frame);
  if (is_endless) {
    parse_list(is_endless);
  }
  keep(frame);
}

NOT_INLINED void parse_list(int is_endless) {
  _Alignas(256) char frame[200];
  keep(frame);
  parse_value(is_endless);
  keep(frame);
}

// Exhausts the engine's stack, which in an optimised build leaves the C stack alone.
FRAME static size_t count_up(size_t n) {
  size_t result = n + 1 ? count_up(n + 1) : 0;
  keep(NULL);
  return result;
}

// NOLINTEND(misc-no-recursion)

NOT_INLINED void take_array(size_t size) {
  char array[size];
  array[0] = 0;
  descend(1);
  keep(array);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): Emscripten's own name
void _emscripten_stack_restore(uintptr_t pointer);

// Switches to a stack at lower addresses, and does not tell Emscripten its limits.
FRAME static void use_own_stack(void) {
  static _Alignas(16) char own[8 * FRAME_SIZE];
  uintptr_t before = emscripten_stack_get_current();
  _emscripten_stack_restore((uintptr_t)keep(own + sizeof own));
  descend(4);
  _emscripten_stack_restore(before);
}

FRAME static void *work(void *what) {
  keep(malloc(100));
  if (strcmp(what, "nearly") == 0) {
    descend(stack_size() / FRAME_SIZE - 4);
    printf("%zu of %zu\n", deepest, stack_size());
  } else if (strcmp(what, "once") == 0) {
    descend(stack_size() / FRAME_SIZE + 1);
  } else if (strcmp(what, "endless") == 0) {
    parse_list(keep(what) != NULL);
  } else if (strcmp(what, "array") == 0) {
    take_array(stack_size() * strlen(what));
  } else if (strcmp(what, "engine") == 0) {
    count_up(strlen(what));
  } else if (strcmp(what, "own") == 0) {
    use_own_stack();
  }
  return keep(malloc(200));
}

#ifdef WITH_FIBER
static emscripten_fiber_t main_fiber, fiber;

static void work_in_fiber(void *what) {
  work(what);
  emscripten_fiber_swap(&fiber, &main_fiber);
}

static void run_elsewhere(char *what) {
  static char saved[2][OTHER_STACK_SIZE];
  emscripten_fiber_init_from_current_context(&main_fiber, saved[0], sizeof saved[0]);
  emscripten_fiber_init(&fiber, work_in_fiber, what, aligned_alloc(16, OTHER_STACK_SIZE),
                        OTHER_STACK_SIZE, saved[1], sizeof saved[1]);
  emscripten_fiber_swap(&main_fiber, &fiber);
}
#else
static void run_elsewhere(char *what) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  char *room = malloc(4 * OTHER_STACK_SIZE); // An overflow lands in its first half.
  pthread_attr_setstack(&attributes, room + 2 * OTHER_STACK_SIZE, OTHER_STACK_SIZE);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, work, what) == 0) {
    pthread_join(thread, NULL);
  }
}
#endif

int main(int argc, char **argv) {
  if (argc > 2) {
    run_elsewhere(argv[1]);
  } else if (argc > 1) {
    work(argv[1]);
  }
  return 0;
}

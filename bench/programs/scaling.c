// scaling PATTERN COUNT DEPTH: makes COUNT live blocks at a depth, and prints the mean time of an
// allocation in nanoseconds, and the longest time that any 256 took in microseconds.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME __attribute__((noinline, disable_tail_calls)) static

enum { BATCH = 256 };

static void *volatile sink;
static double longest;

FRAME void *allocate(char pattern, unsigned i) {
  switch (pattern) {
  case 'o': // one size
    return malloc(24);
  case 'p': // page-aligned
    return aligned_alloc(4096, 4096);
  case 's': // sparse
    return malloc(128 * 1024);
  default:
    return malloc(8 + (i * 2654435761U >> 26));
  }
}

FRAME void fill(char pattern, unsigned count, long depth) {
  if (depth > 1) {
    fill(pattern, count, depth - 1);
    return;
  }
  double before = emscripten_get_now();
  for (unsigned i = 1; i <= count; i++) {
    sink = allocate(pattern, i);
    if (i % BATCH == 0) {
      double now = emscripten_get_now();
      longest = now - before > longest ? now - before : longest;
      before = now;
    }
  }
}

int main(int argc, char **argv) {
  unsigned count = (unsigned)strtoul(argv[argc - 2], NULL, 10);
  // The engine compiles what is hot in the background.
  for (double end = emscripten_get_now() + 200; emscripten_get_now() < end;) {
    free(sink = allocate('m', 0));
  }
  double start = emscripten_get_now();
  fill(argv[argc - 3][0], count, strtol(argv[argc - 1], NULL, 10));
  printf("%f %f\n", (emscripten_get_now() - start) * 1e6 / count, longest * 1000);
  return !sink;
}

// Stops the compiler from removing an allocation, or a frame, that a test expects to see.
#ifndef KEEP_H
#define KEEP_H

#define FRAME __attribute__((noinline, disable_tail_calls))

static inline __attribute__((always_inline)) void *keep(void *block) {
  __asm__ volatile("" : "+r"(block) : : "memory");
  return block;
}

#endif

// A pointer-sized variable of which each worker has its own: a wasm global. C's thread-local
// storage will not do, because threads allocate before it is set up and after it is gone.
#ifndef EMHEAP_WORKER_GLOBAL_H
#define EMHEAP_WORKER_GLOBAL_H

#include <stdint.h>

#ifdef __wasm64__
#define EMHEAP_POINTER_TYPE "i64"
#else
#define EMHEAP_POINTER_TYPE "i32"
#endif

__asm__(".globaltype __stack_pointer, " EMHEAP_POINTER_TYPE "\n");

// Unlike __builtin_frame_address, it gives its caller no frame to set up.
static inline uintptr_t emheap_stack_pointer(void) {
  uintptr_t value = 0;
  __asm__ volatile("global.get __stack_pointer\nlocal.set %0" : "=r"(value));
  return value;
}

// One file defines it.
#define EMHEAP_DEFINE_WORKER_GLOBAL(name)                                                          \
  __asm__(".hidden " #name "\n.globl " #name "\n" #name ":\n");

// Makes name_get and name_set.
#define EMHEAP_DECLARE_WORKER_GLOBAL(name)                                                         \
  __asm__(".globaltype " #name ", " EMHEAP_POINTER_TYPE "\n");                                     \
  static inline uintptr_t name##_get(void) {                                                       \
    uintptr_t value = 0;                                                                           \
    __asm__ volatile("global.get " #name "\nlocal.set %0" : "=r"(value));                          \
    return value;                                                                                  \
  }                                                                                                \
  static inline void name##_set(uintptr_t value) {                                                 \
    __asm__ volatile("local.get %0\nglobal.set " #name : : "r"(value));                            \
  }

#endif

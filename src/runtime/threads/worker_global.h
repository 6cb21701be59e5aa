// Pointer-sized variables of which each worker has its own, as wasm globals. C's thread-local
// storage will not do, because threads allocate before it is set up and after it is gone.
#ifndef EMHEAP_RUNTIME_THREADS_WORKER_GLOBAL_H
#define EMHEAP_RUNTIME_THREADS_WORKER_GLOBAL_H

#include <stdint.h>

#ifdef __wasm64__
#define EMHEAP_POINTER_TYPE "i64"
#else
#define EMHEAP_POINTER_TYPE "i32"
#endif

__asm__(".globaltype __stack_pointer, " EMHEAP_POINTER_TYPE "\n");

// The app's C stack pointer, for code that runs on that stack (see own_stack.h). Unlike
// __builtin_frame_address, this gives its caller no frame to set up.
static inline uintptr_t emheap_stack_pointer(void) {
  uintptr_t value = 0;
  __asm__ volatile("global.get __stack_pointer\nlocal.set %0" : "=r"(value));
  return value;
}

// Defines the global. Use it in one file.
#define EMHEAP_DEFINE_WORKER_GLOBAL(name)                                                          \
  __asm__(".hidden " #name "\n.globl " #name "\n" #name ":\n");

// Declares the global, with the functions NAME_get and NAME_set.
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

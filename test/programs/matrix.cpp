// Every build makes the same stacks. `use_feature` first does what is special about the build.
#include <emscripten.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "keep.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif
#ifdef WITH_DLOPEN
#include <dlfcn.h>
#endif

struct Base {
  virtual void act() {}
};

struct Derived : Base {
  FRAME void act() override { keep(std::malloc(2002)); }
};

extern "C" {

EMSCRIPTEN_KEEPALIVE FRAME void leak(int size) { keep(std::malloc(size)); }

FRAME void use_feature() {
#if defined(WITH_SLEEP)
  emscripten_sleep(1);
#elif defined(WITH_THROW)
  try {
    [](int) FRAME { throw 1; }(0);
  } catch (int) {
    keep(nullptr);
  }
#elif defined(WITH_LARGE_HEAP)
  void *low[] = {keep(std::malloc(1100U << 20)), keep(std::malloc(1100U << 20))};
  void *high = keep(std::malloc(20U << 20));
  leak(reinterpret_cast<size_t>(high) >> 31 ? 0 : 1);
  std::free(high);
  std::free(low[0]);
  std::free(low[1]);
#elif defined(WITH_FILES)
  FILE *file = std::fopen("/note", "w");
  std::fputs("text", file);
  std::fclose(file);
#elif defined(WITH_DLOPEN)
  using Callback = void (*)(int);
  auto *enter =
      reinterpret_cast<void (*)(Callback)>(dlsym(dlopen("/side.wasm", RTLD_NOW), "side_enter"));
  enter(leak);
#elif defined(__wasm_simd128__)
  char bytes[32] = {};
  v128_t lanes = wasm_v128_load8_lane(keep(bytes), wasm_i32x4_const(16, 17, 16, 11), 3);
  wasm_v128_store(keep(bytes), wasm_i8x16_shuffle(lanes, wasm_v128_load(bytes + 16), 16, 17, 2, 3,
                                                  4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1));
#endif
  keep(std::malloc(3003));
}

#ifdef __wasm_tail_call__
void (*volatile next)() = use_feature;
__attribute__((noinline)) void second_hop() { [[clang::musttail]] return next(); }
__attribute__((noinline)) void start() { [[clang::musttail]] return second_hop(); }
#else
static inline __attribute__((always_inline)) void start() { use_feature(); }
#endif

#ifdef WITH_SLEEP
EMSCRIPTEN_KEEPALIVE FRAME void sleeper(int milliseconds, int size) {
  emscripten_sleep(milliseconds);
  leak(size);
}
#endif

FRAME void *even(int size) { return keep(std::malloc(size)); }
FRAME void *odd(int size) { return keep(std::malloc(size)); }

// Only a stack that has allocated before is in the stack cache, and takes malloc's fast path.
FRAME void repeat(int rounds) {
  for (int i = 0; i < rounds; i++) {
    even(70);
    odd(90);
    std::free(even(11));
  }
}

EMSCRIPTEN_KEEPALIVE FRAME void everything() {
  leak(1001);
  Derived derived;
  static_cast<Base *>(keep(&derived))->act();
  start();
  repeat(100);
  EM_ASM(Module['done']());
}
}

#ifndef WITHOUT_MAIN
int main() {
  everything();
  keep(nullptr);
}
#endif

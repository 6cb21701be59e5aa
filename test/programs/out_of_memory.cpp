// out_of_memory fill|double|retry|nested
#include <emscripten.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "keep.h"

// Each level of a copy of this goes through several frames of the C++ library.
template <int LEVELS> struct Nested {
  using Type = std::vector<typename Nested<LEVELS - 1>::Type>;
  static void fill(Type &outer) { Nested<LEVELS - 1>::fill(outer.emplace_back()); }
};

template <> struct Nested<0> {
  using Type = std::vector<char>;
  static void fill(Type &bytes) { bytes.resize(1000000); }
};

extern "C" {

FRAME void copy_nested() {
  Nested<4>::Type original;
  Nested<4>::fill(original);
  for (;;) {
    keep(new Nested<4>::Type(original));
  }
}

FRAME void hoard() { keep(std::malloc(3000000)); }

EMSCRIPTEN_KEEPALIVE FRAME void fill() {
  hoard();
  for (;;) {
    keep(new char[100000]);
  }
}

FRAME void grow_by_doubling() {
  std::vector<char> bytes;
  for (size_t size = 1 << 20;; size *= 2) {
    bytes.reserve(size);
    keep(bytes.data());
  }
}

FRAME void retry() {
  for (int i = 0; i < 10; i++) {
    std::printf("%d", keep(std::malloc(900000000)) == nullptr);
  }
  // NOLINTNEXTLINE(clang-diagnostic-non-power-of-two-alignment): it is meant to fail
  std::printf(" %d", keep(std::aligned_alloc(24, 7)) == nullptr);
}

FRAME void elsewhere() { std::printf(" %d\n", keep(std::calloc(1 << 20, 1 << 20)) == nullptr); }
}

int main(int argc, char **argv) {
  const char *how = argc > 1 ? argv[1] : "";
  if (std::strcmp(how, "fill") == 0) {
    fill();
  } else if (std::strcmp(how, "double") == 0) {
    grow_by_doubling();
  } else if (std::strcmp(how, "retry") == 0) {
    retry();
    elsewhere();
  } else if (std::strcmp(how, "nested") == 0) {
    copy_nested();
  }
}

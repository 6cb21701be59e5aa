// out_of_memory fill|double|retry
#include <emscripten.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "keep.h"

extern "C" {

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
  }
}

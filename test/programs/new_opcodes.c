// test/matrix/new-opcodes.test.js replaces the body of `replaced` with wasm that no C compiles to.
#include <stdlib.h>

#include "keep.h"

FRAME void leak(int size) { keep(malloc((size_t)size)); }

FRAME void replaced(int size) { leak(size); }

int main(void) {
  void (*volatile through_table)(int) = replaced;
  through_table(1000);
  leak(77);
}

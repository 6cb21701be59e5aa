#include <cstdlib>

#include "keep.h"

struct Guard {
  FRAME ~Guard() { keep(std::malloc(3)); }
};

FRAME void thrower() { throw 1; }

FRAME void guarded() {
  Guard guard;
  thrower();
}

FRAME void rethrower() {
  try {
    guarded();
  } catch (int) {
    keep(std::malloc(5));
    throw;
  }
}

FRAME void afterwards() { keep(std::malloc(7)); }

int main() {
  for (int i = 0; i < 1000; i++) {
    try {
      rethrower();
    } catch (int) {
      afterwards();
    }
  }
  keep(std::malloc(77));
}

// One stack holds 16,000,000 bytes in tiny blocks and as many in huge ones. Another frees all.
#include <stdlib.h>

#include "keep.h"

FRAME static void mixed(size_t size) { keep(malloc(size)); }
FRAME static void churn(void) { free(keep(malloc(100))); }

int main(void) {
  for (int i = 0; i < 1000000; i++) {
    mixed(16);
    churn();
    if (i % 62500 == 0) {
      mixed(1000000);
    }
  }
  return 0;
}

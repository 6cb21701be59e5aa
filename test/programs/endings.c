// endings return|exit|abort|trap|full
#include <stdlib.h>
#include <string.h>

#include "keep.h"

FRAME void at_exit(void) { keep(malloc(55)); }

FRAME void finish(const char *how) {
  keep(malloc(1234));
  if (strcmp(how, "exit") == 0) {
    exit(3);
  }
  if (strcmp(how, "abort") == 0) {
    abort();
  }
  if (strcmp(how, "trap") == 0) {
    __builtin_trap();
  }
  while (strcmp(how, "full") == 0) {
    keep(malloc(1000000));
  }
}

int main(int argc, char **argv) {
  if (atexit(at_exit) == 0 && argc > 1) {
    finish(argv[1]);
  }
  return 0;
}

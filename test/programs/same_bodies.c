// Two functions have one body, and two static functions have one name.
#include <stdlib.h>

#include "keep.h"

void other_file(void);

FRAME void *copy_that_frees(size_t size) { return keep(malloc(size)); }
FRAME void *copy_that_leaks(size_t size) { return keep(malloc(size)); }
FRAME static void *called_once(size_t size) { return keep(copy_that_leaks(size)); }
FRAME static void helper(void) { keep(malloc(11)); }
FRAME void helper_2(void) { keep(malloc(33)); }

int main(int argc, char **argv) {
  (void)argv;
  free(copy_that_frees(4000 + argc));
  called_once(5000 + argc);
  helper();
  helper_2();
  other_file();
  return 0;
}

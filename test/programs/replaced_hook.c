// Linked with replaces_hook.c, so the linker discards this `hook`, though not its DWARF.
#include <stdlib.h>

#include "keep.h"

#define FOUR_TIMES(call) call, call, call, call

__attribute__((weak)) void hook(void) { FOUR_TIMES(FOUR_TIMES(keep(malloc(1)))); }

void after_hook(void);

int main(void) {
  hook();
  after_hook();
  return 0;
}

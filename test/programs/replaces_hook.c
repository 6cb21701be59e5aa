// This `hook` is so much shorter than that of replaced_hook.c that the next function lies within
// the other's range.
#include <stdlib.h>

#include "keep.h"

void hook(void) { keep(malloc(11)); }
void after_hook(void) { keep(malloc(22)); } // after the hook

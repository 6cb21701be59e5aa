// Linked with same_bodies.c, which has a static `helper` too.
#include <stdlib.h>

#include "keep.h"

FRAME static void helper(void) { keep(calloc(1, 22)); }
FRAME void other_file(void) { helper(); }

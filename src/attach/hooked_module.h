// Adds the profiler's hooks to a module that was not linked with emheap.
#ifndef EMHEAP_ATTACH_HOOKED_MODULE_H
#define EMHEAP_ATTACH_HOOKED_MODULE_H

#include "base/buffer.h"

// Appends the new module to `out`, and returns NULL. Or else returns why the module cannot be
// profiled, as a clause; that is empty for a module which has emheap in it already. Any bytes are
// safe to pass, but only a valid module gives a valid one.
const char *emheap_add_hooks(const uint8_t *bytes, size_t size, emheap_buffer *out);

#endif

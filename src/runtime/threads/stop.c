#include "runtime/threads/stop.h"

#include <stdatomic.h>

#include "runtime/host/imports.h"

_Atomic bool emheap_is_stopped;

void emheap_stop(const char *cause) {
  if (!atomic_exchange(&emheap_is_stopped, true)) {
    emheap_js_stopped(cause);
  }
}

// The ways into the profiler that are no allocation: the calls of the public header, and the
// bridge's commands. This folder runs on the app's C stack; see threads/own_stack.h.
#include "emheap.h"
#include "runtime/api/exports.h"
#include "runtime/api/run_command.h"
#include "runtime/api/snapshots.h"
#include "runtime/inspect/stats.h"
#include "runtime/startup/startup.h"
#include "runtime/state/state.h"
#include "runtime/threads/lock.h"

// Also saves the app's C stack pointer, from which a snapshot and the heap graph start.
EMHEAP_ALWAYS_INLINE bool enter_from_app(void) {
  emheap_thread *thread = emheap_enter();
  if (thread) {
    thread->c_stack_pointer = emheap_stack_pointer();
  }
  return thread != NULL;
}

void emheap_linked_mark(const char *label) {
  if (enter_from_app() && !emheap_state.is_waiting) {
    emheap_take_snapshot(label ? label : "", false);
  }
}

int emheap_linked_write(const char *path) { return emheap_js_write(path ? path : ""); }

int emheap_linked_export(const char *name, emheap_sink sink, void *context) {
  return enter_from_app() ? emheap_export_named(name, sink, context) : EMHEAP_WRITE_FAILED;
}

int emheap_linked_read_stats(emheap_stats *stats, size_t size) {
  return enter_from_app() && emheap_read_all_stats(stats, size) ? EMHEAP_OK : EMHEAP_BUSY;
}

int emheap_command(emheap_command_id command) {
  // These two take no lock, and so never wait for the worker that they are about.
  if (command == EMHEAP_COMMAND_WORKER_TERMINATED) {
    emheap_note_termination((uint32_t)emheap_js_number_argument());
    return EMHEAP_OK;
  }
  if (command == EMHEAP_COMMAND_RELEASE_LOCKS) {
    emheap_release_abandoned_locks(0);
    return EMHEAP_OK;
  }
  int status = enter_from_app() ? emheap_run_command(command) : EMHEAP_STOPPED;
  return emheap_is_stopped ? EMHEAP_STOPPED : status;
}

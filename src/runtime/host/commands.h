// The calls from JavaScript to C. The bridge has one export to call, emheap_command. A command's
// argument and result pass through imports (see imports.h), so the bridge never calls malloc.
#ifndef EMHEAP_RUNTIME_HOST_COMMANDS_H
#define EMHEAP_RUNTIME_HOST_COMMANDS_H

typedef enum {
  EMHEAP_COMMAND_STATS,    // The result is an emheap_stats.
  EMHEAP_COMMAND_IDENTITY, // The result is two uint64_t: the emheap_stack_mode and the instance id.

  EMHEAP_COMMAND_EXTENSION_OF_FORMAT, // Takes a format's name.
  EMHEAP_COMMAND_FORMAT_OF_PATH,      // Takes a path. The result is the format's name.
  EMHEAP_COMMAND_NEEDS_MAIN_THREAD,   // Takes a format's name. The result is a uint64_t, 0 or 1.
  EMHEAP_COMMAND_EXPORT,              // Takes a format's name. The result is the file.
  EMHEAP_COMMAND_EXPORT_CHANGE,       // Takes what emheap_export_change does. The result is pprof.
  EMHEAP_COMMAND_UNDO_CHANGE,         // The upload of the last such export has failed.
  EMHEAP_COMMAND_SET_LABELS,          // Takes them as model/origin.h has them.
  EMHEAP_COMMAND_FAILURE_REPORT, // The result is JSON, or nothing if no allocation has just failed.
  EMHEAP_COMMAND_OVERFLOW_REPORT, // The result is JSON, about the C stack that has overflowed.

  EMHEAP_COMMAND_START,           // The result is a uint64_t: 1 if recording has begun only now.
  EMHEAP_COMMAND_MARK,            // Takes the label.
  EMHEAP_COMMAND_MARK_WITH_GRAPH, // Takes the label.
  EMHEAP_COMMAND_FLUSH_SPOOL,     // Sends JavaScript the snapshots that other threads have taken.
  EMHEAP_COMMAND_END_RECORDING,
  EMHEAP_COMMAND_STOP,            // Stops the profiler, with no message.
  EMHEAP_COMMAND_MERGE_SNAPSHOTS, // The result is one record for the two in
                                  // EMHEAP_JS_SNAPSHOT_PAIR.

  EMHEAP_COMMAND_SET_INTERVAL, // Takes milliseconds.
  EMHEAP_COMMAND_SET_LIMIT,    // Takes bytes.
  EMHEAP_COMMAND_SET_CALLERS,  // Takes an emheap_callers.
  EMHEAP_COMMAND_PERIODIC_CHECKS,

  EMHEAP_COMMAND_WORKER_TERMINATED, // Takes the worker's tag.
  EMHEAP_COMMAND_RELEASE_LOCKS,     // For a thread that has no call of the profiler in progress.
} emheap_command_id;

// In bytes, of all the labels' lines together.
enum { EMHEAP_LONGEST_LABELS = 1024 };

// A command's status once the profiler has stopped; see threads/stop.h.
enum { EMHEAP_STOPPED = -100 };

// Where a thread gets its call stacks: the values of the link option `stacks`.
typedef enum {
  EMHEAP_STACKS_ENGINE,
  EMHEAP_STACKS_STAMPED,
  EMHEAP_STACKS_VERIFY
} emheap_stack_mode;

// Returns a status of the public header. The signature has no pointer, so that it is the same for
// 32-bit and 64-bit memories.
int emheap_command(emheap_command_id command);

#endif

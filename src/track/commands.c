// What the JS bridge asks for.
#include "track/exports.h"
#include "track/js.h"
#include "track/out_of_memory.h"
#include "track/runtime.h"
#include "track/thread.h"

enum { RESULT_SIZE = 256, ARGUMENT_SIZE = 1024 };

// js/bridge/commands.js has the same list.
typedef enum {
  COMMAND_STATS,
  COMMAND_IDENTITY,       // The result is the stack mode and the token.
  COMMAND_FORMAT_NAMED,   // The result is the format's extension.
  COMMAND_FORMAT_OF_PATH, // The result is the format's name.
  COMMAND_EXPORT,
  COMMAND_FAILURE, // The result is JSON, or nothing if no allocation has just failed.
} command;

static int emheap_send_to_js(void *context, const void *bytes, size_t size) {
  (void)context;
  return emheap_js_output(bytes, size);
}

static int send_failure(void) {
  emheap_failure_facts facts;
  emheap_export_job job;
  if (!emheap_read_failure(&facts)) {
    return EMHEAP_OK;
  }
  if (!emheap_begin_export(&job, emheap_send_to_js, NULL)) {
    return EMHEAP_BUSY;
  }
  emheap_put_failure_report(&job.writer, &job.snapshot, &facts);
  return emheap_end_export(&job);
}

static int run_with_format(command which, emheap_writer *result) {
  char argument[ARGUMENT_SIZE];
  emheap_js_argument(argument, sizeof argument);
  const emheap_format *format = which == COMMAND_FORMAT_OF_PATH ? emheap_format_of_path(argument)
                                                                : emheap_format_named(argument);
  if (!format) {
    emheap_put_unknown_format(result, argument);
    return EMHEAP_UNKNOWN_FORMAT;
  }
  if (which == COMMAND_EXPORT) {
    return emheap_export_as(format, emheap_send_to_js, NULL);
  }
  emheap_put(result, which == COMMAND_FORMAT_NAMED ? format->extension : format->name);
  return EMHEAP_OK;
}

static int run(command which, const emheap_thread *thread, emheap_writer *result) {
  emheap_stats stats;
  const uint64_t identity[] = {thread->mode, emheap_state.token};
  switch (which) {
  case COMMAND_STATS:
    emheap_linked_read_stats(&stats, sizeof stats);
    emheap_put_bytes(result, &stats, sizeof stats);
    return EMHEAP_OK;
  case COMMAND_IDENTITY:
    emheap_put_bytes(result, identity, sizeof identity);
    return EMHEAP_OK;
  case COMMAND_FAILURE:
    return send_failure();
  default:
    return run_with_format(which, result);
  }
}

// The bridge's one way in. It takes and returns no pointer, so it is the same for every memory.
int emheap_command(command which) {
  const emheap_thread *thread = emheap_started_thread();
  char buffer[RESULT_SIZE];
  emheap_writer result = {.sink = emheap_send_to_js, .buffer = buffer, .capacity = sizeof buffer};
  int status = run(which, thread, &result);
  emheap_writer_flush(&result);
  return status;
}

// What the JS bridge asks for.
#include "export/records.h"
#include "track/exports.h"
#include "track/js.h"
#include "track/out_of_memory.h"
#include "track/record.h"
#include "track/scan.h"
#include "track/watch.h"

enum { RESULT_SIZE = 256, ARGUMENT_SIZE = 1024 };

// js/bridge/commands.js has the same list.
typedef enum {
  COMMAND_STATS,
  COMMAND_IDENTITY,       // The result is the stack mode and the token.
  COMMAND_FORMAT_NAMED,   // The result is the format's extension.
  COMMAND_FORMAT_OF_PATH, // The result is the format's name.
  COMMAND_EXPORT,
  COMMAND_FAILURE, // The result is JSON, or nothing if no allocation has just failed.
  COMMAND_MARK,
  COMMAND_SET_INTERVAL,
  COMMAND_SET_LIMIT,
  COMMAND_LOOK_AROUND,
  COMMAND_FETCH_SPOOL,
  COMMAND_END_RECORDING,
  COMMAND_MERGE, // The result is one snapshot for the held pair.
  COMMAND_MARK_WITH_GRAPH,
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
  if (format->need == EMHEAP_NEEDS_GRAPH && emheap_state.profile.sample_interval) {
    emheap_put(result, emheap_refusal_to_scan());
    return EMHEAP_WRITE_FAILED;
  }
  if (which == COMMAND_EXPORT) {
    return emheap_export_as(format, emheap_send_to_js, NULL);
  }
  emheap_put(result, which == COMMAND_FORMAT_NAMED ? format->extension : format->name);
  return EMHEAP_OK;
}

static int mark(bool with_graph, emheap_writer *result) {
  char label[ARGUMENT_SIZE];
  if (with_graph && emheap_refusal_to_scan()) {
    emheap_put(result, emheap_refusal_to_scan());
    return EMHEAP_WRITE_FAILED;
  }
  emheap_js_argument(label, sizeof label);
  emheap_take_snapshot(label, with_graph);
  return EMHEAP_OK;
}

static int run(command which, emheap_thread *thread, emheap_writer *result) {
  emheap_stats stats;
  emheap_source pair;
  const uint64_t identity[] = {thread->mode, emheap_state.token};
  switch (which) {
  case COMMAND_STATS:
    emheap_linked_read_stats(&stats, sizeof stats);
    emheap_put_bytes(result, &stats, sizeof stats);
    break;
  case COMMAND_IDENTITY:
    emheap_put_bytes(result, identity, sizeof identity);
    break;
  case COMMAND_FAILURE:
    return send_failure();
  case COMMAND_MARK:
  case COMMAND_MARK_WITH_GRAPH:
    return mark(which == COMMAND_MARK_WITH_GRAPH, result);
  case COMMAND_SET_INTERVAL:
    emheap_watch_interval(emheap_js_option(EMHEAP_OPTION_ARGUMENT));
    thread->countdown = 0;
    break;
  case COMMAND_SET_LIMIT:
    emheap_watch_limit(emheap_js_option(EMHEAP_OPTION_ARGUMENT));
    break;
  case COMMAND_LOOK_AROUND:
    emheap_look_around(thread, 0);
    break;
  case COMMAND_FETCH_SPOOL:
    emheap_fetch_spool();
    break;
  case COMMAND_END_RECORDING:
    emheap_end_recording();
    break;
  case COMMAND_MERGE:
    pair = emheap_open_held(EMHEAP_HELD_PAIR);
    emheap_merge_snapshots(result, &pair);
    break;
  default:
    return run_with_format(which, result);
  }
  return EMHEAP_OK;
}

__attribute__((noinline)) static int answer(command which) {
  char buffer[RESULT_SIZE];
  emheap_writer result = {.sink = emheap_send_to_js, .buffer = buffer, .capacity = sizeof buffer};
  int status = run(which, emheap_this_thread(), &result);
  emheap_writer_flush(&result);
  return status;
}

// The bridge's one way in. It takes and returns no pointer, so it is the same for every memory.
int emheap_command(command which) {
  emheap_note_stack_pointer();
  return answer(which);
}

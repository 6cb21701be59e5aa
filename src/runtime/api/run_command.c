#include "runtime/api/run_command.h"

#include "recording/merge.h"
#include "runtime/api/exports.h"
#include "runtime/api/origin.h"
#include "runtime/api/periodic_checks.h"
#include "runtime/api/snapshots.h"
#include "runtime/inspect/c_stack.h"
#include "runtime/inspect/heap_scan.h"
#include "runtime/inspect/out_of_memory.h"
#include "runtime/inspect/stats.h"
#include "runtime/startup/startup.h"
#include "runtime/unwind/auto_callers.h"

enum { RESULT_SIZE = 256, ARGUMENT_SIZE = 1024 };

static int emheap_send_to_js(void *context, const void *bytes, size_t size) {
  (void)context;
  return emheap_js_output(bytes, size);
}

static int send_failure_report(void) {
  emheap_failure_facts facts;
  emheap_export_job job;
  if (!emheap_read_failure(&facts)) {
    return EMHEAP_OK;
  }
  if (!emheap_begin_export(&job, emheap_send_to_js, NULL)) {
    return EMHEAP_BUSY;
  }
  emheap_forget_failure();
  emheap_put_failure_report(&job.writer, &job.snapshot, &facts);
  return emheap_end_export(&job);
}

// Runs a command whose argument names a format. After a failure, the result is the message.
static int run_with_format(emheap_command_id command, emheap_writer *result) {
  char argument[ARGUMENT_SIZE];
  emheap_js_argument(argument, sizeof argument);
  const emheap_format *format = command == EMHEAP_COMMAND_FORMAT_OF_PATH
                                    ? emheap_format_of_path(argument)
                                    : emheap_format_named(argument);
  if (!format) {
    emheap_put_unknown_format(result, argument);
    return EMHEAP_UNKNOWN_FORMAT;
  }
  if (!EMHEAP_MINIMAL && format->need == EMHEAP_NEEDS_GRAPH && emheap_why_no_thread_can_scan()) {
    emheap_put(result, emheap_why_no_thread_can_scan());
    return EMHEAP_WRITE_FAILED;
  }
  if (command == EMHEAP_COMMAND_EXPORT) {
    return emheap_export_as(format, emheap_send_to_js, NULL);
  }
  if (command == EMHEAP_COMMAND_NEEDS_MAIN_THREAD) {
    emheap_put_bytes(result, &(uint64_t){format->need != EMHEAP_NEEDS_NOTHING}, sizeof(uint64_t));
  } else {
    emheap_put(result, command == EMHEAP_COMMAND_FORMAT_OF_PATH ? format->name : format->extension);
  }
  return EMHEAP_OK;
}

static int mark(bool with_graph, emheap_writer *result) {
  char label[ARGUMENT_SIZE];
  if (emheap_state.is_waiting) {
    return EMHEAP_OK;
  }
  if (!EMHEAP_MINIMAL && with_graph && emheap_why_cannot_scan()) {
    emheap_put(result, emheap_why_cannot_scan());
    return EMHEAP_WRITE_FAILED;
  }
  emheap_js_argument(label, sizeof label);
  emheap_take_snapshot(label, with_graph);
  return EMHEAP_OK;
}

// The commands that the bridge of features=minimal never gives.
static void run_other(emheap_command_id command, emheap_thread *thread, emheap_writer *result) {
  emheap_source pair;
  switch (command) {
  case EMHEAP_COMMAND_OVERFLOW_REPORT:
    emheap_put_overflow_report(result, &emheap_state.profile, emheap_read_overflow());
    break;
  case EMHEAP_COMMAND_STOP:
    emheap_is_stopped = true;
    break;
  case EMHEAP_COMMAND_FLUSH_SPOOL:
    emheap_send_spooled_snapshots();
    break;
  case EMHEAP_COMMAND_END_RECORDING:
    emheap_end_recording();
    break;
  case EMHEAP_COMMAND_MERGE_SNAPSHOTS:
    pair = emheap_open_js_buffer(EMHEAP_JS_SNAPSHOT_PAIR);
    emheap_merge_snapshots(result, &pair);
    break;
  case EMHEAP_COMMAND_SET_INTERVAL:
    emheap_set_snapshot_interval(emheap_js_number_argument());
    thread->allocations_until_checks = 0;
    break;
  case EMHEAP_COMMAND_PERIODIC_CHECKS:
    emheap_run_periodic_checks(thread, 0);
    break;
  default: // hooks/entry_points.c runs the commands about workers.
    break;
  }
}

static int run(emheap_command_id command, emheap_thread *thread, emheap_writer *result) {
  emheap_stats stats;
  const uint64_t identity[] = {thread->mode, emheap_state.instance_id};
  switch (command) {
  case EMHEAP_COMMAND_STATS:
    emheap_read_all_stats(&stats, sizeof stats);
    emheap_put_bytes(result, &stats, sizeof stats);
    break;
  case EMHEAP_COMMAND_IDENTITY:
    emheap_put_bytes(result, identity, sizeof identity);
    break;
  case EMHEAP_COMMAND_EXTENSION_OF_FORMAT:
  case EMHEAP_COMMAND_FORMAT_OF_PATH:
  case EMHEAP_COMMAND_NEEDS_MAIN_THREAD:
  case EMHEAP_COMMAND_EXPORT:
    return run_with_format(command, result);
  case EMHEAP_COMMAND_EXPORT_CHANGE:
    return emheap_export_change(emheap_send_to_js, (uint32_t)emheap_js_number_argument());
  case EMHEAP_COMMAND_UNDO_CHANGE:
    if (emheap_lock()) {
      emheap_snapshot_undo_change(&emheap_state.profile);
      emheap_unlock();
    }
    break;
  case EMHEAP_COMMAND_SET_LABELS:
    if (emheap_lock()) {
      emheap_set_labels();
      emheap_unlock();
    }
    break;
  case EMHEAP_COMMAND_FAILURE_REPORT:
    return send_failure_report();
  case EMHEAP_COMMAND_START:
    emheap_put_bytes(result, &(uint64_t){emheap_start_late()}, sizeof(uint64_t));
    break;
  case EMHEAP_COMMAND_MARK:
  case EMHEAP_COMMAND_MARK_WITH_GRAPH:
    return mark(command == EMHEAP_COMMAND_MARK_WITH_GRAPH, result);
  case EMHEAP_COMMAND_SET_LIMIT:
    emheap_set_live_limit(emheap_js_number_argument());
    thread->allocations_until_checks = 0;
    break;
  case EMHEAP_COMMAND_SET_CALLERS:
    emheap_set_callers((emheap_callers)emheap_js_number_argument());
    break;
  default:
    if (!EMHEAP_MINIMAL) {
      run_other(command, thread, result);
    }
  }
  return EMHEAP_OK;
}

int emheap_run_command(emheap_command_id command) {
  char buffer[RESULT_SIZE];
  emheap_writer result = {.sink = emheap_send_to_js, .buffer = buffer, .capacity = sizeof buffer};
  int status = run(command, emheap_this_thread(), &result);
  emheap_writer_flush(&result);
  return status;
}

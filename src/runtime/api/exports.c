#include "runtime/api/exports.h"

#include "runtime/api/origin.h"
#include "runtime/api/snapshots.h"
#include "runtime/inspect/heap_scan.h"
#include "runtime/startup/startup.h"
#include "runtime/state/state.h"
#include "runtime/unwind/thread_names.h"

enum { BUFFER_SIZE = 16 * 1024, MESSAGE_SIZE = 512 };

// Written under the global lock.
static uint32_t exporting_worker; // a worker id, or 0
static uint32_t latest_export;

static int emheap_pass_to_sink(void *context, const void *bytes, size_t size) {
  const emheap_export_job *job = context;
  emheap_thread *thread = emheap_this_thread();
  uint32_t outer_sinks = thread->sinks_running++;
  bool failed = job->sink(job->context, bytes, size) != 0;
  thread->sinks_running = outer_sinks;
  return failed || job->number != latest_export;
}

static bool emheap_begin(emheap_export_job *job, emheap_sink sink, void *context, bool is_change) {
  static char buffer[BUFFER_SIZE];
  if (!emheap_lock_all()) {
    return false;
  }
  bool allowed = !exporting_worker || exporting_worker == emheap_worker_id();
  if (allowed) {
    exporting_worker = emheap_worker_id();
    emheap_apply_thread_names();
    *job = (emheap_export_job){.writer = {.sink = emheap_pass_to_sink,
                                          .context = job,
                                          .buffer = buffer,
                                          .capacity = sizeof buffer},
                               .snapshot = is_change
                                               ? emheap_snapshot_take_change(&emheap_state.profile)
                                               : emheap_snapshot_take(&emheap_state.profile),
                               .sink = sink,
                               .context = context,
                               .number = ++latest_export};
    job->snapshot.origin = emheap_copy_origin();
    job->snapshot.origin.is_change = is_change;
  }
  emheap_unlock_all();
  return allowed;
}

bool emheap_begin_export(emheap_export_job *job, emheap_sink sink, void *context) {
  return emheap_begin(job, sink, context, false);
}

int emheap_end_export(emheap_export_job *job) {
  bool whole = emheap_writer_flush(&job->writer);
  if (!emheap_lock()) {
    return EMHEAP_WRITE_FAILED;
  }
  bool superseded = job->number != latest_export;
  if (!superseded) {
    exporting_worker = 0;
  }
  emheap_unlock();
  if (superseded) {
    return EMHEAP_BUSY;
  }
  return whole ? EMHEAP_OK : EMHEAP_WRITE_FAILED;
}

static void emheap_read_js_buffer(const void *js_buffer, uint64_t at, void *to, size_t size) {
  emheap_js_read_buffer(*(const emheap_js_buffer *)js_buffer, (double)at, to, size);
}

emheap_source emheap_open_js_buffer(emheap_js_buffer js_buffer) {
  static const emheap_js_buffer ALL[] = {EMHEAP_JS_RECORDING, EMHEAP_JS_SNAPSHOT_PAIR,
                                         EMHEAP_JS_GRAPH};
  return (emheap_source){emheap_read_js_buffer, &ALL[js_buffer],
                         (uint64_t)emheap_js_open_buffer(js_buffer)};
}

static int emheap_send_graph_to_js(void *context, const void *bytes, size_t size) {
  (void)context;
  emheap_js_append_to_graph(bytes, size);
  return 0;
}

static void scan_into_js_buffer(void) {
  static char buffer[BUFFER_SIZE / 4];
  emheap_writer writer = {
      .sink = emheap_send_graph_to_js, .buffer = buffer, .capacity = sizeof buffer};
  if (emheap_lock_all()) {
    emheap_scan_heap(&writer);
    emheap_writer_flush(&writer);
    emheap_unlock_all();
  }
}

// Puts what the format needs into a JS buffer. Returns a message if that cannot be done, or NULL.
static const char *prepare(emheap_need need) {
  if (need == EMHEAP_NEEDS_NOTHING) {
    return NULL;
  }
  if (!emheap_on_main_thread()) {
    return "Only the main thread can stream that format. Use emheap_write here.";
  }
  if (need == EMHEAP_NEEDS_HISTORY) {
    emheap_take_snapshot("export", false);
  } else if (emheap_why_cannot_scan()) {
    return emheap_why_cannot_scan();
  } else {
    scan_into_js_buffer();
  }
  return NULL;
}

int emheap_export_as(const emheap_format *format, emheap_sink sink, void *context) {
  emheap_need need = EMHEAP_MINIMAL ? EMHEAP_NEEDS_NOTHING : format->need;
  const char *refusal = prepare(need);
  if (refusal) {
    emheap_js_warn(refusal);
    return EMHEAP_WRITE_FAILED;
  }
  emheap_js_buffer js_buffer = need == EMHEAP_NEEDS_GRAPH ? EMHEAP_JS_GRAPH : EMHEAP_JS_RECORDING;
  emheap_source source = need ? emheap_open_js_buffer(js_buffer) : (emheap_source){0};
  emheap_export_job job;
  int status = need && source.size == 0 ? EMHEAP_WRITE_FAILED : EMHEAP_BUSY;
  if (status == EMHEAP_BUSY && emheap_begin_export(&job, sink, context)) {
    job.snapshot.history = job.snapshot.graph = &source;
    format->export(&job.writer, &job.snapshot);
    status = emheap_end_export(&job);
  }
  if (need) {
    emheap_js_close_buffer(js_buffer);
  }
  return status;
}

int emheap_export_change(emheap_sink sink, uint32_t most_stacks) {
  emheap_export_job job;
  if (!emheap_begin(&job, sink, NULL, true)) {
    return EMHEAP_BUSY;
  }
  if (most_stacks > 0) {
    emheap_snapshot_keep_largest(&job.snapshot, most_stacks);
  }
  emheap_export_pprof(&job.writer, &job.snapshot);
  return emheap_end_export(&job);
}

void emheap_put_unknown_format(emheap_writer *writer, const char *text) {
  emheap_put(writer, "\"");
  emheap_put(writer, text);
  if (EMHEAP_MINIMAL) {
    emheap_put(writer, "\" is not pprof (.pb), this build's only format. Link with features=all.");
    return;
  }
  emheap_put(writer, "\" names no known format. The formats are ");
  emheap_put_format_list(writer);
  emheap_put(writer, ".");
}

int emheap_export_named(const char *name, emheap_sink sink, void *context) {
  const emheap_format *format = name ? emheap_format_named(name) : emheap_format_at(0);
  if (format) {
    return sink ? emheap_export_as(format, sink, context) : EMHEAP_WRITE_FAILED;
  }
  char message[MESSAGE_SIZE] = {0};
  emheap_put_unknown_format(&(emheap_writer){.buffer = message, .capacity = sizeof message - 1},
                            name);
  emheap_js_warn(message);
  return EMHEAP_UNKNOWN_FORMAT;
}

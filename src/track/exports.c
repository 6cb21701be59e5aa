#include "track/exports.h"

#include "track/js.h"
#include "track/lock.h"
#include "track/runtime.h"
#include "track/thread.h"

enum { BUFFER_SIZE = 16 * 1024, MESSAGE_SIZE = 512 };

static uint32_t exporting_worker;
static uint32_t latest_turn;

static int emheap_pass_to_sink(void *context, const void *bytes, size_t size) {
  const emheap_export_job *job = context;
  return job->sink(job->context, bytes, size) != 0 || job->turn != latest_turn;
}

bool emheap_begin_export(emheap_export_job *job, emheap_sink sink, void *context) {
  static char buffer[BUFFER_SIZE];
  emheap_freeze();
  bool allowed = !exporting_worker || exporting_worker == emheap_worker_number();
  if (allowed) {
    exporting_worker = emheap_worker_number();
    *job = (emheap_export_job){.writer = {.sink = emheap_pass_to_sink,
                                          .context = job,
                                          .buffer = buffer,
                                          .capacity = sizeof buffer},
                               .snapshot = emheap_snapshot_take(&emheap_state.profile),
                               .sink = sink,
                               .context = context,
                               .turn = ++latest_turn};
  }
  emheap_thaw();
  return allowed;
}

int emheap_end_export(emheap_export_job *job) {
  bool whole = emheap_writer_flush(&job->writer);
  emheap_lock();
  bool overtaken = job->turn != latest_turn;
  if (!overtaken) {
    exporting_worker = 0;
  }
  emheap_unlock();
  if (overtaken) {
    return EMHEAP_BUSY;
  }
  return whole ? EMHEAP_OK : EMHEAP_WRITE_FAILED;
}

int emheap_export_as(const emheap_format *format, emheap_sink sink, void *context) {
  emheap_export_job job;
  if (!emheap_begin_export(&job, sink, context)) {
    return EMHEAP_BUSY;
  }
  format->export(&job.writer, &job.snapshot);
  return emheap_end_export(&job);
}

void emheap_put_unknown_format(emheap_writer *writer, const char *text) {
  emheap_put(writer, "\"");
  emheap_put(writer, text);
  emheap_put(writer, "\" names no known format. The formats are ");
  emheap_put_format_list(writer);
  emheap_put(writer, ".");
}

int emheap_linked_export(const char *name, emheap_sink sink, void *context) {
  emheap_started_thread();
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

int emheap_linked_write(const char *path) { return emheap_js_write(path ? path : ""); }

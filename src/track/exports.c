#include "track/exports.h"

#include "track/js.h"
#include "track/lock.h"
#include "track/record.h"
#include "track/runtime.h"
#include "track/scan.h"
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

static void emheap_read_held(const void *held, uint64_t at, void *to, size_t size) {
  emheap_js_read(*(const emheap_held *)held, (double)at, to, size);
}

emheap_source emheap_open_held(emheap_held held) {
  static const emheap_held ALL[] = {EMHEAP_HELD_RECORDING, EMHEAP_HELD_PAIR, EMHEAP_HELD_GRAPH};
  return (emheap_source){emheap_read_held, &ALL[held], (uint64_t)emheap_js_open(held)};
}

static int emheap_hold_graph(void *context, const void *bytes, size_t size) {
  (void)context;
  emheap_js_hold_graph(bytes, size);
  return 0;
}

static void hold_graph(void) {
  static char buffer[BUFFER_SIZE / 4];
  emheap_writer writer = {.sink = emheap_hold_graph, .buffer = buffer, .capacity = sizeof buffer};
  emheap_freeze();
  emheap_scan_heap(&writer);
  emheap_writer_flush(&writer);
  emheap_thaw();
}

// Returns why it cannot, or NULL.
static const char *prepare(emheap_need need) {
  if (need == EMHEAP_NEEDS_NOTHING) {
    return NULL;
  }
  if (emheap_this_thread() != &emheap_main_thread) {
    return "Only the main thread can stream that format. Use emheap_write here.";
  }
  if (need == EMHEAP_NEEDS_HISTORY) {
    emheap_take_snapshot("export", false);
  } else if (emheap_refusal_to_scan()) {
    return emheap_refusal_to_scan();
  } else {
    hold_graph();
  }
  return NULL;
}

int emheap_export_as(const emheap_format *format, emheap_sink sink, void *context) {
  const char *refusal = prepare(format->need);
  if (refusal) {
    emheap_js_warn(refusal);
    return EMHEAP_WRITE_FAILED;
  }
  emheap_held held = format->need == EMHEAP_NEEDS_GRAPH ? EMHEAP_HELD_GRAPH : EMHEAP_HELD_RECORDING;
  emheap_source source = format->need ? emheap_open_held(held) : (emheap_source){0};
  emheap_export_job job;
  int status = format->need && source.size == 0 ? EMHEAP_WRITE_FAILED : EMHEAP_BUSY;
  if (status == EMHEAP_BUSY && emheap_begin_export(&job, sink, context)) {
    job.snapshot.history = job.snapshot.graph = &source;
    format->export(&job.writer, &job.snapshot);
    status = emheap_end_export(&job);
  }
  if (format->need) {
    emheap_js_close(held);
  }
  return status;
}

void emheap_put_unknown_format(emheap_writer *writer, const char *text) {
  emheap_put(writer, "\"");
  emheap_put(writer, text);
  emheap_put(writer, "\" names no known format. The formats are ");
  emheap_put_format_list(writer);
  emheap_put(writer, ".");
}

__attribute__((noinline)) static int export_named(const char *name, emheap_sink sink,
                                                  void *context) {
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

int emheap_linked_export(const char *name, emheap_sink sink, void *context) {
  emheap_note_stack_pointer();
  return export_named(name, sink, context);
}

int emheap_linked_write(const char *path) { return emheap_js_write(path ? path : ""); }

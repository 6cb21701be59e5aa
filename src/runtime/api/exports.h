// Exports from a running app. There is one snapshot buffer and one output buffer, so that an export
// needs no memory, and so only one export can run at a time.
#ifndef EMHEAP_RUNTIME_API_EXPORTS_H
#define EMHEAP_RUNTIME_API_EXPORTS_H

#include "export/formats.h"
#include "runtime/host/imports.h"

typedef struct {
  emheap_writer writer;
  emheap_snapshot snapshot;
  // The rest is private.
  emheap_sink sink;
  void *context;
  uint32_t number; // Exports are numbered as they begin.
} emheap_export_job;

// Takes the snapshot, and makes the job's writer lead to `sink`. False while another thread is
// exporting, and once the profiler has stopped. On one thread the newest export wins, because a
// sink may exit or throw and never return; if it does return, its own export stops with
// EMHEAP_BUSY.
bool emheap_begin_export(emheap_export_job *job, emheap_sink sink, void *context);

// Returns a status of the public header.
int emheap_end_export(emheap_export_job *job);

// A whole export, from begin to end. Returns a status of the public header.
int emheap_export_as(const emheap_format *format, emheap_sink sink, void *context);

// The same, for a format's name as emheap_export takes it.
int emheap_export_named(const char *name, emheap_sink sink, void *context);

// A whole export for an upload: pprof, of emheap_snapshot_take_change.
// Unless `most_stacks` is 0, it is the count for emheap_snapshot_keep_largest.
int emheap_export_change(emheap_sink sink, uint32_t most_stacks);

// Opens bytes that JavaScript holds, as a source that the recording's readers take.
emheap_source emheap_open_js_buffer(emheap_js_buffer buffer);

// Writes the error message for `text`, a name or a path that matches no format.
void emheap_put_unknown_format(emheap_writer *writer, const char *text);

#endif

// Gives an exporter its snapshot and its buffer, of which there is one each.
#ifndef EMHEAP_EXPORTS_H
#define EMHEAP_EXPORTS_H

#include "export/formats.h"
#include "track/js.h"

typedef struct {
  emheap_writer writer;
  emheap_snapshot snapshot;
  // The rest is private.
  emheap_sink sink;
  void *context;
  uint32_t turn;
} emheap_export_job;

// False while another thread is exporting. On one thread the newest export wins, because a sink may
// exit or throw and never come back; if it does come back, its export stops with EMHEAP_BUSY.
bool emheap_begin_export(emheap_export_job *job, emheap_sink sink, void *context);

// Returns a status from the public header.
int emheap_end_export(emheap_export_job *job);

emheap_source emheap_open_held(emheap_held held);

int emheap_export_as(const emheap_format *format, emheap_sink sink, void *context);
void emheap_put_unknown_format(emheap_writer *writer, const char *text);

#endif

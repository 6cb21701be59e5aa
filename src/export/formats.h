// The export formats. Adding one takes a file with its exporter and a stack in formats.c.
#ifndef EMHEAP_EXPORT_FORMATS_H
#define EMHEAP_EXPORT_FORMATS_H

#include "base/writer.h"
#include "model/snapshot.h"

// An exporter streams, allocates nothing, and may merge and reorder the snapshot.
typedef void emheap_exporter(emheap_writer *writer, emheap_snapshot *snapshot);

emheap_exporter emheap_export_speedscope;
emheap_exporter emheap_export_perfview;
emheap_exporter emheap_export_pprof;
emheap_exporter emheap_export_collapsed;
emheap_exporter emheap_export_perfetto;
emheap_exporter emheap_export_heapsnapshot;
emheap_exporter emheap_export_recording;

// What the snapshot must come with.
typedef enum { EMHEAP_NEEDS_NOTHING, EMHEAP_NEEDS_HISTORY, EMHEAP_NEEDS_GRAPH } emheap_need;

typedef struct {
  const char *name;
  const char *extension;
  emheap_exporter *export;
  emheap_need need;
  const char *other_extension;
} emheap_format;

// The first is the default. NULL past the last.
const emheap_format *emheap_format_at(size_t index);

// NULL when there is no such format. Letter case does not matter.
const emheap_format *emheap_format_named(const char *name);
const emheap_format *emheap_format_of_path(const char *path);

// "speedscope (.speedscope.json), …", for error messages.
void emheap_put_format_list(emheap_writer *writer);

#endif

// The export formats: how to write an exporter, and how to find one by name or by file extension.
//
// To add a format, add a row to format_table.h, and a file to this folder that includes this header
// and defines emheap_export_<name>. Start from a copy of collapsed.c, which is the smallest. These
// are the parts that exporters are made of:
//
//     model/snapshot.h     the stacks and their metrics: merge them, rank them, and add them up
//     export/labels.h      a whole stack, or one frame, as text
//     export/text.h        users' names and paths, escaped as the format needs
//     model/stack_walk.h   the frames of a stack one at a time, from the leaf or from the root
//     base/writer.h        emheap_put and emheap_put_number write the file
//
// Exporters also run inside apps, perhaps when the heap is full. So an exporter calls neither
// malloc nor printf, and keeps little on the C stack.
#ifndef EMHEAP_EXPORT_FORMATS_H
#define EMHEAP_EXPORT_FORMATS_H

#include "base/writer.h"
#include "export/labels.h"
#include "export/text.h"
#include "model/snapshot.h"
#include "model/stack_walk.h"

// Writes the whole file, and may merge and reorder the snapshot's stacks. Writes need no checks:
// after one has failed, `writer->failed` is set and the rest are dropped.
typedef void emheap_exporter(emheap_writer *writer, emheap_snapshot *snapshot);

#define FORMAT(name, ...) emheap_exporter emheap_export_##name;
#include "export/format_table.h"
#undef FORMAT

// What the caller of an exporter must add to the snapshot.
typedef enum {
  EMHEAP_NEEDS_NOTHING,
  EMHEAP_NEEDS_HISTORY, // its `history`
  EMHEAP_NEEDS_GRAPH,   // its `graph`
} emheap_need;

// A row of format_table.h.
typedef struct {
  const char *name;
  const char *extension;
  const char *other_extension;
  emheap_need need;
  emheap_exporter *export;
} emheap_format;

// The formats in the table's order, and NULL past the last. Format 0 is the default.
const emheap_format *emheap_format_at(size_t index);

// The format with this name, in any letter case, or NULL.
const emheap_format *emheap_format_named(const char *name);

// The format whose extension the path ends in, in any letter case, or NULL.
const emheap_format *emheap_format_of_path(const char *path);

// Writes "speedscope (.speedscope.json), …", for error messages.
void emheap_put_format_list(emheap_writer *writer);

#endif

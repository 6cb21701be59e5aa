// Frames and stacks as text, for formats that have nothing but a name for each frame.
//
//     load                      a wasm function
//     onClick (page.js:12)      a script function
//     heap glyphs               the leaf of a custom heap's stacks
//     (estimates: malloc was…)  the caveat
//
// The caveat says why a snapshot is not exact. Viewers have no place for notes, so every exporter
// makes it the root frame of every stack, where it cannot be missed and changes no sum.
#ifndef EMHEAP_EXPORT_LABELS_H
#define EMHEAP_EXPORT_LABELS_H

#include "export/text.h"
#include "model/snapshot.h"

// import/labels.c recognises labels by these literals. Users' files have them, so they must stay.
#define EMHEAP_HEAP_LABEL_START "heap "
#define EMHEAP_SAMPLED_CAVEAT_START "(estimates: "
#define EMHEAP_UNTRACKED_CAVEAT_START "(incomplete profile: "
#define EMHEAP_INTERRUPTED_CAVEAT_START "(may be off by a block: "

// The keys that emheap_put_caveat_json writes, and that importers read.
#define EMHEAP_THREAD_KEY "emheapThread" // marks a thread, whose name may be any text
#define EMHEAP_CAVEAT_KEY "emheap"
#define EMHEAP_UNTRACKED_BLOCKS_KEY "untrackedBlocks"
#define EMHEAP_UNTRACKED_BYTES_KEY "untrackedBytes"
#define EMHEAP_SAMPLE_BYTES_KEY "sampleBytes"

// In a PerfView file, the name of its one metric. A file without this key holds live bytes.
#define EMHEAP_METRIC_KEY "emheapMetric"

// Between a custom heap's name and a metric's, in the name of a speedscope profile.
#define EMHEAP_HEAP_METRIC_SEPARATOR ": "

// Writes the labels of a stack from its root to its leaf, the caveat included, with `separator`
// between them. `escape` applies to users' names, and may be NULL.
void emheap_put_stack_labels(emheap_writer *writer, const emheap_snapshot *snapshot,
                             const emheap_snapshot_stack *stack, const char *separator,
                             emheap_escape escape);

// Writes the label of one function.
void emheap_put_label(emheap_writer *writer, const emheap_frames *frames, uint32_t function,
                      emheap_text_style style);

// Writes " (file:line)" if the frame has a line that its function's label does not give.
void emheap_put_line(emheap_writer *writer, const emheap_frames *frames, uint32_t frame,
                     emheap_text_style style);

// Writes a custom heap's name alone.
void emheap_put_heap_name(emheap_writer *writer, const emheap_profile *profile, uint32_t heap,
                          emheap_text_style style);

// Whether the snapshot is not exact, so that its stacks need the caveat.
bool emheap_has_caveat(const emheap_snapshot *snapshot);

// Writes the caveat's label, which needs no escaping in any format.
void emheap_put_caveat(emheap_writer *writer, const emheap_snapshot *snapshot);

// Writes the caveat's figures for programs, as one member of a JSON object.
void emheap_put_caveat_json(emheap_writer *writer, const emheap_snapshot *snapshot);

#endif

// What the analyzer and JavaScript agree on: the questions, the names of enum values, and the
// columns of the tables in the answers. scripts/build/definitions.js derives JavaScript's side from
// this header. The protocol is private to one release, but users see most of the names.
//
// A request is a JSON object:
//
//     ask      one of the questions below
//     view     the stacks to look at: {file, isFromUno, snapshot, heap, focus, ignore, suppress,
//              thread, library}
//     base     optional: an earlier view, to subtract from `view`
//     metric   optional: an emheap_metric
//
// In a view, `file` counts the open files from 0, and `snapshot` defaults to the last. `focus`,
// `ignore`, `suppress`, `thread` and `library` list frame ids, because JavaScript has already
// matched the user's patterns. The comment on each question's handler names any other members, and
// describes the answer.
#ifndef EMHEAP_QUERY_PROTOCOL_H
#define EMHEAP_QUERY_PROTOCOL_H

#include "analyze/diagnosis.h"
#include "analyze/emscripten_buffers.h"
#include "analyze/heap_graph.h"
#include "analyze/totals_by.h"
#include "model/memory_breakdown.h"

// To add a question, list it here and define its handler, emheap_answer_<question>.
// clang-format off
#define EMHEAP_EACH_QUESTION(X)                                                                    \
  /* rankings.c */                                                                                 \
  X(diff) X(survivors) X(effect) X(garbage)                                                        \
  /* verdict.c */                                                                                  \
  X(verdict) X(diagnosis)                                                                          \
  /* memory.c */                                                                                   \
  X(memory) X(gauges)                                                                              \
  /* graph.c */                                                                                    \
  X(retainers) X(path) X(blocks) X(links)                                                          \
  /* tables.c */                                                                                   \
  X(tree) X(changes) X(sizes) X(mean_sizes) X(cohorts)                                             \
  /* charts.c */                                                                                   \
  X(flame) X(totals) X(sites)                                                                      \
  /* export.c */                                                                                   \
  X(export) X(export_selection) X(bytes)
// clang-format on

#define EMHEAP_QUESTION_NAME(question) #question,
static const char *const EMHEAP_QUESTION_NAMES[] = {EMHEAP_EACH_QUESTION(EMHEAP_QUESTION_NAME)};

// ---- Names of enum values

// What users are told that a frame is. It follows from the frame's emheap_role and name.
typedef enum {
  EMHEAP_KIND_WASM,
  EMHEAP_KIND_LIBRARY, // wasm of the C++ standard library or of embind
  EMHEAP_KIND_ALLOCATOR,
  EMHEAP_KIND_SCRIPT,
  EMHEAP_KIND_MARKER, // a placeholder for missing frames
  EMHEAP_KIND_THREAD,
  EMHEAP_KIND_HEAP,
  EMHEAP_DISPLAY_KINDS
} emheap_display_kind;

static const char *const EMHEAP_DISPLAY_KIND_NAMES[EMHEAP_DISPLAY_KINDS] = {
    [EMHEAP_KIND_WASM] = "wasm",           [EMHEAP_KIND_LIBRARY] = "library",
    [EMHEAP_KIND_ALLOCATOR] = "allocator", [EMHEAP_KIND_SCRIPT] = "script",
    [EMHEAP_KIND_MARKER] = "marker",       [EMHEAP_KIND_THREAD] = "thread",
    [EMHEAP_KIND_HEAP] = "heap",
};

// What the width of a box in a flame graph stands for.
typedef enum {
  EMHEAP_MEASURE_GREW, // each stack's net change, where that is positive; without a base, its value
  EMHEAP_MEASURE_SHRANK,
  EMHEAP_MEASURE_ALLOCATED,
  EMHEAP_MEASURE_FREED,
  EMHEAP_MEASURES
} emheap_measure;

static const char *const EMHEAP_MEASURE_NAMES[EMHEAP_MEASURES] = {
    [EMHEAP_MEASURE_GREW] = "grew",
    [EMHEAP_MEASURE_SHRANK] = "shrank",
    [EMHEAP_MEASURE_ALLOCATED] = "allocated",
    [EMHEAP_MEASURE_FREED] = "freed",
};

static const char *const EMHEAP_REACH_NAMES[EMHEAP_REACHES] = {
    [EMHEAP_REACHABLE] = "reachable",
    [EMHEAP_SCRIPT_HELD] = "possiblyHeldByJavaScript",
    [EMHEAP_UNREACHABLE] = "unreachable",
};

static const char *const EMHEAP_ACCOUNT_NAMES[EMHEAP_ACCOUNTS] = {
    [EMHEAP_IN_STATIC_DATA] = "staticData", [EMHEAP_IN_STACK] = "stack",
    [EMHEAP_IN_BLOCKS] = "liveBlocks",      [EMHEAP_IN_OVERHEAD] = "allocatorOverhead",
    [EMHEAP_IN_HOLES] = "freeInHeap",       [EMHEAP_IN_OTHER_SBRK] = "otherSbrk",
    [EMHEAP_IN_NEVER_USED] = "neverUsed",   [EMHEAP_IN_TABLES] = "profilerTables",
    [EMHEAP_UNEXPLAINED] = "unexplained",
};

static const char *const EMHEAP_MAP_USE_NAMES[EMHEAP_MAP_USES] = {
    [EMHEAP_MAP_USED] = "used",
    [EMHEAP_MAP_FREE] = "free",
    [EMHEAP_MAP_SBRK] = "sbrk",
    [EMHEAP_MAP_TABLES] = "tables",
};

// ---- Limits

// A flame graph leaves out each box that is narrower than its root's width divided by this.
enum { EMHEAP_FLAME_RESOLUTION = 1000 };

// ---- Tables
//
// A table is a JSON array of rows, and a row is an array of numbers: the fields of one of these
// structs, in order. Every field is a double. A `node` is a node of the call tree.

// "tree"
struct emheap_node_row {
  double node;
  double parent; // 0 for an outermost frame
  double frame;
};

// "changes": how one metric of one stack differs from the snapshot before.
struct emheap_change_row {
  double snapshot;
  double node;
  double metric;
  double change;
};

// "sizes" and "mean_sizes": the totals of one size class, from the start up to a snapshot.
struct emheap_size_row {
  double snapshot;
  double size_class;
  double allocated_bytes;
  double allocated_blocks;
  double freed_bytes;
  double freed_blocks;
};

// "cohorts": the live blocks that one stack allocated between two marks.
struct emheap_cohort_row {
  double node;
  double interval; // how many marks came before their birth
  double bytes;
  double blocks;
};

// "memory": the free gaps of one size class.
struct emheap_hole_row {
  double size_class;
  double count;
  double bytes;
};

// "gauges": how one gauge differs from the snapshot before.
struct emheap_gauge_change_row {
  double snapshot;
  double gauge; // an index into the summary's list
  double change;
};

// "verdict": how one gauge grew over the cycles.
struct emheap_gauge_trend_row {
  double gauge;
  double per_cycle;
  double grew_in; // how many cycles ended higher than they began
};

// "retainers": the selected blocks of one emheap_reach.
struct emheap_reach_row {
  double blocks;
  double bytes;
};

// "retainers": one emheap_retainer.
struct emheap_retainer_row {
  double parent; // the index of an earlier row
  double name;   // an index into the answer's names
  double blocks;
  double bytes;
  double retained_bytes;
  double example; // a vertex to ask the "path" of; -1 if no block of the group is selected
  double reach;
};

// "blocks": a block or a root of the heap graph. Ids count from 1.
struct emheap_vertex_row {
  double id;
  double name; // an index into the answer's names
  double address;
  double size;
  double retained_bytes;
  double node; // 0 for a root
  double reach;
  double parent;    // the id of the step before on a shortest path; 0 for a root
  double dominator; // an id; 0 if no one vertex keeps this one alive
};

// "links": a pointer, between two ids of "blocks".
struct emheap_link_row {
  double from;
  double to;
  double offset; // of the pointer in `from`
};

// "flame": one box. The last three fields include the boxes of its callees.
struct emheap_flame_row {
  double parent; // the index of an earlier row; -1 for the root
  double key;
  double width;
  double self; // the part of the width from stacks that end here
  double net;
  double allocated;
  double freed;
};

// "totals": all the stacks that have a frame with one key.
struct emheap_key_row {
  double key;
  double self; // the net change of the stacks that end in the key
  double net;
  double grew; // `net` is this less the next
  double shrank;
  double allocated;
  double freed;
};

#endif

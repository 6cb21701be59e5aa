// Gauges count what an app can leak outside malloc. A gauge's id is "kind:name".
#ifndef EMHEAP_ANALYZE_GAUGES_H
#define EMHEAP_ANALYZE_GAUGES_H

#include "analyze/trend.h"

// X(kind, unit, is_judged). A kind is not judged where another has its sum, because a file that
// replaces one of another name is no leak. It only names what makes that sum grow.
//
// Recordings hold these words, so none may change. JavaScript's type check holds the code that
// measures gauges, and the code that words them, to this list.
// clang-format off
#define EMHEAP_EACH_GAUGE_KIND(X)                                                                  \
  X(stack, bytes, true)       /* the C stack in use */                                             \
  X(folder, bytes, true)      /* the MEMFS files of one folder */                                  \
  X(file, bytes, false)       /* one MEMFS file */                                                 \
  X(files, count, true)       /* MEMFS files */                                                    \
  X(webgl, count, true)       /* WebGL objects of one type */                                      \
  X(val, count, true)         /* emscripten::val handles */                                        \
  X(embind, count, true)      /* undeleted embind objects of one class */                          \
  X(smart, count, true)       /* embind's smart pointers to one class */                           \
  X(table, count, true)       /* slots of the function table that addFunction has taken */         \
  X(descriptors, count, true) /* open file descriptors, other than the standard three */           \
  X(open, count, false)       /* those of one path */                                              \
  X(unlinked, bytes, true)    /* MEMFS files that are unlinked but open */                         \
  X(openal, count, true)      /* OpenAL objects of one type */                                     \
  X(note, count, false)       /* no figure, but one of the notes of notes.h */                     \
  X(overflow, bytes, false)   /* a C stack that has overflowed, named by its call stack */
// clang-format on

#define EMHEAP_GAUGE_KIND_NAME(kind, ...) #kind,
#define EMHEAP_GAUGE_UNIT_NAME(kind, unit, is_judged) #unit,
static const char *const EMHEAP_GAUGE_KIND_NAMES[] = {
    EMHEAP_EACH_GAUGE_KIND(EMHEAP_GAUGE_KIND_NAME)};
static const char *const EMHEAP_GAUGE_UNIT_NAMES[] = {
    EMHEAP_EACH_GAUGE_KIND(EMHEAP_GAUGE_UNIT_NAME)};

enum { EMHEAP_GAUGE_KINDS = sizeof EMHEAP_GAUGE_KIND_NAMES / sizeof *EMHEAP_GAUGE_KIND_NAMES };

bool emheap_gauge_kind_has_bytes(uint32_t kind);

typedef struct {
  uint32_t gauge; // an index into the recording's `gauges`
  uint32_t kind;  // that is judged: an index into the lists above
  double per_cycle;
  uint32_t rises;
  double suppressed; // how much more `per_cycle` would be, but for suppressed stacks
} emheap_growing_gauge;

// The gauges that grow, as a list of emheap_growing_gauge that the caller frees.
emheap_buffer emheap_find_growing_gauges(const emheap_recording *recording,
                                         const emheap_cycles *cycles);

#endif

// The one judge of a recording. `check`, `memory`, the report and the test helpers all get their
// answer from here, and JavaScript only puts it into words.
#ifndef EMHEAP_ANALYZE_VERDICT_H
#define EMHEAP_ANALYZE_VERDICT_H

#include "analyze/bad_frees.h"
#include "analyze/cycles.h"
#include "analyze/filter.h"
#include "analyze/gauges.h"
#include "analyze/heap_graph.h"
#include "analyze/notes.h"
#include "analyze/ranking.h"

typedef enum {
  EMHEAP_CHECK_COMPLETE, // that no block is untracked
  EMHEAP_CHECK_GROWTH,
  EMHEAP_CHECK_LIVE,
  EMHEAP_CHECK_PEAK,
  EMHEAP_CHECK_HEAP,
  EMHEAP_CHECK_UNREACHABLE,
  EMHEAP_CHECK_BAD_FREES, // It comes with the one before.
  EMHEAP_CHECK_BASELINE_LIVE,
  EMHEAP_CHECK_BASELINE_PEAK,
  EMHEAP_CHECK_HEAP_GROWTH,
  EMHEAP_CHECK_GAUGES, // of one kind. Users see it as "growth-" and the kind.
  EMHEAP_CHECK_OUT_OF_MEMORY,
  EMHEAP_CHECK_INSTANCES, // that they do not pile up
  EMHEAP_CHECK_ENDING,
  EMHEAP_CHECK_KINDS
} emheap_check_kind;

// `check --json` prints these, so none may change.
static const char *const EMHEAP_CHECK_NAMES[EMHEAP_CHECK_KINDS] = {
    [EMHEAP_CHECK_COMPLETE] = "complete",
    [EMHEAP_CHECK_GROWTH] = "growth",
    [EMHEAP_CHECK_LIVE] = "live",
    [EMHEAP_CHECK_PEAK] = "peak",
    [EMHEAP_CHECK_HEAP] = "heap",
    [EMHEAP_CHECK_UNREACHABLE] = "unreachable",
    [EMHEAP_CHECK_BAD_FREES] = "bad-frees",
    [EMHEAP_CHECK_BASELINE_LIVE] = "baseline-live",
    [EMHEAP_CHECK_BASELINE_PEAK] = "baseline-peak",
    [EMHEAP_CHECK_HEAP_GROWTH] = "growth-heap",
    [EMHEAP_CHECK_GAUGES] = "gauges",
    [EMHEAP_CHECK_OUT_OF_MEMORY] = "out-of-memory",
    [EMHEAP_CHECK_INSTANCES] = "growth-instances",
    [EMHEAP_CHECK_ENDING] = "ending",
};

// Why a recording does not stand for a whole run. Any but the first fails, whatever the limits.
typedef enum {
  EMHEAP_ENDING_WELL,
  EMHEAP_ENDING_STALE,
  EMHEAP_ENDING_STACK_OVERFLOW,
  EMHEAP_ENDING_FAILURE, // A note says which.
  EMHEAP_ENDING_CUT_OFF,
  EMHEAP_ENDING_MISSING_FILES,
} emheap_ending;

// What to judge, and by which limits. The limits are in bytes, and negative where none is given.
// With no limit and no baseline, any growth fails.
typedef struct {
  emheap_view view;               // Later snapshots are not looked at.
  const emheap_view *baseline;    // may be NULL
  const emheap_heap_graph *graph; // needed for `max_unreachable`
  double max_growth;              // a cycle
  double max_live, max_peak, max_heap, max_unreachable;
  double tolerance; // how much more than the baseline is allowed
  uint32_t warmup;

  // What the recording cannot say of itself.
  bool is_running;  // The app is still writing it.
  bool is_stale;    // A later run was to replace it, and did not.
  bool lacks_files; // Its run has further files, which cannot be found.

  // What the user's patterns say of things other than frames.
  const uint8_t *gauge_flags;         // by gauge: EMHEAP_IGNORE and EMHEAP_SUPPRESSED
  bool is_waived[EMHEAP_CHECK_KINDS]; // by a suppression that has the check's exact name
} emheap_rules;

typedef struct {
  emheap_check_kind kind;
  bool passed;
  double value, limit;
  double suppressed; // how much more `value` would be without the suppressions
  // For a check that has failed, its first `stack_count` items are to blame.
  emheap_ranking stacks;
  uint32_t stack_count;
  bool is_of_baseline; // It is about the baseline's file.

  // Only for the checks of growth. Their figures are for a cycle or, over time, for a second.
  double could_hide;
  uint32_t own_cycles; // how many were judged, if those are not the verdict's; or 0
  uint32_t gauge_kind;
  emheap_buffer gauges; // emheap_growing_gauge
} emheap_check;

typedef struct {
  bool passed;
  bool lacks_cycles; // Growth was to be judged and could not be, so the verdict is no pass.
  emheap_ending ending;
  emheap_cycles cycles;
  emheap_buffer checks;       // emheap_check
  emheap_bad_frees bad_frees; // whether or not they are checked
} emheap_verdict;

emheap_verdict emheap_judge(const emheap_rules *rules);
void emheap_verdict_free(emheap_verdict *verdict);

// Emscripten's own buffers come and go under any stack of the app's, and are never its leak.
static inline emheap_view emheap_of_the_app(emheap_view view) {
  view.filter.skips_emscriptens = true;
  return view;
}

// Whether a check is one of growth, and so is about the verdict's `cycles`.
static inline bool emheap_is_of_growth(const emheap_check *check) {
  return check->kind == EMHEAP_CHECK_GROWTH || check->kind == EMHEAP_CHECK_HEAP_GROWTH ||
         check->kind == EMHEAP_CHECK_GAUGES;
}

#endif

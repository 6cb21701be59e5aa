// Adds up stacks by their innermost own line or function, or by class. This answers `--by`.
//
// A stack's class is that of the undeleted embind object that it made. Any other stack goes by the
// class or namespace of its innermost own C++ method.
#ifndef EMHEAP_ANALYZE_TOTALS_BY_H
#define EMHEAP_ANALYZE_TOTALS_BY_H

#include "analyze/embind_classes.h"

typedef enum {
  EMHEAP_UNIT_STACK,
  EMHEAP_UNIT_LINE,
  EMHEAP_UNIT_FUNCTION,
  EMHEAP_UNIT_CLASS,
  EMHEAP_UNITS
} emheap_unit;

// The values of `--by`, so none may change.
static const char *const EMHEAP_UNIT_NAMES[EMHEAP_UNITS] = {
    [EMHEAP_UNIT_STACK] = "stack",
    [EMHEAP_UNIT_LINE] = "line",
    [EMHEAP_UNIT_FUNCTION] = "function",
    [EMHEAP_UNIT_CLASS] = "class",
};

// The change from `base` to `view`, ranked by `metric`. Each item has `stack_count`, and `frame` or
// `class_name`. `unit` is not EMHEAP_UNIT_STACK.
emheap_ranking emheap_diff_by(const emheap_view *base, const emheap_view *view, emheap_unit unit,
                              emheap_metric metric);

// The same for a ranking of the view's stacks, which this takes over.
emheap_ranking emheap_rank_by(emheap_ranking stacks, const emheap_view *view, emheap_unit unit,
                              emheap_metric metric);

#endif

// Why a memory is as large as it is: a leak, a high-water mark or fragmentation. docs/memory.md has
// the rules. Growth is taken from the verdict, so that `memory` and `check` never disagree.
#ifndef EMHEAP_ANALYZE_DIAGNOSIS_H
#define EMHEAP_ANALYZE_DIAGNOSIS_H

#include "analyze/verdict.h"

typedef enum {
  EMHEAP_FINDING_STACK_OVERFLOW,
  EMHEAP_FINDING_LEAK,
  EMHEAP_FINDING_HEAP_GROWTH,
  EMHEAP_FINDING_FRAGMENTATION,
  EMHEAP_FINDING_HIGH_WATER_MARK,
  EMHEAP_FINDING_MOVING_REALLOC,
  EMHEAP_FINDING_OUT_OF_MEMORY,
  EMHEAP_FINDING_INSTANCES,
  EMHEAP_FINDING_UNFINISHED,
  EMHEAP_FINDING_LEVEL,
  EMHEAP_FINDING_UNDECIDED,
  EMHEAP_FINDING_UNREACHABLE,
  EMHEAP_FINDING_KINDS
} emheap_finding_kind;

// `memory --json` prints these, so none may change.
static const char *const EMHEAP_FINDING_NAMES[EMHEAP_FINDING_KINDS] = {
    [EMHEAP_FINDING_STACK_OVERFLOW] = "stack-overflow",
    [EMHEAP_FINDING_LEAK] = "leak",
    [EMHEAP_FINDING_HEAP_GROWTH] = "heap growth",
    [EMHEAP_FINDING_FRAGMENTATION] = "fragmentation",
    [EMHEAP_FINDING_HIGH_WATER_MARK] = "high-water mark",
    [EMHEAP_FINDING_MOVING_REALLOC] = "moving realloc",
    [EMHEAP_FINDING_OUT_OF_MEMORY] = "out-of-memory",
    [EMHEAP_FINDING_INSTANCES] = "instances",
    [EMHEAP_FINDING_UNFINISHED] = "unfinished",
    [EMHEAP_FINDING_LEVEL] = "level",
    [EMHEAP_FINDING_UNDECIDED] = "undecided",
    [EMHEAP_FINDING_UNREACHABLE] = "unreachable",
};

typedef struct {
  // There is at least one finding. The first is the main one.
  emheap_finding_kind findings[EMHEAP_FINDING_KINDS];
  uint32_t count;
  bool is_leak_certain;                 // Something grows that cannot be taken for a filling cache.
  double scattered_bytes;               // the free space that is in small holes,
  double small_holes;                   // and their number
  emheap_moving_realloc moving_realloc; // the one that held the most
  uint32_t out_of_memory_snapshot;      // the first
  emheap_ranking unreachable;           // The caller frees its items.
} emheap_diagnosis;

// `verdict` is that of `rules`, which have no limits. Their `graph` may be NULL.
emheap_diagnosis emheap_diagnose(const emheap_rules *rules, const emheap_verdict *verdict);

#endif

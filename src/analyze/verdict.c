#include "analyze/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/check_findings.h"
#include "analyze/diff.h"
#include "analyze/growth.h"
#include "analyze/heap_effects.h"
#include "analyze/heap_size.h"
#include "analyze/instances.h"
#include "analyze/unreachable.h"

static const emheap_recording *recording_of(const emheap_rules *rules) {
  return rules->view.filter.recording;
}

// A sum of fractions has a rounding error, which must not take it over a limit that it meets.
static double rounded(double sum) { return round(sum * 1e6) / 1e6; }

// Takes over the check. Where no bytes are allowed, blocks of no bytes fail too.
static void add_check(emheap_verdict *verdict, emheap_check check) {
  check.value = rounded(check.value);
  check.suppressed = rounded(fmax(0, check.suppressed));
  uint32_t gains = emheap_count_gains(&check.stacks);
  bool counts_blocks = check.kind == EMHEAP_CHECK_GROWTH || check.kind == EMHEAP_CHECK_UNREACHABLE;
  check.passed = check.value <= check.limit && !(counts_blocks && check.limit == 0 && gains > 0);
  check.stack_count = check.passed ? 0 : gains;
  verdict->passed &= check.passed;
  emheap_append(&verdict->checks, &check, sizeof check);
}

static double sum_of_gains(const emheap_ranking *ranking, emheap_metric metric) {
  double sum = 0;
  for (uint32_t i = 0; i < ranking->count && ranking->items[i].score > 0; i++) {
    sum += ranking->items[i].metrics[metric];
  }
  return sum;
}

// ---- The checks of stacks

typedef emheap_check stack_check(const emheap_rules *rules, const emheap_cycles *cycles);

static emheap_check measure_growth(const emheap_rules *rules, const emheap_cycles *cycles) {
  emheap_view view = emheap_of_the_app(rules->view);
  emheap_growth growth = emheap_find_growth(&view.filter, cycles);
  for (uint32_t i = 0; i < growth.ranking.count; i++) {
    growth.ranking.items[i].metrics[EMHEAP_LIVE_BYTES] *= emheap_cycle_scale(cycles);
    growth.ranking.items[i].metrics[EMHEAP_LIVE_BLOCKS] *= emheap_cycle_scale(cycles);
  }
  return (emheap_check){.kind = EMHEAP_CHECK_GROWTH,
                        .value = sum_of_gains(&growth.ranking, EMHEAP_LIVE_BYTES),
                        .limit = fmax(0, rules->max_growth),
                        .stacks = growth.ranking,
                        .could_hide = growth.could_hide * emheap_cycle_scale(cycles)};
}

// The limits on live bytes and on the peak are for one heap, which by default is malloc's.
static emheap_view in_one_heap(emheap_view view) {
  view.filter.heap = view.filter.heap == EMHEAP_ALL_HEAPS ? 0 : view.filter.heap;
  return view;
}

static emheap_check measure_usage(emheap_check_kind kind, emheap_view view, const emheap_view *base,
                                  emheap_metric metric, double limit) {
  emheap_view start = view;
  start.snapshot = 0;
  emheap_ranking stacks = base ? emheap_diff(base, &view, EMHEAP_BY_FUNCTION, metric)
                               : emheap_diff(&start, &view, EMHEAP_BY_LINE_AND_THREAD, metric);
  return (emheap_check){
      .kind = kind, .value = sum_of_gains(&stacks, metric), .limit = limit, .stacks = stacks};
}

static emheap_check measure_live(const emheap_rules *rules, const emheap_cycles *cycles) {
  (void)cycles;
  return measure_usage(EMHEAP_CHECK_LIVE, in_one_heap(rules->view), NULL, EMHEAP_LIVE_BYTES,
                       rules->max_live);
}

static emheap_check measure_peak(const emheap_rules *rules, const emheap_cycles *cycles) {
  (void)cycles;
  return measure_usage(EMHEAP_CHECK_PEAK, in_one_heap(rules->view), NULL, EMHEAP_PEAK_BYTES,
                       rules->max_peak);
}

static emheap_check measure_unreachable(const emheap_rules *rules, const emheap_cycles *cycles) {
  (void)cycles;
  emheap_ranking stacks = emheap_rank_unreachable(&rules->view.filter, rules->graph);
  return (emheap_check){.kind = EMHEAP_CHECK_UNREACHABLE,
                        .value = sum_of_gains(&stacks, EMHEAP_LIVE_BYTES),
                        .limit = rules->max_unreachable,
                        .stacks = stacks};
}

static emheap_check measure_baseline_live(const emheap_rules *rules, const emheap_cycles *cycles) {
  (void)cycles;
  emheap_view base = emheap_of_the_app(*rules->baseline);
  return measure_usage(EMHEAP_CHECK_BASELINE_LIVE, emheap_of_the_app(rules->view), &base,
                       EMHEAP_LIVE_BYTES, rules->tolerance);
}

// Other stacks may be live at the peak than were in the baseline, so only the totals are compared.
static emheap_check measure_baseline_peak(const emheap_rules *rules, const emheap_cycles *cycles) {
  (void)cycles;
  emheap_view base = in_one_heap(*rules->baseline);
  emheap_check check = measure_usage(EMHEAP_CHECK_BASELINE_PEAK, in_one_heap(rules->view), &base,
                                     EMHEAP_PEAK_BYTES, rules->tolerance);
  check.value = fmax(0, check.stacks.totals[EMHEAP_PEAK_BYTES]);
  return check;
}

// Where there are suppressions, this measures once more without them, to find how much they hide.
// Returns that larger figure.
static double check_stacks(emheap_verdict *verdict, const emheap_rules *rules,
                           stack_check *measure) {
  emheap_check check = measure(rules, &verdict->cycles);
  if (emheap_has_suppressions(&rules->view.filter)) {
    emheap_rules unsuppressed = *rules;
    emheap_view baseline = rules->baseline ? *rules->baseline : rules->view;
    unsuppressed.view.filter.keeps_suppressed = baseline.filter.keeps_suppressed = true;
    unsuppressed.baseline = &baseline;
    emheap_check whole = measure(&unsuppressed, &verdict->cycles);
    check.suppressed = whole.value - check.value;
    free(whole.stacks.items);
  }
  add_check(verdict, check);
  return check.value + check.suppressed;
}

// ---- The other checks

static void check_complete(emheap_verdict *verdict, const emheap_view *view, bool is_of_baseline) {
  emheap_stats stats = emheap_stats_at(view->filter.recording, view->snapshot);
  if (stats.untracked_blocks > 0) {
    add_check(verdict, (emheap_check){.kind = EMHEAP_CHECK_COMPLETE,
                                      .value = (double)stats.untracked_blocks,
                                      .is_of_baseline = is_of_baseline});
  }
}

static void check_heap(emheap_verdict *verdict, const emheap_rules *rules) {
  add_check(
      verdict,
      (emheap_check){.kind = EMHEAP_CHECK_HEAP,
                     .value = emheap_largest_heap_size(recording_of(rules), rules->view.snapshot),
                     .limit = rules->max_heap,
                     .stacks = emheap_rank_by_effect(&rules->view, EMHEAP_GROWN_BYTES)});
}

// The heap belongs to no one stack, so a filter that picks some stacks leaves this check out.
static void check_heap_growth(emheap_verdict *verdict, const emheap_rules *rules,
                              double live_growth) {
  const emheap_cycles *cycles = &verdict->cycles;
  const emheap_filter *filter = &rules->view.filter;
  if (filter->required || (filter->heap != EMHEAP_ALL_HEAPS && filter->heap != 0) ||
      rules->is_waived[EMHEAP_CHECK_HEAP_GROWTH]) {
    return;
  }
  // A buffer that grows leaves its old places free, which is no fault of its own.
  double growth = emheap_find_heap_growth(recording_of(rules), cycles) * emheap_cycle_scale(cycles);
  if (growth > 4 * live_growth) {
    emheap_view at_last_cycle = {.filter = *filter, .snapshot = cycles->marks[cycles->count]};
    add_check(verdict,
              (emheap_check){.kind = EMHEAP_CHECK_HEAP_GROWTH,
                             .value = growth,
                             .limit = fmax(0, rules->max_growth),
                             .stacks = emheap_rank_by_effect(&at_last_cycle, EMHEAP_PINNED_BYTES)});
  }
}

// Adds the check if any of the growing gauges is of its kind, and is not ignored.
static void check_growing(emheap_verdict *verdict, const emheap_rules *rules, emheap_check check,
                          const emheap_buffer *growing) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, *growing); i++) {
    emheap_growing_gauge gauge = EMHEAP_ITEMS(emheap_growing_gauge, *growing)[i];
    uint8_t flags = rules->gauge_flags[gauge.gauge];
    double scale = check.own_cycles > 0 ? 1 : emheap_cycle_scale(&verdict->cycles);
    if (gauge.kind != check.gauge_kind || flags & EMHEAP_IGNORE) {
      continue;
    }
    gauge.per_cycle *= scale;
    check.suppressed += scale * gauge.suppressed;
    if (flags == EMHEAP_SUPPRESSED) {
      check.suppressed += gauge.per_cycle;
    } else if (gauge.per_cycle != 0 || gauge.suppressed == 0) {
      check.value += gauge.per_cycle;
      emheap_append(&check.gauges, &gauge, sizeof gauge);
    }
  }
  if (check.gauges.size > 0 || check.suppressed > 0) {
    add_check(verdict, check);
  }
}

// A kind of gauge that counts bytes may grow by `max_growth`, and any other not at all.
static void check_gauges(emheap_verdict *verdict, const emheap_rules *rules) {
  emheap_buffer growing = emheap_find_growing_gauges(recording_of(rules), &verdict->cycles);
  emheap_suppress_objects(rules, &verdict->cycles, &growing);
  for (uint32_t kind = 0; kind < EMHEAP_GAUGE_KINDS; kind++) {
    double limit = emheap_gauge_kind_has_bytes(kind) ? fmax(0, rules->max_growth) : 0;
    emheap_check check = {.kind = EMHEAP_CHECK_GAUGES, .gauge_kind = kind, .limit = limit};
    check_growing(verdict, rules, check, &growing);
  }
  emheap_buffer_free(&growing);
}

// Notes are about the whole run, so they do not count for a view of its earlier part.
static bool sees_the_end(const emheap_rules *rules) {
  return rules->view.snapshot == emheap_snapshot_count(recording_of(rules));
}

static void check_instances(emheap_verdict *verdict, const emheap_rules *rules) {
  emheap_check check = {.kind = EMHEAP_CHECK_INSTANCES};
  emheap_buffer piles =
      emheap_find_piled_instances(recording_of(rules), rules->warmup, &check.own_cycles);
  check_growing(verdict, rules, check, &piles);
  emheap_buffer_free(&piles);
}

static emheap_ending ending_of(const emheap_rules *rules) {
  const emheap_recording *recording = recording_of(rules);
  if (rules->is_stale) {
    return EMHEAP_ENDING_STALE;
  }
  if (emheap_first_labelled(recording, rules->view.snapshot, EMHEAP_LABEL_STACK_OVERFLOW)) {
    return EMHEAP_ENDING_STACK_OVERFLOW;
  }
  if (sees_the_end(rules) && emheap_has_note(recording, EMHEAP_NOTE_FAILURE)) {
    return EMHEAP_ENDING_FAILURE;
  }
  if (sees_the_end(rules) && emheap_is_cut_off(recording) && !rules->is_running) {
    return EMHEAP_ENDING_CUT_OFF;
  }
  return rules->lacks_files ? EMHEAP_ENDING_MISSING_FILES : EMHEAP_ENDING_WELL;
}

// A leak stops growing when the heap is full, and a failed allocation keeps the peak down.
static void check_out_of_memory(emheap_verdict *verdict, const emheap_rules *rules) {
  emheap_check check = {.kind = EMHEAP_CHECK_OUT_OF_MEMORY};
  for (uint32_t snapshot = 1; snapshot <= rules->view.snapshot; snapshot++) {
    check.value += emheap_has_label(recording_of(rules), snapshot, EMHEAP_LABEL_OUT_OF_MEMORY);
  }
  if (check.value > 0 && !rules->is_waived[EMHEAP_CHECK_OUT_OF_MEMORY]) {
    add_check(verdict, check);
  }
}

static void check_bad_frees(emheap_verdict *verdict) {
  if (verdict->bad_frees.count + verdict->bad_frees.suppressed > 0) {
    add_check(verdict, (emheap_check){.kind = EMHEAP_CHECK_BAD_FREES,
                                      .value = verdict->bad_frees.count,
                                      .suppressed = verdict->bad_frees.suppressed});
  }
}

static bool has_peak(const emheap_view *view) {
  return view->filter.recording->header.known_metrics >> EMHEAP_PEAK_BYTES & 1;
}

static void check_limits(emheap_verdict *verdict, const emheap_rules *rules) {
  if (rules->max_live >= 0) {
    check_stacks(verdict, rules, measure_live);
  }
  if (rules->max_peak >= 0) {
    check_stacks(verdict, rules, measure_peak);
  }
  if (rules->max_heap >= 0) {
    check_heap(verdict, rules);
  }
  if (rules->max_unreachable >= 0) {
    check_stacks(verdict, rules, measure_unreachable);
    check_bad_frees(verdict);
  }
  if (rules->baseline) {
    check_stacks(verdict, rules, measure_baseline_live);
  }
  if (rules->baseline && has_peak(&rules->view) && has_peak(rules->baseline)) {
    check_stacks(verdict, rules, measure_baseline_peak);
  }
}

emheap_verdict emheap_judge(const emheap_rules *rules) {
  emheap_verdict verdict = {
      .passed = true,
      .bad_frees = emheap_find_bad_frees(&rules->view),
      .cycles = emheap_find_cycles(recording_of(rules), rules->view.snapshot, rules->warmup)};
  bool has_other_limit =
      rules->baseline || fmax(fmax(rules->max_live, rules->max_peak),
                              fmax(rules->max_heap, rules->max_unreachable)) >= 0;
  bool wants_growth = rules->max_growth >= 0 || !has_other_limit;
  // A limit for a cycle says nothing of a span of time.
  bool has_cycles =
      verdict.cycles.count > 0 && (verdict.cycles.seconds == 0 || rules->max_growth <= 0);
  verdict.lacks_cycles = wants_growth && !has_cycles;

  check_complete(&verdict, &rules->view, false);
  if (rules->baseline) {
    check_complete(&verdict, rules->baseline, true);
  }
  double live_growth =
      wants_growth && has_cycles ? check_stacks(&verdict, rules, measure_growth) : 0;
  check_limits(&verdict, rules);
  if (wants_growth && has_cycles) {
    check_heap_growth(&verdict, rules, live_growth);
    check_gauges(&verdict, rules);
  }
  if (wants_growth && sees_the_end(rules)) {
    check_instances(&verdict, rules);
  }
  check_out_of_memory(&verdict, rules);
  verdict.ending = ending_of(rules);
  if (verdict.ending != EMHEAP_ENDING_WELL) {
    add_check(&verdict, (emheap_check){.kind = EMHEAP_CHECK_ENDING, .value = 1});
  }
  verdict.passed &= !verdict.lacks_cycles;
  return verdict;
}

void emheap_verdict_free(emheap_verdict *verdict) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_check, verdict->checks); i++) {
    free(EMHEAP_ITEMS(emheap_check, verdict->checks)[i].stacks.items);
    emheap_buffer_free(&EMHEAP_ITEMS(emheap_check, verdict->checks)[i].gauges);
  }
  emheap_buffer_free(&verdict->checks);
  emheap_buffer_free(&verdict->bad_frees.list);
  free(verdict->cycles.marks);
}

// The questions that judge a recording, up to the view's snapshot. Besides the view, each takes:
//
//     warmup, limit               how many cycles to leave out, and how many stacks to list
//     ignoredGauges               gauges by index, which the user's patterns leave out
//     suppressedGauges
//     isRunning, isStale          as in emheap_rules
//     lacksFiles
//     waived                      emheap_check_kinds
//
// "verdict" also takes a "base", and the limits of emheap_rules with their names in camel case.
#include <math.h>
#include <stdlib.h>

#include "analyze/check_findings.h"
#include "analyze/diagnosis.h"
#include "query/handlers.h"

static double limit_named(const emheap_request *request, const char *name, double otherwise) {
  emheap_json limit = emheap_json_member(request->json, name);
  return emheap_json_exists(limit) ? emheap_json_number(limit) : otherwise;
}

// The caller frees `gauge_flags`.
static emheap_rules read_rules(const emheap_request *request) {
  uint32_t count = EMHEAP_COUNT(emheap_text, request->recording->gauges);
  uint8_t *gauge_flags = emheap_new_array(count, sizeof *gauge_flags);
  EMHEAP_EACH(gauge, emheap_json_member(request->json, "ignoredGauges")) {
    gauge_flags[emheap_json_index(gauge, count, count)] |= EMHEAP_IGNORE;
  }
  EMHEAP_EACH(gauge, emheap_json_member(request->json, "suppressedGauges")) {
    gauge_flags[emheap_json_index(gauge, count, count)] |= EMHEAP_SUPPRESSED;
  }
  bool has_base = emheap_json_exists(emheap_json_member(request->json, "base"));
  emheap_rules rules = {
      .view = request->view,
      .baseline = has_base ? &request->base : NULL,
      .max_growth = limit_named(request, "maxGrowth", -1),
      .max_live = limit_named(request, "maxLive", -1),
      .max_peak = limit_named(request, "maxPeak", -1),
      .max_heap = limit_named(request, "maxHeap", -1),
      .max_unreachable = limit_named(request, "maxUnreachable", -1),
      .tolerance = limit_named(request, "tolerance", 0),
      .warmup = (uint32_t)fmax(
          0, fmin(limit_named(request, "warmup", EMHEAP_DEFAULT_WARMUP), UINT32_MAX)),
      .is_running = emheap_request_flag(request, "isRunning"),
      .is_stale = emheap_request_flag(request, "isStale"),
      .lacks_files = emheap_request_flag(request, "lacksFiles"),
      .gauge_flags = gauge_flags};
  EMHEAP_EACH(kind, emheap_json_member(request->json, "waived")) {
    rules.is_waived[emheap_json_index(kind, EMHEAP_CHECK_KINDS, EMHEAP_CHECK_COMPLETE)] = true;
  }
  return rules;
}

static void put_check(const emheap_request *request, const emheap_rules *rules,
                      const emheap_verdict *verdict, const emheap_check *check) {
  emheap_json_writer *answer = request->answer;
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_number(answer, "kind", check->kind);
  emheap_json_put_bool(answer, "passed", check->passed);
  emheap_json_put_number(answer, "value", check->value);
  emheap_json_put_number(answer, "limit", check->limit);
  emheap_json_put_number(answer, "suppressed", check->suppressed);
  emheap_json_put_number(answer, "couldHide", check->could_hide);
  emheap_json_put_bool(answer, "isOfBaseline", check->is_of_baseline);
  emheap_json_put_bool(answer, "isOfGrowth", emheap_is_of_growth(check));
  emheap_put_ranked_stacks(request, "blamed", check->stacks.items, check->stack_count);
  emheap_put_findings(request, "findings", emheap_leaks_of_check(rules, verdict, check), check);
  emheap_json_put_number(answer, "ownCycles", check->own_cycles);
  emheap_json_put_number(answer, "gaugeKind", check->gauge_kind);
  emheap_json_begin_array(answer, "gauges");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, check->gauges); i++) {
    emheap_growing_gauge gauge = EMHEAP_ITEMS(emheap_growing_gauge, check->gauges)[i];
    EMHEAP_PUT_ROW(answer, emheap_gauge_trend_row, .gauge = gauge.gauge,
                   .per_cycle = gauge.per_cycle, .grew_in = gauge.rises);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
}

// An app records no more than are listed here.
static void put_bad_frees(const emheap_request *request, const emheap_buffer *list) {
  emheap_json_writer *answer = request->answer;
  emheap_json_begin_array(answer, "badFrees");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_bad_free, *list) && i < EMHEAP_MAX_BAD_FREES; i++) {
    const emheap_bad_free *bad = &EMHEAP_ITEMS(emheap_bad_free, *list)[i];
    emheap_json_begin_object(answer, NULL);
    emheap_json_put_number(answer, "count", (double)bad->count);
    emheap_json_put_node(answer, "free", request->recording, bad->node);
    emheap_json_put_node(answer, "firstFree", request->recording, bad->first_node);
    emheap_json_put_stack(answer, "allocation", request->recording, bad->stack);
    emheap_json_end_object(answer);
  }
  emheap_json_end_array(answer);
}

static void put_verdict(const emheap_request *request, const emheap_rules *rules,
                        const emheap_verdict *verdict) {
  emheap_json_writer *answer = request->answer;
  emheap_json_put_bool(answer, "passed", verdict->passed);
  emheap_json_put_bool(answer, "lacksCycles", verdict->lacks_cycles);
  emheap_json_put_number(answer, "ending", verdict->ending);
  emheap_json_put_number(answer, "cycles", verdict->cycles.count);
  emheap_json_put_number(answer, "recordedCycles", verdict->cycles.recorded);
  emheap_json_put_number(answer, "lateCycles", emheap_late_cycles(verdict->cycles.count));
  emheap_json_put_number(answer, "seconds", verdict->cycles.seconds);
  put_bad_frees(request, &verdict->bad_frees.list);
  emheap_json_begin_array(answer, "checks");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_check, verdict->checks); i++) {
    put_check(request, rules, verdict, &EMHEAP_ITEMS(emheap_check, verdict->checks)[i]);
  }
  emheap_json_end_array(answer);
}

static void put_diagnosis(const emheap_request *request, const emheap_diagnosis *diagnosis) {
  emheap_json_writer *answer = request->answer;
  emheap_json_begin_array(answer, "findings");
  for (uint32_t i = 0; i < diagnosis->count; i++) {
    emheap_json_put_number(answer, NULL, diagnosis->findings[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_put_bool(answer, "isLeakCertain", diagnosis->is_leak_certain);
  emheap_json_put_number(answer, "scatteredBytes", diagnosis->scattered_bytes);
  emheap_json_put_number(answer, "smallHoles", diagnosis->small_holes);
  emheap_json_put_number(answer, "outOfMemorySnapshot", diagnosis->out_of_memory_snapshot);
  emheap_json_begin_object(answer, "movingRealloc");
  emheap_json_put_number(answer, "oldSize", (double)diagnosis->moving_realloc.old_size);
  emheap_json_put_number(answer, "newSize", (double)diagnosis->moving_realloc.new_size);
  emheap_json_put_number(answer, "heldBytes", (double)diagnosis->moving_realloc.held_bytes);
  emheap_json_put_stack(answer, "stack", request->recording, diagnosis->moving_realloc.stack);
  emheap_json_end_object(answer);
  emheap_json_put_numbers(answer, "unreachableTotals", diagnosis->unreachable.totals,
                          sizeof diagnosis->unreachable.totals);
  emheap_put_ranked_stacks(request, "unreachable", diagnosis->unreachable.items,
                           diagnosis->unreachable.count);
  emheap_put_findings(request, "unreachableFindings",
                      emheap_leaks_between(&request->base, &request->view, &diagnosis->unreachable,
                                           EMHEAP_LIVE_BYTES),
                      NULL);
}

static void answer_with(const emheap_request *request, const emheap_rules *rules,
                        bool with_diagnosis) {
  emheap_verdict verdict = emheap_judge(rules);
  emheap_json_begin_object(request->answer, NULL);
  // The diagnosis comes first, because findings may load another graph in place of the rules'.
  if (with_diagnosis) {
    emheap_diagnosis diagnosis = emheap_diagnose(rules, &verdict);
    put_diagnosis(request, &diagnosis);
    free(diagnosis.unreachable.items);
  }
  put_verdict(request, rules, &verdict);
  emheap_json_end_object(request->answer);
  emheap_verdict_free(&verdict);
}

// The RawVerdict of js/analysis/check.js. "maxUnreachable" is for the heap graph of "graphAt".
const char *emheap_answer_verdict(const emheap_request *request) {
  emheap_rules rules = read_rules(request);
  if (rules.max_unreachable >= 0) {
    uint32_t last = request->view.snapshot;
    rules.graph = emheap_load_graph(request->recording,
                                    emheap_request_index(request, "graphAt", last + 1, last));
  }
  bool lacks_graph = rules.max_unreachable >= 0 && !rules.graph;
  if (!lacks_graph) {
    answer_with(request, &rules, false);
  }
  free((void *)rules.gauge_flags);
  return lacks_graph ? EMHEAP_NO_GRAPH : NULL;
}

// The same, with the members of the RawDiagnosis of js/analysis/diagnosis.js.
const char *emheap_answer_diagnosis(const emheap_request *request) {
  emheap_rules rules = read_rules(request);
  rules.max_unreachable = -1;
  rules.graph = emheap_load_graph(request->recording, request->view.snapshot);
  answer_with(request, &rules, true);
  free((void *)rules.gauge_flags);
  return NULL;
}

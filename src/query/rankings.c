// The questions whose answer is a ranking of stacks, the Ranking of js/analysis/types.d.ts. Each
// takes a "limit" on how many stacks to list. "diff" and "survivors" also take "by", an
// emheap_unit. Without that, "withFindings" adds the "findings" of the stacks that have gained.
#include <stdlib.h>

#include "analyze/diff.h"
#include "analyze/garbage.h"
#include "analyze/heap_effects.h"
#include "analyze/survivors.h"
#include "analyze/totals_by.h"
#include "query/handlers.h"

static emheap_unit unit_of(const emheap_request *request) {
  return (emheap_unit)emheap_request_index(request, "by", EMHEAP_UNITS, EMHEAP_UNIT_STACK);
}

void emheap_put_ranked_stack(const emheap_request *request, const emheap_ranked_stack *ranked) {
  emheap_json_writer *answer = request->answer;
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_numbers(answer, "metrics", ranked->metrics, sizeof ranked->metrics);
  emheap_json_put_number(answer, "rises", ranked->rises);
  emheap_json_put_bool(answer, "mayBeFilling", ranked->may_be_filling);
  emheap_json_put_bool(answer, "fromBase", ranked->recording != request->recording);
  emheap_unit unit = unit_of(request);
  if (unit == EMHEAP_UNIT_STACK) {
    emheap_json_put_stack(answer, "stack", ranked->recording, ranked->stack);
  } else {
    double frame = ranked->frame;
    emheap_json_put_numbers(answer, "stack", &frame, ranked->frame ? sizeof frame : 0);
    emheap_json_put_number(answer, "stackCount", ranked->stack_count);
  }
  if (unit == EMHEAP_UNIT_CLASS && ranked->class_name.size > 0) {
    emheap_json_put_string(answer, "class", ranked->class_name);
  }
  emheap_json_end_object(answer);
}

void emheap_put_ranked_stacks(const emheap_request *request, const char *key,
                              const emheap_ranked_stack *items, uint32_t count) {
  emheap_json_writer *answer = request->answer;
  uint32_t limit = emheap_request_index(request, "limit", count, count);
  double sum = 0;
  for (uint32_t i = 0; i < count; i++) {
    sum += items[i].score;
  }
  emheap_json_begin_object(answer, key);
  emheap_json_put_number(answer, "count", count);
  emheap_json_put_number(answer, "sum", sum);
  emheap_json_begin_array(answer, "stacks");
  for (uint32_t i = 0; i < limit; i++) {
    emheap_put_ranked_stack(request, &items[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
}

// Also frees the ranking.
static void put_ranking_members(const emheap_request *request, emheap_ranking ranking) {
  uint32_t gains = emheap_count_gains(&ranking);
  emheap_json_put_numbers(request->answer, "totals", ranking.totals, sizeof ranking.totals);
  emheap_put_ranked_stacks(request, "gains", ranking.items, gains);
  emheap_put_ranked_stacks(request, "losses", ranking.items + gains, ranking.count - gains);
  free(ranking.items);
}

// An answer that is a ranking and nothing else. Also frees the ranking.
static void put_ranking(const emheap_request *request, emheap_ranking ranking) {
  emheap_json_begin_object(request->answer, NULL);
  if (emheap_request_flag(request, "withFindings") && unit_of(request) == EMHEAP_UNIT_STACK) {
    emheap_put_findings(
        request, "findings",
        emheap_leaks_between(&request->base, &request->view, &ranking, request->metric), NULL);
  }
  put_ranking_members(request, ranking);
  emheap_json_end_object(request->answer);
}

// The change from the base to the view. Without a base, that is what the view holds.
const char *emheap_answer_diff(const emheap_request *request) {
  emheap_grouping grouping = emheap_grouping_between(&request->base, &request->view);
  emheap_unit unit = unit_of(request);
  put_ranking(request, unit == EMHEAP_UNIT_STACK
                           ? emheap_diff(&request->base, &request->view, grouping, request->metric)
                           : emheap_diff_by(&request->base, &request->view, unit, request->metric));
  return NULL;
}

// The blocks that were born between the base and the view, and are live at snapshot "aliveAt".
const char *emheap_answer_survivors(const emheap_request *request) {
  uint32_t last = emheap_snapshot_count(request->recording);
  uint32_t alive_at = emheap_request_index(request, "aliveAt", last + 1, last);
  emheap_buffer cohorts = {0};
  bool known = request->base.filter.recording == request->recording &&
               emheap_cohorts_at(request->recording, alive_at, &cohorts);
  if (known) {
    emheap_ranking stacks =
        emheap_survivors(&request->view.filter, &cohorts, request->base.snapshot,
                         request->view.snapshot, request->metric);
    emheap_unit unit = unit_of(request);
    put_ranking(request, unit == EMHEAP_UNIT_STACK
                             ? stacks
                             : emheap_rank_by(stacks, &request->view, unit, request->metric));
  }
  emheap_buffer_free(&cohorts);
  return known ? NULL : emheap_why_no_ages(request->recording);
}

// What each stack has done to the heap, ranked by one "effect", an emheap_heap_effect.
const char *emheap_answer_effect(const emheap_request *request) {
  uint32_t effect = emheap_request_index(request, "effect", EMHEAP_HEAP_EFFECT_COUNT, 0);
  put_ranking(request, emheap_rank_by_effect(&request->view, (emheap_heap_effect)effect));
  return NULL;
}

// The garbage of the collections that began at the "marks". Beside the ranking, "freed" has the
// bytes of each collection, and "most" the largest of those.
const char *emheap_answer_garbage(const emheap_request *request) {
  emheap_buffer marks = {0};
  EMHEAP_EACH(item, emheap_json_member(request->json, "marks")) {
    uint32_t mark = emheap_json_index(item, emheap_snapshot_count(request->recording) + 1, 0);
    emheap_append(&marks, &mark, sizeof mark);
  }
  uint32_t count = EMHEAP_COUNT(uint32_t, marks);
  emheap_garbage garbage =
      emheap_find_garbage(&request->view.filter, EMHEAP_ITEMS(uint32_t, marks), count);
  emheap_json_begin_object(request->answer, NULL);
  emheap_json_put_numbers(request->answer, "freed", garbage.freed, count * sizeof *garbage.freed);
  emheap_json_put_number(request->answer, "most", garbage.most);
  put_ranking_members(request, garbage.ranking);
  emheap_json_end_object(request->answer);
  free(garbage.freed);
  emheap_buffer_free(&marks);
  return NULL;
}

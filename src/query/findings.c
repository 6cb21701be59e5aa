// The questions whose answer is a ranked list of stacks.
#include <math.h>
#include <stdlib.h>

#include "analyze/growth.h"
#include "analyze/survivors.h"
#include "query/query.h"

static void put_finding(const emheap_request *request, const emheap_finding *finding) {
  emheap_writer *answer = request->answer;
  emheap_put_figures(answer, "{\"metrics\":", finding->metrics, EMHEAP_METRIC_COUNT);
  emheap_put_figure(answer, ",\"rises\":", finding->rises);
  emheap_put_figure(answer, ",\"fromBase\":", finding->recording != request->recording);
  emheap_put_stack(answer, ",\"stack\":", finding->recording, finding->stack);
  emheap_put(answer, "}");
}

// One side of the ranking: how many stacks, their sum, and the first few.
static void put_side(const emheap_request *request, const char *before, const emheap_finding *items,
                     uint32_t count) {
  uint32_t limit = emheap_json_index(emheap_json_member(request->json, "limit"), count, count);
  double sum = 0;
  for (uint32_t i = 0; i < count; i++) {
    sum += items[i].rank;
  }
  emheap_put(request->answer, before);
  emheap_put_figure(request->answer, "{\"count\":", count);
  emheap_put_figure(request->answer, ",\"sum\":", sum);
  emheap_put(request->answer, ",\"stacks\":[");
  for (uint32_t i = 0; i < limit; i++) {
    emheap_put(request->answer, i > 0 ? "," : "");
    put_finding(request, &items[i]);
  }
  emheap_put(request->answer, "]}");
}

static const char *put_findings(const emheap_request *request, emheap_findings findings) {
  uint32_t gains = 0;
  while (gains < findings.count && findings.items[gains].rank > 0) {
    gains++;
  }
  emheap_put_figures(request->answer, "{\"totals\":", findings.totals, EMHEAP_METRIC_COUNT);
  put_side(request, ",\"gains\":", findings.items, gains);
  put_side(request, ",\"losses\":", findings.items + gains, findings.count - gains);
  emheap_put(request->answer, "}");
  free(findings.items);
  return NULL;
}

const char *emheap_answer_diff(const emheap_request *request) {
  bool one_build = request->base.selection.recording == request->recording;
  return put_findings(request,
                      emheap_diff(&request->base, &request->view,
                                  one_build ? EMHEAP_BY_PLACE : EMHEAP_BY_NAME, request->metric));
}

const char *emheap_answer_survivors(const emheap_request *request) {
  uint32_t count = emheap_snapshot_count(request->recording);
  uint32_t alive_at =
      emheap_json_index(emheap_json_member(request->json, "aliveAt"), count + 1, count);
  emheap_buffer cohorts = {0};
  const char *error = EMHEAP_NO_AGES;
  if (request->base.selection.recording == request->recording &&
      emheap_cohorts_at(request->recording, alive_at, &cohorts)) {
    error = put_findings(request, emheap_survivors(&request->view.selection, &cohorts,
                                                   request->base.snapshot, request->view.snapshot,
                                                   request->metric));
  }
  emheap_buffer_free(&cohorts);
  return error;
}

// The request's "effect" is the rank. The figures stand where the metrics would.
const char *emheap_answer_effect(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  uint32_t ranking =
      emheap_json_index(emheap_json_member(request->json, "effect"), EMHEAP_HEAP_EFFECT_COUNT, 0);
  uint64_t *cells =
      emheap_new_array(emheap_stack_count(recording), EMHEAP_HEAP_EFFECT_COUNT * sizeof *cells);
  emheap_add_changes(recording, EMHEAP_LIST_OF_EFFECTS, 0, request->view.snapshot, cells);
  emheap_groups groups = {.likeness = EMHEAP_ACROSS_THREADS};
  uint32_t *group_of = emheap_group_stacks(&groups, &request->view.selection);
  emheap_finding *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t row = 1; row <= emheap_stack_count(recording); row++) {
    emheap_finding *item = &items[group_of[row]];
    for (int effect = 0; effect < EMHEAP_HEAP_EFFECT_COUNT; effect++) {
      double amount = (double)cells[row * EMHEAP_HEAP_EFFECT_COUNT + (uint32_t)effect];
      item->metrics[effect] = effect == EMHEAP_LARGEST_REQUEST ? fmax(item->metrics[effect], amount)
                                                               : item->metrics[effect] + amount;
    }
    item->rank = item->metrics[ranking];
    item->recording = recording;
    item->stack = row;
  }
  put_findings(request, emheap_rank_findings(items, &groups));
  free(cells);
  free(group_of);
  emheap_groups_free(&groups);
  return NULL;
}

emheap_buffer emheap_read_marks(const emheap_request *request) {
  emheap_buffer marks = {0};
  EMHEAP_EACH(item, emheap_json_member(request->json, "marks")) {
    uint32_t mark = emheap_json_index(item, emheap_snapshot_count(request->recording) + 1, 0);
    emheap_append(&marks, &mark, sizeof mark);
  }
  return marks;
}

const char *emheap_answer_growth(const emheap_request *request) {
  emheap_buffer marks = emheap_read_marks(request);
  uint32_t count = EMHEAP_COUNT(uint32_t, marks);
  const char *error =
      count < 2 ? "there are too few cycles"
                : put_findings(request, emheap_growth(&request->view.selection,
                                                      EMHEAP_ITEMS(uint32_t, marks), count));
  emheap_buffer_free(&marks);
  return error;
}

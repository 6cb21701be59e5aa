// Writes findings, as the RawFindings of js/analysis/findings.js. A request's "findingLimit", or
// else its "limit", says how many to list, and its "stacksEach" how many stacks of each.
#include "analyze/check_findings.h"
#include "query/handlers.h"

static const emheap_heap_graph *last_graph(const emheap_recording *recording) {
  uint32_t snapshot = emheap_snapshot_count(recording);
  while (snapshot > 0 && emheap_snapshot_at(recording, snapshot)->graph_size == 0) {
    snapshot--;
  }
  return emheap_load_graph(recording, snapshot);
}

static void put_finding(const emheap_request *request, const emheap_leak_finding *finding) {
  emheap_json_writer *answer = request->answer;
  uint32_t count = EMHEAP_COUNT(emheap_ranked_stack, finding->stacks);
  uint32_t listed = emheap_request_index(request, "stacksEach", count, count);
  emheap_json_begin_object(answer, NULL);
  emheap_json_begin_array(answer, "lines");
  for (uint32_t i = 0; i < EMHEAP_COUNT(uint32_t, finding->lines); i++) {
    emheap_json_put_number(answer, NULL, EMHEAP_ITEMS(uint32_t, finding->lines)[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_put_number(answer, "via", finding->via);
  if (finding->class_name.size > 0) {
    emheap_json_put_string(answer, "class", finding->class_name);
    emheap_json_put_number(answer, "objects", finding->objects);
  }
  emheap_json_put_numbers(answer, "metrics", finding->metrics, sizeof finding->metrics);
  emheap_json_put_number(answer, "stackCount", count);
  emheap_json_begin_array(answer, "stacks");
  for (uint32_t i = 0; i < listed; i++) {
    emheap_put_ranked_stack(request, &EMHEAP_ITEMS(emheap_ranked_stack, finding->stacks)[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
}

void emheap_put_findings(const emheap_request *request, const char *key, emheap_leaks leaks,
                         const emheap_check *check) {
  leaks.graph = leaks.count > 1 ? last_graph(request->recording) : NULL;
  emheap_buffer findings = emheap_find_findings(&leaks);
  uint32_t limit = emheap_request_index(request, "limit", UINT32_MAX, UINT32_MAX);
  limit = emheap_request_index(request, "findingLimit", UINT32_MAX, limit);
  uint32_t count = 0;
  emheap_json_begin_object(request->answer, key);
  emheap_json_begin_array(request->answer, "list");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_leak_finding, findings); i++) {
    const emheap_leak_finding *finding = &EMHEAP_ITEMS(emheap_leak_finding, findings)[i];
    if ((!check || emheap_is_finding_of(finding, check, request->recording)) && count++ < limit) {
      put_finding(request, finding);
    }
  }
  emheap_json_end_array(request->answer);
  emheap_json_put_number(request->answer, "count", count);
  emheap_json_end_object(request->answer);
  emheap_findings_free(&findings);
  emheap_leaks_free(&leaks);
}

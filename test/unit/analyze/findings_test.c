// findings_test CALLERS: folds two stacks for each of that many callers, and prints how many
// findings there are. All callers share their helpers, and every tenth frees what it gets.
#include "analyze/diff.h"
#include "analyze/findings.h"
#include "analyze/simulated_app.h"

enum { FIRST_SIZE = 16, SECOND_SIZE = 48 };

int main(int argc, char **argv) {
  CHECK(argc == 2);
  int callers = (int)strtol(argv[1], NULL, 10);
  start_app(0);
  for (int caller = 0; caller < callers; caller++) {
    block blocks[] = {allocate(0, caller, FIRST_SIZE), allocate(1, caller, SECOND_SIZE)};
    for (int i = 0; caller % 10 == 0 && i < 2; i++) {
      release(&blocks[i]);
    }
  }
  mark("end");
  emheap_recording recording;
  open_recording(&recording);
  emheap_view start = {
      .filter = {.recording = &recording,
                 .frame_flags = emheap_new_array(recording.model.profile.frames.added_count, 1)}};
  emheap_view end = {.filter = start.filter, .snapshot = 1};
  emheap_ranking stacks = emheap_diff(&start, &end, EMHEAP_BY_LINE, EMHEAP_LIVE_BYTES);
  emheap_leaks leaks = emheap_leaks_between(&start, &end, &stacks, EMHEAP_LIVE_BYTES);
  emheap_buffer findings = emheap_find_findings(&leaks);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_leak_finding, findings); i++) {
    const emheap_leak_finding *each = &EMHEAP_ITEMS(emheap_leak_finding, findings)[i];
    CHECK(each->metrics[EMHEAP_LIVE_BYTES] == FIRST_SIZE + SECOND_SIZE);
    CHECK(EMHEAP_COUNT(emheap_ranked_stack, each->stacks) == 2);
  }
  printf("%u\n", EMHEAP_COUNT(emheap_leak_finding, findings));
  emheap_findings_free(&findings);
  emheap_leaks_free(&leaks);
  free(stacks.items);
  free(start.filter.frame_flags);
  close_recording(&recording);
  return 0;
}

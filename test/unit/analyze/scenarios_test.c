// scenarios_test SEEDS CYCLES SAMPLE_BYTES [FIRST_SEED]: prints a line for each family of
// scenarios.h, with its name, whether it leaks, and how many seeds got the wrong verdict.
#include "analyze/growth.h"
#include "analyze/scenarios.h"

static int site_of(const emheap_recording *recording, uint32_t stack) {
  const emheap_frames *frames = &recording->model.profile.frames;
  const emheap_node *leaf = emheap_node_at(recording, emheap_node_of(recording, stack));
  emheap_frame frame = emheap_frames_frame(frames, emheap_node_at(recording, leaf->parent)->frame);
  size_t at = sizeof "site" - 1;
  return (int)emheap_parse_decimal(
      emheap_text_string(emheap_frames_function(frames, frame.function).name), &at);
}

// A leak counts as found only if the first stack that is blamed is not of the background.
static bool is_judged_right(const family *scenario, int cycle_count, uint64_t sample_bytes) {
  draw_parameters();
  start_app(sample_bytes);
  for (; run.cycle < cycle_count; run.cycle++) {
    run_background();
    scenario->cycle();
    mark("cycle");
  }
  emheap_recording recording;
  open_recording(&recording);
  emheap_filter filter = {.recording = &recording,
                          .frame_flags =
                              emheap_new_array(recording.model.profile.frames.added_count, 1)};
  emheap_cycles cycles =
      emheap_find_cycles(&recording, emheap_snapshot_count(&recording), EMHEAP_DEFAULT_WARMUP);
  emheap_ranking found = emheap_find_growth(&filter, &cycles).ranking;
  bool is_right = scenario->leaks
                      ? found.count > 0 && site_of(&recording, found.items[0].stack) < BACKGROUND
                      : found.count == 0;
  free(found.items);
  free(cycles.marks);
  free(filter.frame_flags);
  close_recording(&recording);
  return is_right;
}

int main(int argc, char **argv) {
  uint64_t seeds = strtoull(argv[1], NULL, 10);
  uint64_t first_seed = argc > 4 ? strtoull(argv[4], NULL, 10) : 1;
  for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++) {
    int wrong = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seeds; seed++) {
      random_state = (seed * 64 + i) * UINT64_C(0x9e3779b97f4a7c15);
      wrong += !is_judged_right(&FAMILIES[i], (int)strtol(argv[2], NULL, 10),
                                strtoull(argv[3], NULL, 10));
    }
    printf("%s\t%d\t%d\n", FAMILIES[i].name, FAMILIES[i].leaks, wrong);
  }
  return 0;
}

// PerfView's JSON: one metric, stacks leaf first. The samples stand twice. PerfView reads only the
// list under "StackSource", and sums it in 32-bit floats, so that one is smallest first. Scripts
// written for Uno's export read the list at the top, and expect the largest first.
#include "export/formats.h"

// PerfView refuses a file that has a name of more than 8,192 characters.
static const emheap_text_style NAME = {.escape = emheap_escape_json, .limit = 8160};

static void put_sample(emheap_writer *writer, const emheap_snapshot *snapshot,
                       const emheap_snapshot_stack *stack) {
  emheap_put(writer, "{\"Stack\":[\"");
  emheap_stack_walk walk = emheap_stack_walk_from(snapshot->profile, stack->node);
  const char *separator = "";
  for (emheap_shown_frame step; emheap_stack_walk_next(&walk, &step); separator = "\",\"") {
    emheap_put(writer, separator);
    emheap_put_label(writer, &snapshot->profile->frames, step.function, NAME);
  }
  if (emheap_has_caveat(snapshot)) {
    emheap_put(writer, separator);
    emheap_put_caveat(writer, snapshot);
  }
  emheap_put(writer, "\"],\"Metric\":");
  emheap_put_number(writer, stack->metrics[snapshot->metric]);
  emheap_put(writer, "}");
}

static void put_samples(emheap_writer *writer, const emheap_snapshot *snapshot, uint32_t count,
                        bool largest_first) {
  emheap_put(writer, "\"Samples\":[");
  for (uint32_t i = 0; i < count && !writer->failed; i++) {
    emheap_put(writer, i > 0 ? ",\n" : "\n");
    put_sample(writer, snapshot,
               emheap_snapshot_ranked(snapshot, largest_first ? i : count - 1 - i));
  }
  emheap_put(writer, "]");
}

void emheap_export_perfview(emheap_writer *writer, emheap_snapshot *snapshot) {
  emheap_snapshot_merge_by_function(snapshot);
  uint32_t count = emheap_snapshot_rank(snapshot, snapshot->heap, snapshot->metric);
  emheap_put(writer, "{");
  put_samples(writer, snapshot, count, true);
  emheap_put(writer, ",\n\"StackSource\":{");
  put_samples(writer, snapshot, count, false);
  emheap_put(writer, "},\n");
  if (snapshot->metric != EMHEAP_LIVE_BYTES) {
    emheap_put(writer, "\"" EMHEAP_METRIC_KEY "\":\"");
    emheap_put(writer, emheap_metric_name(snapshot->metric));
    emheap_put(writer, "\",");
  }
  emheap_put_caveat_json(writer, snapshot);
  emheap_put(writer, "}\n");
}

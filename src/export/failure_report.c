#include "export/failure_report.h"

#include "export/labels.h"
#include "model/stack_walk.h"

enum { TOP_HOLDERS = 5, MAX_FRAMES = 200 };

static void put_member(emheap_writer *writer, const char *key, uint64_t value) {
  emheap_put(writer, "\"");
  emheap_put(writer, key);
  emheap_put(writer, "\":");
  emheap_put_number(writer, value);
  emheap_put(writer, ",");
}

static void put_stack(emheap_writer *writer, const emheap_profile *profile, uint32_t node) {
  static const emheap_text_style JSON = {.escape = emheap_escape_json};
  emheap_put(writer, "\"stack\":[");
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame step;
  for (int i = 0; i < MAX_FRAMES && emheap_stack_walk_next(&walk, &step); i++) {
    emheap_put(writer, i > 0 ? ",\"" : "\"");
    emheap_put_label(writer, &profile->frames, step.function, JSON);
    emheap_put_line(writer, &profile->frames, step.frame, JSON);
    emheap_put(writer, "\"");
  }
  emheap_put(writer, "]");
}

void emheap_put_failure_report(emheap_writer *writer, emheap_snapshot *snapshot,
                               const emheap_failure_facts *facts) {
  emheap_put(writer, "{");
  put_member(writer, "requestedBytes", facts->requested_bytes);
  put_member(writer, "freeBytes", facts->free_bytes);
  put_member(writer, "largestFreeBlock", facts->largest_free_block);
  put_member(writer, "memoryBytes", facts->memory_bytes);
  put_member(writer, "liveBytes", emheap_snapshot_total(snapshot, 0, EMHEAP_LIVE_BYTES));
  put_stack(writer, snapshot->profile, facts->node);
  emheap_put(writer, ",\"topHolders\":[");
  uint32_t count = emheap_snapshot_rank(snapshot, 0, EMHEAP_LIVE_BYTES);
  for (uint32_t i = 0; i < count && i < TOP_HOLDERS; i++) {
    const emheap_snapshot_stack *stack = emheap_snapshot_ranked(snapshot, i);
    emheap_put(writer, i > 0 ? ",{" : "{");
    put_member(writer, "bytes", stack->metrics[EMHEAP_LIVE_BYTES]);
    put_member(writer, "blocks", stack->metrics[EMHEAP_LIVE_BLOCKS]);
    put_stack(writer, snapshot->profile, stack->node);
    emheap_put(writer, "}");
  }
  emheap_put(writer, "]}");
}

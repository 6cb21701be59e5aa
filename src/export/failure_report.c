#include "export/failure_report.h"

#include "export/labels.h"
#include "model/features.h"
#include "model/stack_callers.h"

enum { TOP_HOLDERS = 5, MAX_FRAMES = 200 };

static void put_member(emheap_writer *writer, const char *key, uint64_t value) {
  emheap_put(writer, "\"");
  emheap_put(writer, key);
  emheap_put(writer, "\":");
  emheap_put_number(writer, value);
  emheap_put(writer, ",");
}

static void put_flag(emheap_writer *writer, const char *key, bool value) {
  emheap_put(writer, "\"");
  emheap_put(writer, key);
  emheap_put(writer, value ? "\":true," : "\":false,");
}

static void put_frame(emheap_writer *writer, const emheap_profile *profile,
                      emheap_shown_frame shown, bool is_first) {
  static const emheap_text_style JSON = {.escape = emheap_escape_json};
  emheap_put(writer, is_first ? "\"" : ",\"");
  emheap_put_label(writer, &profile->frames, shown.function, JSON);
  emheap_put_line(writer, &profile->frames, shown.frame, JSON);
  emheap_put(writer, "\"");
}

static void put_outline(emheap_writer *writer, const emheap_profile *profile, uint32_t node,
                        uint32_t max_frames) {
  emheap_put(writer, "\"outline\":[");
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame shown;
  for (uint32_t count = 0; count < max_frames && emheap_stack_walk_next(&walk, &shown);) {
    emheap_stack_walk ahead = walk;
    emheap_shown_frame caller;
    // A minimal build has no names to know a library's frames by.
    if (EMHEAP_MINIMAL || !emheap_is_library_frame(profile, shown) ||
        !emheap_stack_walk_next(&ahead, &caller) || !emheap_is_library_frame(profile, caller)) {
      put_frame(writer, profile, shown, count++ == 0);
    }
  }
  emheap_put(writer, "]");
}

static void put_stack(emheap_writer *writer, const emheap_profile *profile, uint32_t node) {
  emheap_put(writer, "\"stack\":[");
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame shown;
  for (int i = 0; i < MAX_FRAMES && emheap_stack_walk_next(&walk, &shown); i++) {
    put_frame(writer, profile, shown, i == 0);
  }
  emheap_put(writer, "],");
  put_outline(writer, profile, node, MAX_FRAMES);
}

void emheap_put_failure_report(emheap_writer *writer, emheap_snapshot *snapshot,
                               const emheap_failure_facts *facts) {
  emheap_put(writer, "{");
  put_flag(writer, "isRepeat", facts->is_repeat);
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

void emheap_put_overflow_report(emheap_writer *writer, const emheap_profile *profile,
                                const emheap_overflow_facts *facts) {
  emheap_put(writer, "{");
  put_member(writer, "stackBytes", facts->stack_bytes);
  put_member(writer, "neededBytes", facts->needed_bytes);
  put_flag(writer, "isMain", facts->is_main);
  put_flag(writer, "overwrites", facts->overwrites);
  put_outline(writer, profile, facts->node, UINT32_MAX); // What began a recursion comes last.
  emheap_put(writer, "}");
}

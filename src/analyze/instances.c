#include "analyze/instances.h"

#include "analyze/notes.h"

// Returns how many cycles follow the warm-up. The first of the counts is from before any cycle.
static uint32_t read_counts(emheap_string text, uint32_t warmup, emheap_history *history) {
  uint32_t cycle = 0;
  double before = 0;
  for (size_t at = 0, index = 0;; at++, index++) {
    uint32_t count = 0;
    for (; at < text.size && text.bytes[at] >= '0' && text.bytes[at] <= '9'; at++) {
      count = 10 * count + (uint32_t)(text.bytes[at] - '0');
    }
    cycle += index > warmup;
    if (count != before) {
      emheap_history_add(history, cycle, count - before, count - before);
    }
    before = count;
    if (at == text.size || text.bytes[at] != ',') {
      return cycle;
    }
  }
}

emheap_buffer emheap_find_piled_instances(const emheap_recording *recording, uint32_t warmup,
                                          uint32_t *cycles) {
  emheap_buffer found = {0};
  for (uint32_t gauge = 0; gauge < EMHEAP_COUNT(emheap_text, recording->gauges); gauge++) {
    emheap_string text;
    if (!emheap_read_note(recording, gauge, EMHEAP_NOTE_INSTANCES, &text)) {
      continue;
    }
    emheap_history history = {0};
    emheap_trend_context context = {.cycles = read_counts(text, warmup, &history)};
    if (context.cycles >= EMHEAP_FEWEST_CYCLES) {
      context.noisy_count = emheap_is_noisy(&history, context.cycles);
      emheap_trend trend = emheap_judge_history(&history, &context);
      // An instance that is made late has risen once, and is no pile.
      if (trend.evidence != EMHEAP_LEVEL && trend.rises > 1) {
        emheap_growing_gauge pile = {
            .gauge = gauge, .per_cycle = trend.bytes, .rises = trend.rises};
        emheap_append(&found, &pile, sizeof pile);
        *cycles = context.cycles;
      }
    }
    emheap_buffer_free(&history.steps);
  }
  return found;
}

#include "analyze/uncaptured.h"

#include <stdlib.h>

#include "analyze/groups.h"
#include "analyze/history.h"

uint32_t *emheap_uncaptured_twins(const emheap_filter *filter) {
  const emheap_recording *recording = filter->recording;
  uint32_t stack_count = emheap_stack_count(recording);
  uint32_t *twins = emheap_new_array(stack_count, sizeof *twins);
  bool *lacks_callers = emheap_stacks_lacking_callers(recording);
  if (!lacks_callers) {
    return twins;
  }
  emheap_groups groups = {.grouping = EMHEAP_BY_WASM_LINE};
  uint32_t *group_of = emheap_group_stacks(&groups, filter);
  uint32_t *of_group = emheap_new_array(groups.paths.count, sizeof *of_group);
  emheap_metrics *at_end = emheap_metrics_at(recording, emheap_snapshot_count(recording));
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    if (group_of[stack] && lacks_callers[stack] && at_end[stack].metrics[EMHEAP_TOTAL_BLOCKS] > 0) {
      of_group[group_of[stack]] = stack;
    }
  }
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    twins[stack] = of_group[group_of[stack]];
  }
  free(at_end);
  free(of_group);
  free(group_of);
  free(lacks_callers);
  emheap_groups_free(&groups);
  return twins;
}

// How strongly some captured blocks point at their caller. A tidy caller's captured blocks can
// rise by chance too, but they are young, or others like them have died.
typedef enum { NO_GAIN, GAINED, GAINED_AND_NONE_DIED, KEPT_FOR_A_CYCLE } evidence;

typedef struct {
  evidence evidence;
  double bytes, blocks;
} gain;

static gain gain_of(const emheap_history *history, uint32_t last_cycle) {
  gain found = {0};
  double earlier_blocks = 0;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_step, history->steps); i++) {
    const emheap_step *step = &EMHEAP_ITEMS(emheap_step, history->steps)[i];
    if (step->cycle > 0) {
      found.bytes += step->figures[EMHEAP_STEP_BYTES];
      found.blocks += step->figures[EMHEAP_STEP_BLOCKS];
      earlier_blocks += step->cycle < last_cycle ? step->figures[EMHEAP_STEP_BLOCKS] : 0;
    }
  }
  if (found.blocks > 0 && found.bytes >= 0) {
    evidence without_deaths = earlier_blocks > 0 ? KEPT_FOR_A_CYCLE : GAINED_AND_NONE_DIED;
    found.evidence = history->deaths > 0 ? GAINED : without_deaths;
  }
  return found;
}

// By stack: each captured twin's own gain, and for an uncaptured stack the sum of its best twins'.
static gain *find_gains(const emheap_recording *recording, const emheap_cycles *cycles,
                        const uint32_t *twins) {
  uint32_t stack_count = emheap_stack_count(recording);
  bool *lacks_callers = emheap_stacks_lacking_callers(recording);
  uint32_t *history_of = emheap_new_array(stack_count, sizeof *history_of);
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    history_of[stack] = twins[stack] && !lacks_callers[stack] ? stack : 0;
  }
  emheap_history *histories = emheap_new_array(stack_count, sizeof *histories);
  emheap_read_histories(recording, cycles, history_of, histories);
  gain *gains = emheap_new_array(stack_count, sizeof *gains);
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    if (history_of[stack]) {
      gain own = gains[stack] = gain_of(&histories[stack], cycles->count);
      gain *sum = &gains[twins[stack]];
      if (own.evidence == sum->evidence) {
        *sum = (gain){own.evidence, sum->bytes + own.bytes, sum->blocks + own.blocks};
      } else if (own.evidence > sum->evidence) {
        *sum = own;
      }
    }
    emheap_buffer_free(&histories[stack].steps);
  }
  free(histories);
  free(history_of);
  free(lacks_callers);
  return gains;
}

emheap_ranking emheap_share_among_callers(const emheap_recording *recording, emheap_ranking growth,
                                          const emheap_cycles *cycles, const uint32_t *twins) {
  bool has_uncaptured = false;
  for (uint32_t i = 0; i < growth.count; i++) {
    has_uncaptured |= twins[growth.items[i].stack] != 0;
  }
  if (!has_uncaptured) {
    return growth;
  }
  uint32_t stack_count = emheap_stack_count(recording);
  gain *gains = find_gains(recording, cycles, twins);
  emheap_ranked_stack *whole = emheap_new_array(stack_count, sizeof *whole);
  for (uint32_t i = 0; i < growth.count; i++) {
    whole[growth.items[i].stack] = growth.items[i];
  }
  emheap_ranked_stack *items = emheap_new_array(stack_count, sizeof *items);
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    uint32_t twin = twins[stack];
    gain own = gains[stack];
    gain sum = gains[twin];
    if (sum.evidence == NO_GAIN) {
      items[stack] = whole[stack];
    } else if (stack != twin && own.evidence == sum.evidence && whole[twin].stack) {
      double share = own.blocks / sum.blocks;
      items[stack] = whole[twin];
      items[stack].stack = stack;
      items[stack].metrics[EMHEAP_LIVE_BLOCKS] *= share;
      items[stack].metrics[EMHEAP_LIVE_BYTES] *= sum.bytes > 0 ? own.bytes / sum.bytes : share;
      items[stack].score = emheap_bytes_or_blocks(items[stack].metrics);
    }
  }
  free(whole);
  free(gains);
  free(growth.items);
  return emheap_rank(items, stack_count);
}

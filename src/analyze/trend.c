#include "analyze/trend.h"

#include <math.h>

// The chance that the noise in any of a clean app's histories is taken for growth, by one test.
static const double FALSE_ALARM = 0.001;

enum {
  // A high-water mark sets 0.7 new records in the late cycles on average, however many those are.
  STEADY_LATE_RISES = 4,
  // Over all cycles it seldom sets this many, and then they get smaller.
  FREQUENT_RISES = 5,
  FEWEST_PERIODIC_RISES = 3,
  // With fewer cycles than this, blocks that outlive the others prove nothing. With fewer deaths,
  // it is no surprise if a few do.
  FEWEST_SURVIVOR_CYCLES = 4,
  MANY_DEATHS = 30,
};

static bool is_slowing(const emheap_shape *shape) {
  return shape->late_gain / emheap_late_cycles(shape->cycles) <
         emheap_gain(shape) / shape->cycles / 2;
}

// Whether the rises ended too early for a leak that strikes at random.
static bool has_filled(const emheap_shape *shape) {
  if (shape->rises == shape->last_rise) { // It rose in every cycle until then.
    return shape->cycles - shape->last_rise >= 3;
  }
  double chance = 1; // that every rise comes by the cycle of the last one
  for (uint32_t i = 0; i < shape->rises; i++) {
    chance *= (double)(shape->last_rise - i) / (shape->cycles - i);
  }
  return shape->late_rises == 0 || chance < 2 * FALSE_ALARM;
}

// Whether the late rises are like the steps by which the whole value was reached. Those of a
// high-water mark are much smaller.
static bool has_large_late_rises(const emheap_shape *shape) {
  double mean_step = shape->last / (shape->rises + (shape->first > 0));
  return shape->late_gain / shape->late_rises >= 0.7 * mean_step;
}

static bool has_equal_steps(const emheap_shape *shape) {
  return shape->smallest_step >= 0.8 * shape->largest_step;
}

static bool rises_periodically(const emheap_shape *shape) {
  return shape->is_periodic && shape->rises >= FEWEST_PERIODIC_RISES &&
         (has_equal_steps(shape) || has_large_late_rises(shape) ||
          (shape->rises > FEWEST_PERIODIC_RISES && !is_slowing(shape)));
}

// Whether it grows as a vector's capacity does, and the next step is not overdue. One buffer may
// well be replaced by a larger one, but seldom by one of three times the size.
static bool is_multiplying(const emheap_shape *shape) {
  return shape->rises >= 2 && shape->last >= 3 * shape->first &&
         shape->last_step >= 0.3 * shape->last &&
         shape->last_rise > fmin(shape->cycles / 2.0, 0.4 * shape->cycles + 1);
}

// For a series that never falls.
static emheap_evidence judge_rises(const emheap_shape *shape, bool is_count) {
  if (shape->late_rises == 0 || has_filled(shape)) {
    return !is_count && is_multiplying(shape) ? EMHEAP_PERHAPS_GROWING : EMHEAP_LEVEL;
  }
  bool is_steady =
      shape->late_rises >= STEADY_LATE_RISES &&
      (!is_slowing(shape) || shape->late_rises >= 0.8 * emheap_late_cycles(shape->cycles));
  bool is_frequent = shape->rises >= FREQUENT_RISES && 2 * shape->rises >= shape->cycles &&
                     !is_slowing(shape) &&
                     (shape->rises > FREQUENT_RISES || shape->late_gain >= emheap_gain(shape) / 2);
  if (shape->rises == shape->cycles || is_steady || is_frequent || rises_periodically(shape)) {
    return EMHEAP_GROWING;
  }
  // Unlike a high-water mark, this has gained most of its value since the warm-up, and goes on.
  if (is_count && shape->rises >= STEADY_LATE_RISES && shape->last >= 3 * shape->first &&
      shape->late_gain >= emheap_gain(shape) / 6 && shape->last_rise + 2 >= shape->cycles) {
    return EMHEAP_PERHAPS_GROWING;
  }
  bool is_enough = is_count || (shape->rises >= 2 && shape->last >= 3 * shape->first);
  return is_enough && has_large_late_rises(shape) ? EMHEAP_PERHAPS_GROWING : EMHEAP_LEVEL;
}

static double allowed_chance(const emheap_trend_context *context) {
  return FALSE_ALARM / fmax(1, context->noisy_count);
}

// For a series that may be noise. Where blocks last for several cycles it is like a random walk,
// and only the changes are independent. Where all are replaced in each cycle, the values are.
static bool has_trend(const emheap_history *history, const emheap_shape *shape,
                      const emheap_trend_context *context) {
  uint32_t n = shape->cycles;
  double chance =
      emheap_chance_of(emheap_gain(shape) / n, shape->change_deviation / sqrt(n), n - 1);
  if (context->knows_ages && history->longest_life == 1 && emheap_gain(shape) > 0) {
    chance = fmin(chance, emheap_chance_of(shape->slope, shape->slope_error, n - 1));
  }
  if (shape->falls == 0) {
    chance = fmin(chance, ldexp(1, -(int)shape->rises));
  }
  // A buffer that is trimmed now and then, but by much less than it has gained.
  if (history->longest_life <= 1 && shape->falls > 0 && 5 * shape->falls <= n &&
      shape->rises >= 2 * FEWEST_PERIODIC_RISES && emheap_gain(shape) >= 0.7 * shape->risen &&
      shape->last >= 3 * shape->first) {
    chance = 0;
  }
  bool has_stopped = is_slowing(shape) || (shape->falls == 0 && has_filled(shape));
  return chance <= allowed_chance(context) && !has_stopped;
}

static emheap_evidence judge_blocks(const emheap_history *history, const emheap_shape *shape,
                                    const emheap_trend_context *context) {
  if (shape->falls > 0) {
    return has_trend(history, shape, context) ? EMHEAP_GROWING : EMHEAP_LEVEL;
  }
  // Blocks that last for some cycles pile up at first, ever more slowly.
  return history->longest_life > 1 && is_slowing(shape) ? EMHEAP_LEVEL : judge_rises(shape, true);
}

static emheap_evidence judge_bytes(const emheap_history *history, const emheap_shape *shape,
                                   const emheap_shape *blocks,
                                   const emheap_trend_context *context) {
  bool is_full_cache =
      history->longest_life > 1 && blocks->falls == 0 && blocks->rises > 1 && has_filled(blocks);
  if (is_full_cache) {
    return EMHEAP_LEVEL;
  }
  emheap_evidence evidence = shape->falls == 0 ? judge_rises(shape, false) : EMHEAP_LEVEL;
  // Where blocks are replaced now and then, the new ones can be larger several times by chance.
  double blocks_factor = fmax(1, blocks->last) / fmax(1, blocks->first);
  bool has_larger_blocks =
      shape->last >= 3 * shape->first * blocks_factor && (shape->first > 0 || blocks->last <= 2);
  bool is_regular = (shape->rises >= FEWEST_PERIODIC_RISES && has_equal_steps(shape)) ||
                    (blocks->highest < 2 && shape->rises >= FREQUENT_RISES + (shape->first == 0));
  // A few rises that came with more blocks are for the count to judge.
  bool may_be_chance = (history->longest_life > 1 && !is_regular && !has_larger_blocks) ||
                       (evidence == EMHEAP_PERHAPS_GROWING && emheap_gain(blocks) >= 2);
  if (evidence != EMHEAP_LEVEL && !may_be_chance) {
    return evidence;
  }
  bool is_noise = shape->falls > 0 || evidence != EMHEAP_LEVEL;
  return is_noise && has_trend(history, shape, context) ? EMHEAP_GROWING : EMHEAP_LEVEL;
}

static double rate_of(const emheap_shape *shape) {
  return fmax(0, shape->falls == 0 ? emheap_gain(shape) / shape->cycles : shape->slope);
}

static uint32_t oldest_age(const emheap_history *history, uint32_t cycles) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_step, history->steps); i++) {
    const emheap_step *step = &EMHEAP_ITEMS(emheap_step, history->steps)[i];
    if (step->cycle > 0 && step->figures[EMHEAP_STEP_KEPT_BLOCKS] >= 0.5) {
      return cycles - step->cycle + 1;
    }
  }
  return 0;
}

// Judges the blocks that are older than any block has been when it was freed. They also give the
// best figures for the growth, free of the noise of the others.
static void judge_survivors(emheap_trend *trend, const emheap_history *history, uint32_t cycles) {
  if (history->longest_life == 0 || history->longest_life + FEWEST_SURVIVOR_CYCLES > cycles) {
    return;
  }
  uint32_t old_cycles = cycles - history->longest_life;
  emheap_shape blocks = emheap_shape_of(history, EMHEAP_STEP_KEPT_BLOCKS, old_cycles);
  bool is_limit_sharp = history->deaths >= MANY_DEATHS && history->longest_life <= cycles / 4;
  emheap_evidence evidence =
      is_slowing(&blocks) && !is_limit_sharp ? EMHEAP_LEVEL : judge_rises(&blocks, true);
  bool is_enough = evidence == EMHEAP_GROWING && blocks.rises >= FEWEST_SURVIVOR_CYCLES &&
                   history->longest_life <= emheap_late_cycles(cycles);
  is_enough |=
      is_limit_sharp && blocks.rises > history->longest_life &&
      (evidence == EMHEAP_GROWING ||
       (evidence != EMHEAP_LEVEL && (history->longest_life == 1 || has_equal_steps(&blocks))));
  // The old entries of a cache that evicts at random are no growth: its count has no room for them.
  if (is_enough && trend->block_shape.highest - trend->block_shape.lowest >= emheap_gain(&blocks)) {
    emheap_shape bytes = emheap_shape_of(history, EMHEAP_STEP_KEPT_BYTES, old_cycles);
    trend->evidence = evidence > trend->evidence ? evidence : trend->evidence;
    if (trend->byte_shape.falls > 0 || trend->block_shape.falls > 0) {
      trend->bytes = rate_of(&bytes);
      trend->blocks = rate_of(&blocks);
      trend->is_slowing = false;
    }
  }
}

// Where blocks die at every age, none outlives the others for certain. But a leak leaves as many
// blocks from each early cycle as the count gains in a cycle, and a population that is only
// settling down leaves fewer. Returns the evidence with that taken into account.
static emheap_evidence weigh_old_blocks(emheap_trend *trend, const emheap_history *history) {
  const emheap_shape *blocks = &trend->block_shape;
  uint32_t n = blocks->cycles;
  if (history->longest_life <= n / 2 || n < 2 * FEWEST_SURVIVOR_CYCLES || emheap_gain(blocks) < 2 ||
      (blocks->falls == 0 && has_equal_steps(blocks))) {
    return trend->evidence;
  }
  emheap_shape old = emheap_shape_of(history, EMHEAP_STEP_KEPT_BLOCKS, n / 3);
  double old_share = emheap_gain(&old) / old.cycles / (emheap_gain(blocks) / n);
  // More but smaller entries in a cache that has a limit in bytes are no growth either.
  double bytes_share = emheap_gain(&trend->byte_shape) / fmax(1, trend->byte_shape.last) /
                       (emheap_gain(blocks) / blocks->last);
  // A queue leaves no old blocks either, but when it falls behind it does not slow down.
  bool keeps_pace = emheap_gain(&old) == 0 &&
                    blocks->late_gain / emheap_late_cycles(n) >= 0.6 * emheap_gain(blocks) / n;
  trend->is_settling = old_share < 0.7 && !keeps_pace;
  if (trend->is_settling || (blocks->falls > 0 && bytes_share < 0.5)) {
    return EMHEAP_LEVEL;
  }
  bool is_piling_up = old_share >= 0.7 && old.rises == old.cycles &&
                      blocks->last >= 3 * blocks->first && emheap_gain(blocks) >= MANY_DEATHS &&
                      !is_slowing(blocks);
  return is_piling_up && trend->evidence == EMHEAP_LEVEL ? EMHEAP_PERHAPS_GROWING : trend->evidence;
}

bool emheap_is_noisy(const emheap_history *history, uint32_t cycles) {
  emheap_shape shape = emheap_shape_of(history, EMHEAP_STEP_BYTES, cycles);
  return shape.rises > 0 && shape.falls > 0;
}

// How many standard deviations a sampled gain must have.
static double sampling_deviations(const emheap_trend_context *context) {
  return sqrt(-2 * log(allowed_chance(context)));
}

// Only the blocks that came or went differ between the first estimate and the last. model/sampler.h
// gives each block of size s a variance of s² / (exp(s / interval) - 1).
double emheap_sampling_error(const emheap_history *history, const emheap_trend_context *context) {
  if (context->sample_interval == 0) {
    return 0;
  }
  emheap_shape live = emheap_shape_of(history, EMHEAP_STEP_BYTES, context->cycles);
  emheap_shape kept = emheap_shape_of(history, EMHEAP_STEP_KEPT_BYTES, context->cycles);
  emheap_shape blocks = emheap_shape_of(history, EMHEAP_STEP_BLOCKS, context->cycles);
  double changed =
      context->knows_ages ? 2 * emheap_gain(&kept) - emheap_gain(&live) : live.first + live.last;
  double size = blocks.highest > 0 ? fmax(1, live.highest / blocks.highest) : 1;
  double deviations = sampling_deviations(context);
  // That is too little for a few blocks, which may all have been missed at the start.
  double all_missed = changed > 0 ? deviations * deviations * context->sample_interval : 0;
  return fmax(all_missed,
              deviations * sqrt(fmax(0, changed) * size / expm1(size / context->sample_interval)));
}

static double could_hide(const emheap_shape *bytes, const emheap_trend_context *context) {
  uint32_t n = bytes->cycles;
  if (bytes->falls == 0) {
    return fmax(bytes->late_gain / emheap_late_cycles(n),
                has_filled(bytes) ? 0 : emheap_gain(bytes) / n);
  }
  double noise =
      emheap_errors_needed(allowed_chance(context), n - 1) * bytes->change_deviation / sqrt(n);
  // A buffer cannot have grown by more than there is.
  return fmin(noise + fmax(0, -emheap_gain(bytes) / n), bytes->last / n);
}

emheap_trend emheap_judge_history(const emheap_history *history,
                                  const emheap_trend_context *context) {
  uint32_t cycles = context->cycles;
  emheap_trend trend = {.byte_shape = emheap_shape_of(history, EMHEAP_STEP_BYTES, cycles),
                        .block_shape = emheap_shape_of(history, EMHEAP_STEP_BLOCKS, cycles),
                        .oldest_age = UINT32_MAX};
  const emheap_shape *bytes = &trend.byte_shape;
  const emheap_shape *blocks = &trend.block_shape;
  // A sampled block's weight depends on its size, so a count that one block explains is noise.
  bool is_count_noise =
      context->sample_interval > 0 && history->longest_life > 0 && emheap_gain(blocks) < 2;
  emheap_evidence by_blocks =
      is_count_noise ? EMHEAP_LEVEL : judge_blocks(history, blocks, context);
  emheap_evidence by_bytes = judge_bytes(history, bytes, blocks, context);
  trend.evidence = by_blocks > by_bytes ? by_blocks : by_bytes;
  emheap_evidence weighed = weigh_old_blocks(&trend, history);
  by_blocks = weighed > trend.evidence ? weighed : by_blocks;
  trend.evidence = weighed;
  const emheap_shape *shown = by_blocks >= by_bytes ? blocks : bytes;
  trend.rises = shown->rises;
  trend.is_slowing = is_slowing(shown) && !(bytes->falls == 0 && is_multiplying(bytes));
  trend.has_filled = blocks->falls == 0 && blocks->rises > 1 && has_filled(blocks);
  trend.blocks = by_blocks != EMHEAP_LEVEL || blocks->falls == 0 ? rate_of(blocks) : 0;
  trend.bytes = by_bytes != EMHEAP_LEVEL || bytes->falls == 0
                    ? rate_of(bytes)
                    : trend.blocks * bytes->last / fmax(1, blocks->last);
  judge_survivors(&trend, history, cycles);

  if (trend.evidence == EMHEAP_PERHAPS_GROWING && by_blocks != EMHEAP_LEVEL && blocks->falls == 0) {
    trend.oldest_age = oldest_age(history, cycles);
  }
  // A block from the last cycle alone may be about to be freed.
  bool is_too_young = trend.oldest_age <= (history->longest_life > 1 ? history->longest_life : 1);
  double sampling_error = emheap_sampling_error(history, context);
  bool is_work_in_hand =
      context->is_mid_work && trend.evidence == EMHEAP_PERHAPS_GROWING && trend.rises < 3;
  bool is_sampling_noise = trend.bytes * cycles < sampling_error ||
                           (trend.evidence == EMHEAP_PERHAPS_GROWING && sampling_error > 0 &&
                            bytes->late_gain < sampling_error);
  if (is_too_young || is_work_in_hand || is_sampling_noise) {
    trend.evidence = EMHEAP_LEVEL;
  }
  if (trend.evidence == EMHEAP_LEVEL) {
    trend.bytes = trend.blocks = 0;
    // Without any sample, a leak must still reach that many standard deviations of its own.
    double unsampled = pow(sampling_deviations(context), 2) * context->sample_interval;
    trend.could_hide = fmax(could_hide(bytes, context), fmax(sampling_error, unsampled) / cycles);
  }
  return trend;
}

#include "runtime/unwind/capture_policy.h"

// The app earns one part in TIME_SHARE of its time. A capture that seems to take more than
// LONGEST_CAPTURE was interrupted, as by the garbage collector or a debugger.
enum { TIME_SHARE = 25, FULL_CREDIT = 20, MARK_CREDIT = 2, MOST_DEBT = 100, LONGEST_CAPTURE = 2 };

enum { COSTLY_SHARE = 4, COSTLY_EXCESS = 400, COSTLY_CAPTURES = 20 * 1000 };

// In blocks. A run has up to MOST_LAPS laps, and the first wait is FIRST_WAIT laps long.
enum { FIRST_BLOCKS = 16, SMALLEST_PILE = 4, LARGEST_SWING = 64 };
enum { SHORTEST_LAP = 16, LONGEST_LAP = 4096, MOST_LAPS = 4, CHEAP_RUN = 1024 };
enum { FIRST_WAIT = 256, WAIT_GROWTH = 4 };

// A "total" is how many blocks the stack has ever counted.
typedef struct {
  uint64_t level;          // the live blocks above which a pile is measured
  uint64_t total_at_level; // when the live blocks were last no higher
  uint64_t total_at_run;   // the latest one
  uint64_t wait;           // blocks from that run to the next
  uint64_t live_in_twins;  // as that run began
  uint32_t mark_count;     // the policy's, then
  uint32_t next_twin;      // A list of ids runs from the uncaptured stack through its twins.
  uint16_t lap;
  uint16_t run_left;
  uint8_t first_blocks; // how many have been captured
  bool is_twin;
} known_stack;

// NULL when the arena has run out.
static known_stack *known_of(emheap_capture_policy *policy, const emheap_profile *profile,
                             uint32_t id) {
  return emheap_vector_reserve(&policy->stacks, profile->arena, id + 1, sizeof(known_stack))
             ? emheap_vector_item(&policy->stacks, id, sizeof(known_stack))
             : NULL;
}

static uint64_t metric_of(const emheap_profile *profile, uint32_t id, emheap_metric metric) {
  const emheap_stack_stats *stack = emheap_stack_stats_at(&profile->stacks, id);
  return emheap_profile_round(profile, stack->heap, stack->counts.metrics[metric]);
}

static uint64_t live_in_twins(const emheap_capture_policy *policy, const emheap_profile *profile,
                              const known_stack *known) {
  uint64_t sum = 0;
  while (known->next_twin) {
    sum += metric_of(profile, known->next_twin, EMHEAP_LIVE_BLOCKS);
    known = emheap_vector_item(&policy->stacks, known->next_twin, sizeof *known);
  }
  return sum;
}

static double at_most(double value, double limit) { return value < limit ? value : limit; }
static double at_least(double value, double limit) { return value > limit ? value : limit; }

void emheap_policy_earn(emheap_capture_policy *policy, double now) {
  double elapsed = at_least(now - policy->time, 0);
  policy->time = now;
  policy->credit = at_most(policy->credit + elapsed / (double)TIME_SHARE, FULL_CREDIT);
  policy->is_backed_off &= policy->credit < policy->resume_credit;
  policy->excess = at_least(policy->excess - elapsed / (double)COSTLY_SHARE, 0);
  policy->captures_in_excess = policy->excess > 0 ? policy->captures_in_excess : 0;
}

void emheap_policy_charge(emheap_capture_policy *policy, double began, double ended) {
  double cost = at_most(at_least(ended - began, 0), LONGEST_CAPTURE);
  emheap_policy_earn(policy, ended);
  policy->credit = at_least(policy->credit - cost, -MOST_DEBT);
  policy->excess += cost;
  policy->captures_in_excess++;
  if (policy->credit < 0 && !policy->is_backed_off) {
    double uniform = (double)(emheap_random_next(&policy->random) >> 11) * 0x1p-53;
    policy->is_backed_off = true;
    policy->resume_credit = (double)FULL_CREDIT * (1 + 3 * uniform) / 4;
  }
}

void emheap_policy_note_mark(emheap_capture_policy *policy) {
  policy->mark_count++;
  policy->credit = at_least(policy->credit, MARK_CREDIT);
  policy->is_backed_off = false;
}

static void begin_run_if_due(const emheap_capture_policy *policy, const emheap_profile *profile,
                             known_stack *known, uint32_t id) {
  uint64_t live = metric_of(profile, id, EMHEAP_LIVE_BLOCKS);
  uint64_t total = metric_of(profile, id, EMHEAP_TOTAL_BLOCKS);
  if (live <= known->level) {
    // Small swings must not pass for piles, and a level that has drained must not hide one.
    uint64_t highest = 2 * live + LARGEST_SWING;
    known->level = known->level < highest ? known->level : highest;
    known->total_at_level = total;
    return;
  }
  uint64_t waited = total - known->total_at_run;
  bool has_waited = waited >= known->wait ||
                    (known->mark_count != policy->mark_count && waited >= known->total_at_run);
  if (live - known->level < SMALLEST_PILE || !has_waited) {
    return;
  }
  uint64_t lap = SHORTEST_LAP + (total - known->total_at_level) / (live - known->level);
  known->lap = (uint16_t)(lap < LONGEST_LAP ? lap : LONGEST_LAP);
  known->run_left = (uint16_t)(MOST_LAPS * known->lap);
  known->wait = known->wait ? WAIT_GROWTH * waited : (uint64_t)FIRST_WAIT * known->lap;
  known->live_in_twins = live_in_twins(policy, profile, known);
  known->level = live;
  known->total_at_level = known->total_at_run = total;
  known->mark_count = policy->mark_count;
}

// The first lap is always whole, because a tidy caller's blocks may be live for a while too. A run
// that is still cheap also goes on, in case a second caller leaks.
static bool may_end_run(const known_stack *known) {
  int done = MOST_LAPS * known->lap - known->run_left;
  return done >= known->lap && done >= CHEAP_RUN && done % SHORTEST_LAP == 0;
}

bool emheap_policy_wants(emheap_capture_policy *policy, const emheap_profile *profile,
                         const emheap_stack_stats *stack) {
  known_stack *known = known_of(policy, profile, stack->id);
  if (!known) {
    return false;
  }
  if (known->first_blocks < FIRST_BLOCKS) {
    known->first_blocks++;
    return true;
  }
  if (known->run_left == 0) {
    begin_run_if_due(policy, profile, known, stack->id);
  } else if (may_end_run(known) && live_in_twins(policy, profile, known) > known->live_in_twins) {
    known->run_left = 0;
  }
  bool is_in_run = known->run_left > 0;
  known->run_left -= is_in_run;
  return is_in_run;
}

void emheap_policy_note_twin(emheap_capture_policy *policy, const emheap_profile *profile,
                             const emheap_stack_stats *uncaptured, const emheap_stack_stats *twin) {
  known_stack *first = known_of(policy, profile, uncaptured->id);
  known_stack *added = known_of(policy, profile, twin->id);
  if (first && added && added != first && !first->is_twin && !added->is_twin && !added->next_twin) {
    added->is_twin = true;
    added->next_twin = first->next_twin;
    first->next_twin = twin->id;
    first->live_in_twins += metric_of(profile, twin->id, EMHEAP_LIVE_BLOCKS);
  }
}

bool emheap_policy_is_costly(const emheap_capture_policy *policy) {
  return policy->excess > (double)COSTLY_EXCESS && policy->captures_in_excess > COSTLY_CAPTURES;
}

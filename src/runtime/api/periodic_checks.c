#include "runtime/api/periodic_checks.h"

#include <errno.h>

#include "runtime/api/snapshots.h"
#include "runtime/inspect/heap_growth.h"
#include "runtime/unwind/auto_callers.h"

// The allocations between two checks. With a snapshot interval, the clock is read at every
// allocation while allocations are far apart, and less and less often while they are not.
enum { GAP_WITHOUT_INTERVAL = 4096, LONGEST_GAP = 64, FAR_APART_MILLISECONDS = 1 };

// Snapshots of a large heap come less often than asked, so that they take at most one part in this
// of the app's time.
enum { TIME_SHARE = 10 };

// Written under the global lock.
static double interval;
static double next_snapshot_time;
static double limit_bytes;

void emheap_set_snapshot_interval(double milliseconds) {
  if (emheap_lock()) {
    interval = milliseconds;
    next_snapshot_time = 0;
    emheap_unlock();
  }
}

// A sampled heap's usage is a fixed-point number.
static int64_t as_heap_usage(double bytes) {
  return (int64_t)(emheap_state.profile.sample_interval ? bytes * (1 << EMHEAP_FRACTION_BITS)
                                                        : bytes);
}

void emheap_set_live_limit(double bytes) {
  if (emheap_lock()) {
    limit_bytes = bytes;
    emheap_state.limit = bytes > 0 ? as_heap_usage(bytes) : INT64_MAX;
    emheap_unlock();
  }
}

static void check_limit(void) {
  if (!emheap_lock()) {
    return;
  }
  int64_t live = emheap_malloc_usage()->live;
  double limit = limit_bytes;
  bool passed = live > emheap_state.limit;
  if (passed) {
    emheap_state.limit = INT64_MAX;
  }
  emheap_unlock();
  if (passed) {
    emheap_js_limit_passed(limit,
                           (double)emheap_profile_round(&emheap_state.profile, 0, (uint64_t)live));
  }
}

// Of several threads that find a snapshot due, this is true for one.
static bool claim_snapshot(double now, double wait) {
  if (!emheap_lock()) {
    return false;
  }
  bool due = now >= next_snapshot_time;
  if (due) {
    next_snapshot_time = now - next_snapshot_time < wait ? next_snapshot_time + wait : now + wait;
  }
  emheap_unlock();
  return due;
}

static void check_clock(emheap_thread *thread) {
  double now = emheap_js_now();
  bool far_apart = now - thread->time_of_last_checks > (double)FAR_APART_MILLISECONDS;
  int32_t gap = far_apart ? 0 : 2 * thread->allocations_between_checks + 1;
  thread->time_of_last_checks = now;
  thread->allocations_between_checks = gap < LONGEST_GAP ? gap : LONGEST_GAP;
  thread->allocations_until_checks = thread->allocations_between_checks;
  if (now < next_snapshot_time || !claim_snapshot(now, interval)) {
    return;
  }
  emheap_take_snapshot(NULL, false);
  double earliest = now + (double)TIME_SHARE * (emheap_js_now() - now);
  if (emheap_lock()) {
    next_snapshot_time = earliest > next_snapshot_time ? earliest : next_snapshot_time;
    emheap_unlock();
  }
}

void emheap_run_periodic_checks(emheap_thread *thread, size_t request) {
  int saved = errno;
  thread->allocations_until_checks = GAP_WITHOUT_INTERVAL;
  if (thread->grown_bytes || emheap_memory_size() > emheap_state.known_memory_size) {
    emheap_charge_growth(thread, request);
  }
  if (!EMHEAP_MINIMAL && interval > 0 && !emheap_state.is_waiting) {
    check_clock(thread);
  }
  if (emheap_malloc_usage()->live > emheap_state.limit) {
    check_limit();
  }
  emheap_review_callers(thread);
  errno = saved;
}

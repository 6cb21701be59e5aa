#include "track/watch.h"

#include <errno.h>

#include "track/js.h"
#include "track/program_break.h"
#include "track/record.h"
#include "track/stats.h"

// The clock is read at every allocation while those are slow, and at up to one in 64 while not.
enum { IDLE_STRIDE = 4096, LONGEST_STRIDE = 64, SLOW_MILLISECONDS = 1 };

// Snapshots of a large heap come less often than asked, rather than take over the app's time.
enum { TIME_SHARE = 10 };

static double interval;
static double next_due;
static double limit_bytes;

static int64_t scaled(double bytes) {
  return (int64_t)(emheap_state.profile.sample_interval ? bytes * (1 << EMHEAP_FRACTION_BITS)
                                                        : bytes);
}

void emheap_watch_interval(double milliseconds) {
  emheap_lock();
  interval = milliseconds;
  next_due = 0;
  emheap_unlock();
}

void emheap_watch_limit(double bytes) {
  emheap_lock();
  limit_bytes = bytes;
  emheap_state.limit = bytes > 0 ? scaled(bytes) : INT64_MAX;
  emheap_unlock();
}

static void check_limit(void) {
  const emheap_profile *profile = &emheap_state.profile;
  emheap_lock();
  int64_t live = profile->ledger.heaps[0].live;
  double limit = limit_bytes;
  bool crossed = live > emheap_state.limit;
  if (crossed) {
    emheap_state.limit = INT64_MAX;
  }
  emheap_unlock();
  if (crossed) {
    emheap_js_event(EMHEAP_EVENT_LIMIT, limit,
                    (double)emheap_profile_whole(profile, 0, (uint64_t)live));
  }
}

static bool claim_turn(double now, double wait) {
  emheap_lock();
  bool due = now >= next_due;
  if (due) {
    next_due = now - next_due < wait ? next_due + wait : now + wait;
  }
  emheap_unlock();
  return due;
}

static void check_clock(emheap_thread *thread) {
  double now = emheap_js_now();
  bool slow = now - thread->last_look > (double)SLOW_MILLISECONDS;
  thread->last_look = now;
  thread->stride = slow ? 0 : 2 * thread->stride + 1;
  thread->stride = thread->stride < LONGEST_STRIDE ? thread->stride : LONGEST_STRIDE;
  thread->countdown = thread->stride;
  if (now < next_due || !claim_turn(now, interval)) {
    return;
  }
  emheap_take_snapshot(NULL, false);
  double earliest = now + (double)TIME_SHARE * (emheap_js_now() - now);
  emheap_lock();
  next_due = earliest > next_due ? earliest : next_due;
  emheap_unlock();
}

void emheap_look_around(emheap_thread *thread, size_t request) {
  int saved = errno;
  thread->countdown = IDLE_STRIDE;
  if (thread->grown_bytes || emheap_memory_size() > emheap_state.memory_seen) {
    emheap_note_growth(thread, request);
  }
  if (interval > 0) {
    check_clock(thread);
  }
  if (emheap_state.profile.ledger.heaps[0].live > emheap_state.limit) {
    check_limit();
  }
  errno = saved;
}

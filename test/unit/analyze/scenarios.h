// Families of apps whose verdict is known. A seed picks each app's sizes, lifetimes and callers.
// Every app also has a background of unrelated stacks that come and go.
#ifndef SCENARIOS_H
#define SCENARIOS_H

#include "analyze/simulated_app.h"

enum { SLOTS = 4096, LEAK = 1, OTHER = 2, BACKGROUND = 100 }; // The last three are sites.

// The state of one run. The parameters are drawn anew for each.
static struct {
  int cycle; // from 0
  int count, rate, period, phase, callers;
  uint64_t size;
  block blocks[SLOTS];
  int ends[SLOTS]; // the cycle in which a block is to be freed
  uint64_t sizes[SLOTS];
  int next;
  uint64_t used, capacity;
  block background[16];
  int background_count;
} run;

static int between(int low, int high) {
  return low + (int)random_below((uint64_t)high - (uint64_t)low + 1);
}
static uint64_t any_size(void) { return run.size / 4 + 1 + random_below(2 * run.size); }
static int any_caller(void) { return between(1, run.callers); }
static bool is_due(void) { return run.cycle % run.period == run.phase; }

static void draw_parameters(void) {
  memset(&run, 0, sizeof run);
  run.count = between(20, 200);
  run.rate = between(3, 20);
  run.period = between(2, 4);
  run.phase = between(0, run.period - 1);
  run.callers = between(2, 5);
  run.size = 16ULL << between(0, 9);
  run.background_count = between(0, 16);
}

static void run_background(void) {
  for (int i = 0; i < run.background_count; i++) {
    if (i % 2 == 0 || run.cycle == 0 || random_below(3) == 0) {
      replace(&run.background[i], BACKGROUND + i / 2, 1, 100 + random_below(5000));
    }
  }
}

// ---- Parts

static void replace_all(int count, int site) {
  for (int i = 0; i < count; i++) {
    replace(&run.blocks[i], site, 1, any_size());
  }
}

// Allocates `births` blocks that each last from 1 to `longest` cycles, and frees those that are
// due.
static void come_and_go(int site, int births, int longest) {
  for (int i = 0; i < SLOTS / 4; i++) {
    if (run.blocks[i] && run.ends[i] == run.cycle) {
      release(&run.blocks[i]);
    }
    if (!run.blocks[i] && births-- > 0) {
      run.blocks[i] = allocate(site, 1, any_size());
      run.ends[i] = run.cycle + between(1, longest);
    }
  }
}

static void push(int site, int caller, uint64_t bytes, double factor) {
  run.used += bytes;
  while (run.used > run.capacity) {
    run.capacity = run.capacity ? (uint64_t)((double)run.capacity * factor) + 1 : 8;
    replace(&run.blocks[0], site, caller, run.capacity);
  }
}

static void shrink_backlog(int site) {
  for (int i = 0; run.cycle == 0 && i < 40 * run.rate; i++) {
    run.blocks[i] = allocate(site, 2, any_size());
  }
  for (int i = between(run.rate / 2 + 2, run.rate + 2); i > 0; i--) {
    release(&run.blocks[run.next++]);
  }
}

// ---- These leak, at the site LEAK.

static void steady(void) { allocate(LEAK, 1, run.size); }

static void random_amounts(void) {
  for (int i = between(1, run.rate); i > 0; i--) {
    allocate(LEAK, any_caller(), any_size());
  }
}

static void every_few_cycles(void) {
  for (int i = is_due() ? run.rate : 0; i > 0; i--) {
    allocate(LEAK, 1, any_size());
  }
}

static void most_cycles(void) {
  if (random_below(10) < 7) {
    allocate(LEAK, 1, any_size());
  }
}

static void empty_blocks(void) {
  for (int i = 0; i < run.rate; i++) {
    allocate(LEAK, 1, 0);
  }
}

static void new_caller_each_cycle(void) { allocate(LEAK, run.cycle, any_size()); }

static void doubling_vector(void) {
  push(LEAK, any_caller(), run.count % 2 ? run.size : any_size(), run.rate % 2 ? 2 : 1.5);
}

static void shared_buffer(void) {
  replace(&run.blocks[0], LEAK, any_caller(), run.used += any_size());
}

static void buffer_of_two_sites(void) {
  replace(&run.blocks[0], run.cycle % 2 ? LEAK : OTHER, 1, run.used += any_size());
}

static void occasional_append(void) {
  if (is_due()) {
    replace(&run.blocks[0], LEAK, 1, run.used += run.size);
  }
}

static void large_log(void) {
  run.used += run.cycle == 0 ? 100 * run.size : 0;
  if (run.cycle == 0 || random_below(10) < 9) {
    replace(&run.blocks[0], LEAK, 1, run.used += any_size());
  }
}

static void trimmed_log(void) {
  run.used = run.cycle % 6 == run.period + 1 ? run.used - run.size : run.used + run.size;
  replace(&run.blocks[0], LEAK, 1, run.used);
}

static void queue_falls_behind(void) {
  static int oldest;
  oldest = run.cycle == 0 ? 0 : oldest;
  for (int i = between(2 * run.rate, 3 * run.rate); i > 0; i--) {
    run.blocks[run.next++] = allocate(LEAK, 1, any_size());
  }
  for (int i = between(run.rate, run.rate * 3 / 2); i > 0; i--) {
    release(&run.blocks[oldest++]);
  }
}

static void some_never_released(void) {
  come_and_go(LEAK, between(20, 60), 1);
  for (int i = between(20, 60); i > 0; i--) {
    if (random_below(20) == 0) {
      allocate(LEAK, 1, any_size());
    }
  }
}

static void growing_document(void) {
  replace(&run.blocks[0], LEAK, 1,
          (uint64_t)(50 + run.cycle) * run.size + random_below(run.size * 3 / 2));
}

static void drip_in_results(void) {
  replace_all(run.count, LEAK);
  allocate(LEAK, 1, 16);
}

static void drip_in_lifetimes(void) {
  come_and_go(LEAK, between(run.rate, 3 * run.rate), run.period - 1);
  allocate(LEAK, 1, any_size());
}

static void rare_drip_in_results(void) {
  come_and_go(LEAK, between(10, 10 + run.rate), 1);
  if (run.cycle % 3 == run.phase % 3) {
    allocate(LEAK, 1, any_size());
  }
}

static void drip_in_long_lives(void) {
  for (int i = 0; i < run.next; i++) {
    if (random_below(2)) {
      release(&run.blocks[i]);
    }
  }
  for (int i = between(5, 10); i > 0; i--) {
    run.blocks[run.next++] = allocate(LEAK, 1, any_size());
  }
  for (int i = between(5, 8); i > 0; i--) {
    allocate(LEAK, 1, any_size());
  }
}

static void drip_in_cache(void) {
  for (int i = run.cycle == 0 ? run.count : run.rate; i > 0; i--) {
    replace(&run.blocks[run.next++ % run.count], LEAK, 1, any_size());
  }
  allocate(LEAK, 1, 16);
}

static void drip_after_fill(void) {
  for (int i = run.cycle < run.period ? run.count : 1; i > 0; i--) {
    allocate(LEAK, 1, run.size);
  }
}

static void beside_backlog(void) {
  shrink_backlog(run.count % 2 ? LEAK : OTHER);
  allocate(LEAK, 1, any_size());
}

// ---- These do not.

static void latest_result(void) { replace(&run.blocks[0], OTHER, any_caller(), any_size()); }
static void several_results(void) { replace_all(run.rate, OTHER); }

static void occasional_result(void) {
  if (run.cycle == 0 || is_due()) {
    replace(&run.blocks[0], OTHER, 1, run.size + random_below(2 * run.size));
  }
}

static void many_stacks_of_results(void) {
  for (int i = 0; i < run.count; i++) {
    replace(&run.blocks[i], OTHER + i, 1, any_size());
  }
}

static void double_buffer(void) {
  replace(&run.blocks[run.cycle % 2], OTHER + run.cycle % 2 * (run.count % 2), 1, any_size());
}

static void full_cache(void) {
  for (int i = run.cycle == 0 ? run.count : run.rate; i > 0; i--) {
    replace(&run.blocks[run.next++ % run.count], OTHER, 1, any_size());
  }
}

static void random_eviction(void) {
  for (int i = run.cycle == 0 ? run.count : run.rate; i > 0; i--) {
    replace(&run.blocks[run.cycle == 0 ? i - 1 : between(0, run.count - 1)], OTHER, 1, any_size());
  }
}

static void cache_with_callers(void) {
  for (int i = run.cycle == 0 ? run.count : run.rate; i > 0; i--) {
    int caller = run.cycle == 0 && run.phase == 0 ? 0 : any_caller();
    replace(&run.blocks[run.next++ % run.count], OTHER, caller, any_size());
  }
}

static void cache_of_bytes(void) {
  static int oldest;
  oldest = run.cycle == 0 ? 0 : oldest;
  for (int i = run.cycle == 0 ? 2 * run.count : run.rate; i > 0; i--, run.next++) {
    run.used += run.sizes[run.next] = any_size();
    run.blocks[run.next] = allocate(OTHER, any_caller(), run.sizes[run.next]);
    for (; run.used > run.size * (uint64_t)run.count; oldest++) {
      run.used -= run.sizes[oldest];
      release(&run.blocks[oldest]);
    }
  }
}

static void slow_cache(void) {
  for (int i = run.cycle < 2 + run.count % 5 ? between(1, run.rate) : 0; i > 0; i--) {
    allocate(OTHER, any_caller(), any_size());
  }
}

static void cache_fills_then_turns(void) {
  for (int i = 0; i < run.rate; i++) {
    replace(&run.blocks[run.next++ % (run.rate * (3 + run.count % 5))], OTHER, 1, any_size());
  }
}

static void pool(void) {
  for (int wanted = between(run.count * 2 / 3, run.count); run.next < wanted; run.next++) {
    allocate(OTHER, 1, run.size);
  }
}

static void reused_vector(void) {
  run.used = 0;
  push(OTHER, 1, run.size * (uint64_t)between(run.count / 2, run.count), 2);
}

static void random_lifetimes(void) { come_and_go(OTHER, between(0, 2 * run.rate), run.period + 1); }

static void half_lives(void) {
  for (int i = 0; i < run.next; i++) {
    if (random_below((uint64_t)run.period) == 0) {
      release(&run.blocks[i]);
    }
  }
  for (int i = between(run.rate, 2 * run.rate); i > 0; i--) {
    run.blocks[run.next++] = allocate(OTHER, any_caller(), any_size());
  }
}

static void batches(void) {
  for (; is_due() && run.next > 0; run.next--) {
    release(&run.blocks[run.next - 1]);
  }
  for (int i = between(1, run.rate); i > 0; i--) {
    run.blocks[run.next++] = allocate(OTHER, 1, any_size());
  }
}

static void undo_stack(void) {
  int depth = between(0, run.count);
  for (; run.next > depth; run.next--) {
    release(&run.blocks[run.next - 1]);
  }
  for (; run.next < depth; run.next++) {
    run.blocks[run.next] = allocate(OTHER, 1, any_size());
  }
}

static void request_in_flight(void) {
  release(&run.blocks[0]);
  run.blocks[0] =
      random_below((uint64_t)run.rate) == 0 ? allocate(OTHER, any_caller(), any_size()) : 0;
}

typedef struct {
  const char *name;
  void (*cycle)(void);
  bool leaks;
} family;

static const family FAMILIES[] = {
    {"One block in every cycle", steady, true},
    {"Random amounts, from several callers", random_amounts, true},
    {"Every second, third or fourth cycle", every_few_cycles, true},
    {"In seven cycles of ten, at random", most_cycles, true},
    {"Blocks of no bytes", empty_blocks, true},
    {"From a new caller in each cycle", new_caller_each_cycle, true},
    {"A vector that doubles, or grows by half", doubling_vector, true},
    {"A buffer that several callers resize", shared_buffer, true},
    {"A buffer that two functions resize", buffer_of_two_sites, true},
    {"A buffer that grows every few cycles", occasional_append, true},
    {"A large buffer that grows a little in most cycles", large_log, true},
    {"A buffer that is trimmed by less than it gains", trimmed_log, true},
    {"A queue that falls behind", queue_falls_behind, true},
    {"One in twenty short-lived blocks", some_never_released, true},
    {"A document that grows by 2%, with noise", growing_document, true},
    {"16 bytes among results that are replaced", drip_in_results, true},
    {"One block among others that last 1 to 3 cycles", drip_in_lifetimes, true},
    {"One block in three cycles, among results", rare_drip_in_results, true},
    {"Several blocks among others with a half-life of a cycle", drip_in_long_lives, true},
    {"16 bytes among a full cache's entries", drip_in_cache, true},
    {"One block a cycle, after a cache has filled", drip_after_fill, true},
    {"Beside a shrinking backlog", beside_backlog, true},
    {"The latest result, from several callers", latest_result, false},
    {"Several results", several_results, false},
    {"A result that is replaced every few cycles", occasional_result, false},
    {"Results in 20 to 200 stacks", many_stacks_of_results, false},
    {"Double buffering", double_buffer, false},
    {"A full cache that evicts the oldest", full_cache, false},
    {"A full cache that evicts at random", random_eviction, false},
    {"A full cache with several callers", cache_with_callers, false},
    {"A cache with a limit in bytes", cache_of_bytes, false},
    {"A cache that fills in 2 to 6 cycles", slow_cache, false},
    {"A cache that fills in 3 to 7 cycles, and then evicts", cache_fills_then_turns, false},
    {"A pool that grows to the highest demand", pool, false},
    {"A vector that is cleared and used again", reused_vector, false},
    {"Blocks that last 1 to 5 cycles", random_lifetimes, false},
    {"Blocks with a half-life of 1 to 2.4 cycles", half_lives, false},
    {"Batches that are freed together", batches, false},
    {"An undo stack of random depth", undo_stack, false},
    {"A request that is sometimes in flight", request_in_flight, false},
};

#endif

#include "runtime/inspect/out_of_memory.h"

#include <errno.h>

#include "emheap.h"
#include "runtime/inspect/allocator_heap.h"
#include "runtime/inspect/stats.h"
#include "runtime/startup/startup.h"
#include "runtime/state/state.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/current_stack.h"

// Between a failure and the abort that it causes, the app may throw and print, and so allocate.
enum { ALLOCATIONS_BEFORE_ABORT = 100 };

// What an allocator keeps between its last free block and the program break, at most.
enum { TRAILER = 256 };

void emheap_report_failure(size_t size) {
  if (size == 0) {
    return;
  }
  emheap_thread *thread = emheap_started_thread();
  emheap_profile *profile = &emheap_state.profile;
  emheap_capture_late(thread, NULL);
  uint32_t node = emheap_current_node(thread);
  emheap_failure failure = {.happened = true, .node = node, .size = size};
  bool is_first = false;
  if (emheap_lock()) {
    failure.clock = emheap_allocation_clock();
    thread->failure = failure;
    static bool failed_without_tree;
    bool *has_failed = profile->ready ? &emheap_call_tree_node(&profile->tree, node)->has_failed
                                      : &failed_without_tree;
    is_first = !*has_failed;
    *has_failed = true;
    emheap_unlock();
  }

  int saved = errno;
  intptr_t refused = thread->refused_sbrk;
  thread->refused_sbrk = 0;
  thread->grown_bytes = 0;
  if (refused) {
    emheap_real_sbrk(refused);
  }
  if (is_first) {
    failure.is_reported = emheap_js_allocation_failed();
    // The app may yet abort for this failure, whatever the listeners have allocated meanwhile.
    failure.clock = emheap_allocation_clock();
    thread->failure = failure;
  }
  errno = saved;
}

// A free block at the program break can grow into the rest of the memory.
static void emheap_find_largest_free(uintptr_t start, uintptr_t end, void *context) {
  emheap_failure_facts *facts = context;
  uint64_t size = end - start;
  uintptr_t program_break = emheap_program_break();
  if (program_break - end <= TRAILER) {
    size += facts->memory_bytes - program_break;
  }
  if (size > facts->largest_free_block) {
    facts->largest_free_block = size;
  }
}

bool emheap_read_failure(emheap_failure_facts *facts) {
  const emheap_failure *failure = &emheap_started_thread()->failure;
  if (!failure->happened ||
      (emheap_allocation_clock() - failure->clock) / EMHEAP_SHARDS > ALLOCATIONS_BEFORE_ABORT) {
    return false;
  }
  emheap_stats stats;
  emheap_read_all_stats(&stats, sizeof stats);
  *facts = (emheap_failure_facts){.requested_bytes = failure->size,
                                  .free_bytes = stats.free_bytes,
                                  .largest_free_block = stats.memory_bytes - stats.sbrk_value,
                                  .memory_bytes = stats.memory_bytes,
                                  .node = failure->node,
                                  .is_repeat = failure->is_reported};
  emheap_visit_free_blocks(emheap_find_largest_free, facts);
  return true;
}

void emheap_forget_failure(void) { emheap_started_thread()->failure.happened = false; }

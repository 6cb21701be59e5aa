// Gives a bad free its call stack, and that of the block's first free where that can be known.
//
// Callers of free have no stamps, so both stacks come from the JS engine, which is too slow to ask
// at every free. Only a *watched* block's free is captured. JavaScript keeps the capture by the
// block's address, and it enters the call tree only if a bad free of that address follows. Watched
// are:
//
// - the first few blocks of each stack, which covers the objects that an app makes once;
// - a thread's next blocks after a bad free whose first free was not known, in case it repeats;
// - every block under stacks=verify.
//
// A kept capture is used only if the address cannot have been given out again since. Otherwise it
// could be the free of an earlier block.
#ifndef EMHEAP_RUNTIME_INSPECT_BAD_FREES_H
#define EMHEAP_RUNTIME_INSPECT_BAD_FREES_H

#include "runtime/blocks/live_heap.h"
#include "runtime/threads/thread.h"

// For a block that the slow path has just added. The caller holds the shard's lock.
void emheap_watch_if_chosen(emheap_thread *thread, emheap_live_heap *heap, uintptr_t address,
                            const emheap_stack_stats *stack);

// The caller of these two holds no lock.

// `stack` allocated the block, and `serial` is the latest of the block's shard.
void emheap_note_watched_free(emheap_thread *thread, uintptr_t address,
                              const emheap_stack_stats *stack, uint64_t serial);

// For a freed pointer that is not in the heap's table. It is a bad free if the table has every
// block.
void emheap_report_unknown_block(emheap_thread *thread, const emheap_live_heap *heap,
                                 uintptr_t address);

#endif

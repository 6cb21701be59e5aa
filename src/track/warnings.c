#include "track/warnings.h"

#include "track/js.h"

static const char *const MESSAGES[EMHEAP_CAUSE_COUNT] = {
    [EMHEAP_MARKER_FOLDED] = "The call tree is near its share of the table budget, so new stacks "
                             "have their recursion folded. Totals stay exact. To keep whole "
                             "stacks, link with a larger budget=.",
    [EMHEAP_MARKER_OMITTED] = "Some stacks are too deep to keep whole. They start at \"(outer "
                              "frames omitted)\". Totals stay exact.",
    [EMHEAP_MARKER_NOT_RECORDED] = "The table budget has no room for more stacks, so blocks from "
                                   "new ones are counted under \"(stack not recorded)\". Link with "
                                   "a larger budget=.",
    [EMHEAP_CAUSE_UNTRACKED] = "The table budget has run out, so the profile is incomplete: it "
                               "counts the blocks that it misses as untracked. The app is not "
                               "affected. Link with a larger budget=.",
    [EMHEAP_CAUSE_INTERRUPTED] = "A thread was stopped while its block was being counted, so the "
                                 "figures may be off by that block.",
    [EMHEAP_CAUSE_MISMATCH] = "A stamped stack differs from the engine's; stackMismatches counts "
                              "them. Link with stacks=engine to get the engine's.",
    [EMHEAP_CAUSE_CODE_MOVED] = "The wasm was changed after the link, so stacks may lack outer "
                                "frames, names and lines. Profile the wasm as emcc wrote it.",
    [EMHEAP_CAUSE_BAD_FREE] =
        "The app freed a pointer that is not a live block: a double free, or a pointer that did "
        "not come from malloc. The `misuses` counter has how often.",
    [EMHEAP_CAUSE_BAD_HEAP_FREE] = "emheap_heap_free was given a pointer that is not a live block "
                                   "of that heap. The `misuses` counter has how often.",
    [EMHEAP_CAUSE_HEAP_OVERLAP] =
        "emheap_heap_alloc was given a pointer that is still live in that heap, so the old block "
        "counts as freed. Call emheap_heap_free first.",
    [EMHEAP_CAUSE_UNKNOWN_HEAP] =
        "A call named an unknown heap, and was ignored. Use what emheap_heap_register returned.",
    [EMHEAP_CAUSE_NO_ROOM_FOR_HEAP] = "A custom heap is missing from the profile. There is room "
                                      "for 31, if the table budget allows.",
    [EMHEAP_CAUSE_LOST_MARK] = "A thread's mark is missing from the recording, because the table "
                               "budget had no room for it. Link with a larger budget=.",
};

uint32_t emheap_causes_told;

void emheap_warn_of_news(void) {
  emheap_lock();
  emheap_unlock_and_warn();
}

void emheap_warn_of_misuse(emheap_cause cause) {
  emheap_lock();
  emheap_state.misuses++;
  emheap_note_cause(cause);
  emheap_unlock_and_warn();
}

void emheap_warn_of_unknown_block(const emheap_live_heap *heap) {
  if (!heap->sample_interval && emheap_state.profile.untracked_blocks == 0) {
    emheap_warn_of_misuse(heap->number == 0 ? EMHEAP_CAUSE_BAD_FREE : EMHEAP_CAUSE_BAD_HEAP_FREE);
  }
}

void emheap_unlock_and_tell(uint32_t causes) {
  uint32_t untold = causes & ~emheap_causes_told;
  emheap_causes_told = causes;
  emheap_unlock();
  for (int cause = 0; cause < EMHEAP_CAUSE_COUNT; cause++) {
    if (untold >> cause & 1 && MESSAGES[cause]) {
      emheap_js_warn(MESSAGES[cause]);
    }
  }
}

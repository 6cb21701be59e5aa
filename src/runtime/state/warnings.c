#include "runtime/state/warnings.h"

#include "model/features.h"

static const char *const MESSAGES[EMHEAP_WARNING_COUNT] = {
    [EMHEAP_PLACEHOLDER_FOLDED] =
        "The call tree is near its share of the table budget, so new stacks "
        "have their recursion folded. Totals stay exact. To keep whole "
        "stacks, link with a larger budget=.",
    [EMHEAP_PLACEHOLDER_OMITTED] = "Some stacks are too deep to keep whole. They start at \"(outer "
                                   "frames omitted)\". Totals stay exact.",
    [EMHEAP_PLACEHOLDER_NOT_RECORDED] =
        "The table budget has no room for more stacks, so blocks from "
        "new ones are counted under \"(stack not recorded)\". Link with "
        "a larger budget=.",
    [EMHEAP_WARNING_UNTRACKED] = "The table budget has run out, so the profile is incomplete: it "
                                 "counts the blocks that it misses as untracked. The app is not "
                                 "affected. Link with a larger budget=.",
    [EMHEAP_WARNING_INTERRUPTED] = "A thread was stopped while its block was being counted, so the "
                                   "figures may be off by that block.",
    [EMHEAP_WARNING_CODE_MOVED] = "The wasm was changed after the link, so stacks may lack outer "
                                  "frames, names and lines. Profile the wasm as emcc wrote it.",
    [EMHEAP_WARNING_BAD_HEAP_FREE] =
        "emheap_heap_free was given a pointer that is not a live block "
        "of that heap. The `misuses` counter has how often.",
    [EMHEAP_WARNING_HEAP_OVERLAP] =
        "emheap_heap_alloc was given a pointer that is still live in that heap, so the old block "
        "counts as freed. Call emheap_heap_free first.",
    [EMHEAP_WARNING_UNKNOWN_HEAP] =
        "A call named an unknown heap, and was ignored. Use what emheap_heap_register returned.",
    [EMHEAP_WARNING_NO_ROOM_FOR_HEAP] = "A custom heap is missing from the profile. There is room "
                                        "for 31, if the table budget allows.",
#if EMHEAP_MINIMAL
    [EMHEAP_WARNING_NO_RECORDING] =
        "This build keeps no recording, so marks are ignored. Link with features=all.",
#else
    [EMHEAP_WARNING_MISMATCH] = "A stamped stack differs from the engine's; stackMismatches counts "
                                "them. Link with stacks=engine to get the engine's.",
    [EMHEAP_WARNING_BAD_FREE] =
        "The app freed a pointer that is not a live block: a double free, or a pointer that did "
        "not come from malloc. The `misuses` counter has how often.",
    [EMHEAP_WARNING_LOST_MARK] = "A thread's mark is missing from the recording, because the table "
                                 "budget had no room for it. Link with a larger budget=.",
    [EMHEAP_WARNING_SLOW_CALLERS] =
        "Capturing the JavaScript callers of every call into wasm is taking much of the app's "
        "time. Link with callers=auto, or call setCallers(\"auto\"): it still names those that "
        "leak.",
#endif
};

uint32_t emheap_printed_warnings;

void emheap_print_warnings(void) {
  if (emheap_lock()) {
    emheap_unlock_and_warn();
  }
}

void emheap_report_misuse(emheap_warning warning) {
  if (emheap_lock()) {
    emheap_state.misuses++;
    emheap_raise_warning(warning);
    emheap_unlock_and_warn();
  }
}

void emheap_unlock_and_print(uint32_t raised) {
  uint32_t unprinted = raised & ~emheap_printed_warnings;
  emheap_printed_warnings = raised;
  emheap_unlock();
  for (int warning = 0; warning < EMHEAP_WARNING_COUNT; warning++) {
    if (unprinted >> warning & 1 && MESSAGES[warning]) {
      emheap_js_warn(MESSAGES[warning]);
    }
  }
}

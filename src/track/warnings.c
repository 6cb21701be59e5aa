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
    [EMHEAP_CAUSE_MISMATCH] = "A stamped stack differs from the engine's; stackMismatches counts "
                              "them. Link with stacks=engine to get the engine's.",
};

uint32_t emheap_causes_told;

void emheap_warn_of(uint32_t causes) {
  uint32_t untold = causes & ~emheap_causes_told;
  emheap_causes_told = causes;
  for (int cause = 0; cause < EMHEAP_CAUSE_COUNT; cause++) {
    if (untold >> cause & 1) {
      emheap_js_warn(MESSAGES[cause]);
    }
  }
}

#include "analyze/bad_frees.h"

#include <stdlib.h>

#include "base/interner.h"

// `seen` gives the stacks of each item of the list the item's index + 1.
static void add(emheap_bad_frees *found, emheap_interner *seen, const emheap_bad_free *bad) {
  const uint32_t key[] = {bad->node, bad->first_node, bad->stack};
  uint32_t index = emheap_intern(seen, key, sizeof key) - 1;
  if (index == EMHEAP_COUNT(emheap_bad_free, found->list)) {
    emheap_append(&found->list, bad, sizeof *bad);
  } else {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a known key has its item
    EMHEAP_ITEMS(emheap_bad_free, found->list)[index].count += bad->count;
  }
  found->count += (double)bad->count;
}

emheap_bad_frees emheap_find_bad_frees(const emheap_view *view) {
  const emheap_recording *recording = view->filter.recording;
  uint32_t count =
      view->snapshot ? emheap_snapshot_at(recording, view->snapshot)->bad_free_count : 0;
  emheap_bad_frees found = {0};
  if (count == 0) {
    return found;
  }
  emheap_interner seen = {0};
  uint8_t *flags = emheap_flags_of_nodes(&view->filter);
  for (uint32_t i = 0; i < count; i++) {
    const emheap_bad_free *bad = &EMHEAP_ITEMS(emheap_bad_free, recording->bad_frees)[i];
    uint8_t own = flags[bad->node] | flags[bad->first_node] |
                  flags[bad->stack ? emheap_node_of(recording, bad->stack) : 0];
    if (emheap_selects_flags(&view->filter, own)) {
      add(&found, &seen, bad);
    } else if (emheap_selects_flags(&view->filter, (uint8_t)(own & ~EMHEAP_SUPPRESSED))) {
      found.suppressed += (double)bad->count;
    }
  }
  free(flags);
  emheap_interner_free(&seen);
  return found;
}

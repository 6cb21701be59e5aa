#include "export/bad_free_report.h"

#include "export/labels.h"
#include "model/stack_walk.h"

enum { FRAMES_SHOWN = 8, LONGEST_NAME_SHOWN = 100 };

// A terminal would act on a control character.
static const char *emheap_escape_controls(char character) {
  return character < ' ' || character == '\x7f' ? "?" : NULL;
}

static void put_stack(emheap_writer *writer, const emheap_profile *profile, const char *heading,
                      uint32_t node) {
  static const emheap_text_style STYLE = {emheap_escape_controls, LONGEST_NAME_SHOWN};
  emheap_put(writer, heading);
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame step;
  for (int i = 0; emheap_stack_walk_next(&walk, &step); i++) {
    if (i == FRAMES_SHOWN) {
      emheap_put(writer, "\n      \xe2\x80\xa6");
      break;
    }
    emheap_put(writer, "\n      at ");
    emheap_put_label(writer, &profile->frames, step.function, STYLE);
    emheap_put_line(writer, &profile->frames, step.frame, STYLE);
  }
}

void emheap_put_bad_free_report(emheap_writer *writer, const emheap_profile *profile,
                                const emheap_bad_free *bad, bool is_malloc) {
  put_stack(writer, profile, bad->stack ? "Double free" : "Double or invalid free", bad->node);
  if (bad->stack) {
    put_stack(writer, profile, "\n  The block was first freed", bad->first_node);
    put_stack(writer, profile, "\n  It was allocated",
              emheap_stack_stats_at(&profile->stacks, bad->stack)->node);
  } else if (is_malloc) {
    emheap_put(writer, "\n  No earlier free of it is known. stacks=verify keeps the stack of every "
                       "recent free.");
  }
}

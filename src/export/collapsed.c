// Collapsed stacks, as flamegraph.pl reads them: "root;…;leaf weight", for one metric.
#include "export/caveat.h"
#include "export/formats.h"
#include "export/text.h"
#include "model/stack_walk.h"

// The format has no escapes, so what would end a name or a line becomes something else.
static const char *emheap_escape_collapsed(char character) {
  if (character == ';') {
    return ":";
  }
  return character < ' ' ? " " : NULL;
}

typedef struct {
  emheap_writer *writer;
  const emheap_frames *frames;
  const char *separator;
} line_state;

static void emheap_put_collapsed_name(void *context, emheap_shown_frame step) {
  line_state *state = context;
  emheap_put(state->writer, state->separator);
  emheap_put_label(state->writer, state->frames, step.function,
                   (emheap_text_style){.escape = emheap_escape_collapsed});
  state->separator = ";";
}

void emheap_export_collapsed(emheap_writer *writer, emheap_snapshot *snapshot) {
  emheap_snapshot_merge_by_function(snapshot);
  uint32_t count = emheap_snapshot_rank(snapshot, snapshot->heap, snapshot->metric);
  for (uint32_t i = 0; i < count && !writer->failed; i++) {
    const emheap_snapshot_stack *stack = emheap_snapshot_ranked(snapshot, i);
    line_state state = {writer, &snapshot->profile->frames, ""};
    if (emheap_has_caveat(snapshot)) {
      emheap_put_caveat(writer, snapshot);
      state.separator = ";";
    }
    emheap_stack_visit_from_root(snapshot->profile, stack->node, emheap_put_collapsed_name, &state);
    emheap_put(writer, " ");
    emheap_put_number(writer, stack->metrics[snapshot->metric]);
    emheap_put(writer, "\n");
  }
}

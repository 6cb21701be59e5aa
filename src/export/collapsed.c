// Collapsed stacks, as flamegraph.pl reads them. Each stack is a line, with one metric:
//
//     main;load;malloc 4096
#include "export/formats.h"

// The format has no escapes, so what would end a name or a line becomes something else.
static const char *emheap_escape_collapsed(char character) {
  if (character == ';') {
    return ":";
  }
  return character < ' ' ? " " : NULL;
}

void emheap_export_collapsed(emheap_writer *writer, emheap_snapshot *snapshot) {
  // Labels have no source lines, so stacks that differ only in lines become one.
  emheap_snapshot_merge_by_function(snapshot);
  // The user has chosen the heap and the metric. Rank 0 is the stack with the most of that metric.
  uint32_t count = emheap_snapshot_rank(snapshot, snapshot->heap, snapshot->metric);
  for (uint32_t rank = 0; rank < count && !writer->failed; rank++) {
    const emheap_snapshot_stack *stack = emheap_snapshot_ranked(snapshot, rank);
    emheap_put_stack_labels(writer, snapshot, stack, ";", emheap_escape_collapsed);
    emheap_put(writer, " ");
    emheap_put_number(writer, stack->metrics[snapshot->metric]);
    emheap_put(writer, "\n");
  }
}

#include <math.h>
#include <stdio.h>

#include "export/text.h"
#include "query/query.h"

void emheap_put_figure(emheap_writer *answer, const char *before, double figure) {
  emheap_put(answer, before);
  if (figure == floor(figure) && fabs(figure) < 0x1p63) {
    emheap_put(answer, figure < 0 ? "-" : "");
    emheap_put_number(answer, (uint64_t)fabs(figure));
    return;
  }
  char text[32];
  (void)snprintf(text, sizeof text, "%.17g", figure);
  emheap_put(answer, text);
}

void emheap_put_figures(emheap_writer *answer, const char *before, const double *figures,
                        uint32_t count) {
  emheap_put(answer, before);
  emheap_put(answer, "[");
  for (uint32_t i = 0; i < count; i++) {
    emheap_put_figure(answer, i > 0 ? "," : "", figures[i]);
  }
  emheap_put(answer, "]");
}

void emheap_put_string(emheap_writer *answer, const char *before, emheap_string text) {
  emheap_put(answer, before);
  emheap_put(answer, "\"");
  emheap_put_text(answer, NULL, (emheap_text){.bytes = text.bytes, .size = (uint32_t)text.size},
                  (emheap_text_style){.escape = emheap_escape_json});
  emheap_put(answer, "\"");
}

emheap_table emheap_begin_table(const emheap_request *request, const char *before) {
  emheap_put(request->answer, before);
  emheap_put(request->answer, "[");
  return (emheap_table){request->answer, ""};
}

void emheap_put_row(emheap_table *rows, const double *cells, size_t size) {
  emheap_put_figures(rows->answer, rows->separator, cells, (uint32_t)(size / sizeof *cells));
  rows->separator = ",";
}

const char *emheap_end_table(const emheap_table *rows, const char *after) {
  emheap_put(rows->answer, "]");
  emheap_put(rows->answer, after);
  return NULL;
}

void emheap_put_stack(emheap_writer *answer, const char *before, const emheap_recording *recording,
                      uint32_t row) {
  const emheap_call_tree *tree = &recording->model.profile.tree;
  const char *separator = "";
  emheap_put(answer, before);
  emheap_put(answer, "[");
  for (uint32_t node = row ? emheap_stats_of(recording, row)->node : 0; node; separator = ",") {
    emheap_put_figure(answer, separator, emheap_call_tree_node(tree, node)->frame);
    node = emheap_call_tree_node(tree, node)->parent;
  }
  emheap_put(answer, "]");
}

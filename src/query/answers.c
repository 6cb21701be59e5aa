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

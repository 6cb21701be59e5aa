#include "analyze/notes.h"

#include <string.h>

static bool skip(emheap_string *text, const char *start) {
  if (!emheap_string_starts_with(*text, start)) {
    return false;
  }
  *text = (emheap_string){text->bytes + strlen(start), text->size - strlen(start)};
  return true;
}

bool emheap_read_note(const emheap_recording *recording, uint32_t gauge, emheap_note_kind kind,
                      emheap_string *text) {
  *text = emheap_recorded_text(recording, EMHEAP_ITEMS(emheap_text, recording->gauges)[gauge]);
  return skip(text, "note:") && skip(text, EMHEAP_NOTE_NAMES[kind]) && skip(text, ":");
}

bool emheap_has_note(const emheap_recording *recording, emheap_note_kind kind) {
  emheap_string text;
  for (uint32_t gauge = 0; gauge < EMHEAP_COUNT(emheap_text, recording->gauges); gauge++) {
    if (emheap_read_note(recording, gauge, kind, &text)) {
      return true;
    }
  }
  return false;
}

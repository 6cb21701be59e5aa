// The model of a note editor, which notes.html drives. It leaks one thumbnail for each note.
#include <emscripten.h>
#include <stdlib.h>

enum {
  TEXT_BYTES = 4000,
  THUMBNAIL_BYTES = 50 * 50 * 4,
  FONT_BYTES = 200000,
};

typedef struct {
  char *text;
  unsigned char *thumbnail;
} Note;

static unsigned char *font;
static Note current;

// A cache: it is filled for the first note, and kept for the others.
static void load_font(void) {
  if (!font) {
    font = calloc(1, FONT_BYTES);
  }
}

static unsigned char *draw_thumbnail(void) {
  load_font();
  return calloc(1, THUMBNAIL_BYTES);
}

EMSCRIPTEN_KEEPALIVE void open_note(void) {
  current.text = calloc(1, TEXT_BYTES);
  current.thumbnail = draw_thumbnail();
}

EMSCRIPTEN_KEEPALIVE void close_note(void) {
  free(current.text); // The bug: current.thumbnail is not freed.
  current = (Note){0};
}

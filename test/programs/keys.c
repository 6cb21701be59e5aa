// An app that takes every key for itself.
#include <emscripten/html5.h>
#include <stdlib.h>

#include "keep.h"

static EM_BOOL swallow(int type, const EmscriptenKeyboardEvent *event, void *unused) {
  (void)type;
  (void)event;
  (void)unused;
  return EM_TRUE;
}

FRAME static void leak(void) { keep(malloc(123456)); }

int main(void) {
  emscripten_set_keydown_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, NULL, EM_TRUE, swallow);
  leak();
  EM_ASM(document.title = "ready");
  return 0;
}

// An app with a leak that is neither its largest holder nor its busiest line.
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

enum { CACHE_BYTES = 60 * 1000 * 1000, FRAME_BYTES = 30000, CAPTION_BYTES = 2000 };

static void fill_cache(void) { keep(malloc(CACHE_BYTES)); }

static void decode_frame(void) { free(keep(malloc(FRAME_BYTES))); }

static void show_caption(void) {
  keep(malloc(CAPTION_BYTES)); // The leak.
}

EMSCRIPTEN_KEEPALIVE void advance(int frames) {
  for (int i = 0; i < frames; i++) {
    decode_frame();
    show_caption();
  }
}

int main(void) {
  fill_cache();
  return 0;
}

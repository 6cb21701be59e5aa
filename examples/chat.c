// A chat client, in two releases: build it with -DRELEASE=14 or -DRELEASE=15.
#include <emscripten.h>
#include <stdlib.h>

enum {
  RECEIPT_BYTES = 100,
  PREVIEW_BYTES = 2000,
  EMOJI_BYTES = 500000,
};

static char *receipt;
static char *preview;
static char *emoji;

// The bug in both releases: the last receipt is not freed.
static void send_receipt(void) { receipt = calloc(1, RECEIPT_BYTES); }

// The bug in release 1.5: nor is the last preview.
static void show_preview(void) { preview = calloc(1, PREVIEW_BYTES); }

// A cache: it is filled for the first message, and kept for the others.
static void load_emoji(void) { emoji = emoji ? emoji : calloc(1, EMOJI_BYTES); }

#ifndef RELEASE
#define RELEASE 15
#endif

EMSCRIPTEN_KEEPALIVE void receive_message(void) {
  send_receipt();
  if (RELEASE >= 15) {
    load_emoji();
    show_preview();
  }
}

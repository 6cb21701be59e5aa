// cycles PATTERN [COUNT]: repeats some work, with a mark after each cycle.
#include <emheap.h>
#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

FRAME static void churn(int count) {
  for (int i = 0; i < count; i++) {
    free(keep(malloc(100)));
  }
}

FRAME static void *lose(size_t size) { return keep(malloc(size)); }
FRAME static void *fill_cache(size_t size) { return keep(malloc(size)); }
FRAME static void *make_document(void) { return keep(malloc(1000)); }

static const char *pattern;

static int is(const char *name) { return strcmp(pattern, name) == 0; }

FRAME static void one_cycle(int cycle) {
  static void *shrinking[100];
  static void *buffer;
  churn(50);
  if (is("steady") || is("hidden")) {
    lose(16);
  }
  while (is("full") && lose(1000000)) {
  }
  if (is("rare") && cycle == 60) {
    lose(1000000);
  }
  for (int i = 0; cycle == 1 && i < 100; i++) {
    shrinking[i] = fill_cache(500);
  }
  if (is("hidden")) {
    free(shrinking[cycle]);
  }
  if (is("alternating")) {
    free(buffer);
    buffer = cycle % 2 ? lose(900) : NULL;
  }
}

// Of the 5 documents from between the first two marks, 3 outlive the third.
FRAME static void edit(void) {
  void *documents[9] = {0};
  for (int i = 0; i < 9; i++) {
    if (i == 2 || i == 7) {
      emheap_mark(i == 2 ? "opened" : "edited");
    }
    documents[i] = make_document();
    __asm__ volatile("" : "+r"(i));
  }
  free(documents[0]);
  free(documents[2]);
  free(documents[3]);
  emheap_mark("closed \"'<b>\x1b");
}

// One call, in which no timer can fire, with a peak that lasts no time at all.
FRAME static void spike(int milliseconds) {
  double last = emscripten_get_now();
  double worked = 0;
  for (int spiked = 0; !spiked || worked < milliseconds; churn(100)) {
    // Time in which the process did not run does not count.
    double now = emscripten_get_now();
    worked += now - last < 5 ? now - last : 5;
    last = now;
    if (!spiked && worked > milliseconds / 2.0) {
      free(lose(5000000));
      spiked = 1;
    }
  }
}

int main(int argc, char **argv) {
  pattern = argv[1];
  int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (is("edit")) {
    edit();
  } else if (is("spike")) {
    spike(count);
  } else if (is("events")) {
    churn(count);
  } else {
    for (int cycle = 1; cycle <= count; cycle++) {
      one_cycle(cycle);
      emheap_mark("cycle");
    }
  }
  if (is("killed")) {
    EM_ASM(process.kill(process.pid, 'SIGKILL'));
  }
  if (is("endless")) {
    EM_ASM(console.log('waiting'));
    spike(1000000000);
  }
  return is("failing") ? 7 : 0;
}

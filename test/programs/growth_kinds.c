// growth_kinds KIND [CYCLES]: ways to grow, and not to, that the live bytes of one stack do not
// show.
#include <emheap.h>
#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

enum { PIN = 1 << 16, PINS = 12 };

static void *volatile journal;
static size_t journal_size;

FRAME static void append(size_t more) { journal = keep(realloc(journal, journal_size += more)); }
FRAME static void on_edit(void) { append(300); }
FRAME static void on_save(void) { append(500); }
// NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): blocks of no bytes are one kind
FRAME static void *lose(size_t size) { return keep(malloc(size)); }

FRAME static void *xmalloc(size_t size) { return keep(malloc(size)); }

static void *backlog[64];

FRAME static void fill_backlog(void) {
  for (int i = 0; i < 64; i++) {
    backlog[i] = xmalloc(100);
  }
}

// Loses a block as fast as a backlog from the same wrapper drains.
FRAME static void drain_and_lose(int cycle) {
  if (cycle == 0) {
    fill_backlog();
  }
  free(backlog[cycle]);
  keep(xmalloc(64));
}

// Holds more in each cycle, and frees it all in the tenth.
FRAME static void gather(int cycle) {
  static void *batch[10];
  batch[cycle] = keep(malloc(100000));
  for (int i = 0; cycle == 9 && i < 10; i++) {
    free(batch[i]);
  }
}

// Needs a block that is larger than any gap, and leaves a long-lived one just behind it.
FRAME static void creep(int cycle) {
  static void *pins[PINS];
  void *spares[256];
  int count = 0;
  char *large = keep(malloc((1 << 20) + (size_t)cycle * 4 * PIN));
  for (int i = cycle == 0 ? PINS : 1; i > 0; i--) {
    do {
      spares[count] = keep(malloc(PIN));
    } while ((char *)spares[count++] < large && cycle > 0);
    free(pins[(cycle + i) % PINS]);
    pins[(cycle + i) % PINS] = spares[--count];
  }
  while (count > 0) {
    free(spares[--count]);
  }
  free(large);
}

// Works for 1.5 s without a mark. It keeps `leak` bytes for each millisecond in which it runs,
// until it ends.
FRAME static void work_for_long(size_t leak) {
  static void *results[20];
  static void *held[1500];
  double last = emscripten_get_now();
  for (int done = 0, step = 0; done < 1500; step++) {
    free(results[step % 20]);
    results[step % 20] = keep(malloc(100 + (size_t)step * 7919 % 5000));
    if (emscripten_get_now() - last >= 1) {
      last = emscripten_get_now();
      held[done++] = leak ? lose(leak) : NULL;
    }
  }
  for (int i = 0; i < 1500; i++) {
    free(held[i]);
  }
}

EMSCRIPTEN_KEEPALIVE FRAME void refresh(int slot) {
  static void *slots[50];
  free(slots[slot]);
  slots[slot] = keep(malloc(64));
}

EMSCRIPTEN_KEEPALIVE FRAME void forget(void) { lose(8); }

int main(int argc, char **argv) {
  const char *kind = argc > 1 ? argv[1] : "";
  int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (!strcmp(kind, "long")) {
    work_for_long((size_t)count);
    return 0;
  }
  for (int cycle = 0; cycle < count; cycle++) {
    if (!strcmp(kind, "shared")) {
      (cycle % 2 ? on_edit : on_save)();
    } else if (!strcmp(kind, "empty")) {
      lose(0);
    } else if (!strcmp(kind, "backlog")) {
      drain_and_lose(cycle);
    } else if (!strcmp(kind, "batch")) {
      gather(cycle);
    } else if (!strcmp(kind, "creep")) {
      creep(cycle);
    } else if (!strcmp(kind, "slowing")) {
      for (int i = 0; i < 200 / (1 + cycle * cycle); i++) {
        lose(10);
      }
    } else if (!strcmp(kind, "later") && cycle >= 6) {
      lose(48);
    }
    emheap_mark("cycle");
  }
  journal = journal ? journal : malloc(5000);
  return 0;
}

// Uses every call in emheap.h, and prints what each gave.
#include <emheap.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

static char *text;
static size_t text_size;

FRAME static int collect(void *context, const void *bytes, size_t size) {
  (void)context;
  char *longer = realloc(text, text_size + size + 1);
  if (!longer) {
    return 1;
  }
  text = longer;
  memcpy(text + text_size, bytes, size);
  text_size += size;
  text[text_size] = 0;
  return 0;
}

static int refuse(void *context, const void *bytes, size_t size) {
  (void)context;
  (void)bytes;
  return size > 0;
}

static int export_again(void *context, const void *bytes, size_t size) {
  (void)bytes;
  (void)size;
  if (context) {
    exit(3);
  }
  return emheap_export(NULL, refuse, NULL) != EMHEAP_WRITE_FAILED;
}

FRAME static void leak(void) { keep(malloc(4242)); }

static void print_stats(void) {
  emheap_stats stats;
  int status = emheap_read_stats(&stats, sizeof stats);
  uint64_t shorter[2] = {7, 7};
  emheap_read_stats((emheap_stats *)shorter, sizeof *shorter);
  uint64_t longer[sizeof stats / sizeof(uint64_t) + 1];
  memset(longer, 0xff, sizeof longer);
  emheap_read_stats((emheap_stats *)longer, sizeof longer);
  printf("stats %d %llu %llu, shorter %llu %llu, longer %llu\n", status, stats.live_bytes,
         stats.live_blocks, shorter[0], shorter[1], longer[sizeof stats / sizeof(uint64_t)]);
}

int main(int argc, char **argv) {
  leak();
  int overtaken = emheap_export(NULL, export_again, argc > 1 ? (void *)argv : NULL);
  printf("write %d\n", emheap_write("from c.PerfView.json"));
  printf("unknown extension %d\n", emheap_write("heap.txt"));
  printf("no folder %d\n", emheap_write("missing/heap.speedscope.json"));
  printf("unknown format %d\n", emheap_export("bmp", refuse, NULL));
  printf("refused %d\n", emheap_export("perfview", refuse, NULL));
  print_stats();
  int status = emheap_export(NULL, collect, NULL);
  printf("export %d, overtaken %d\n%s", status, overtaken, text ? text : "");
  return 0;
}

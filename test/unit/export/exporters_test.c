// exporters_test FORMAT: checks what every exporter must do, and prints the export for a real
// reader to check.
#include <string.h>

#include "export/formats.h"
#include "unit.h"

typedef struct {
  int calls;
  int failing_call;
} faulty;

static int fail_once_reached(void *context, const void *bytes, size_t size) {
  faulty *sink = context;
  CHECK(bytes && size > 0);
  CHECK(sink->calls < sink->failing_call);
  return ++sink->calls == sink->failing_call;
}

static int print(void *context, const void *bytes, size_t size) {
  (void)context;
  return fwrite(bytes, 1, size, stdout) != size;
}

static bool export(const emheap_format *format, emheap_profile *profile, emheap_sink sink,
                   void *context) {
  char buffer[61];
  emheap_writer writer = {
      .sink = sink, .context = context, .buffer = buffer, .capacity = sizeof buffer};
  emheap_snapshot snapshot = emheap_snapshot_take(profile);
  format->export(&writer, &snapshot);
  return emheap_writer_flush(&writer);
}

static void add_stack(emheap_profile *profile, uint64_t bytes, const char *const *names) {
  uint32_t node = 0;
  for (; *names; names++) {
    node = emheap_profile_child(profile, node, frame_named(profile, *names));
  }
  emheap_count_allocation(
      emheap_stack_stats_at(&profile->stacks, emheap_profile_stack(profile, node, 0)),
      &profile->stacks.heaps[0], (emheap_weight){bytes, 1});
}

static void fill(emheap_profile *profile) {
  static char euros[3 * 100 + 2] = "x";
  for (size_t i = 0; i < 100; i++) {
    memcpy(euros + 1 + 3 * i, "\xe2\x82\xac", sizeof "\xe2\x82\xac");
  }
  add_stack(profile, UINT64_C(1) << 40, (const char *[]){"main", "\"\\\n\x01;", "malloc", NULL});
  add_stack(profile, 500, (const char *[]){"main", "\xff \xc0\x80 \xed\xa0\x80 \xe2\x82", NULL});
  add_stack(profile, 400, (const char *[]){"main", euros, NULL});
  // These three differ only in what is never shown.
  add_stack(profile, 1, (const char *[]){"main", "strdup", NULL});
  add_stack(profile, 10, (const char *[]){"main", "strdup", "malloc", NULL});
  add_stack(profile, 100, (const char *[]){"legalstub$main", "main", "strdup", NULL});
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const emheap_format *format = emheap_format_named(argv[1]);
  emheap_arena arena;
  emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, 1 << 20, 0);
  emheap_profile_init(&profile, &arena, NULL);
  fill(&profile);
  size_t used = arena.used;

  faulty sink = {.failing_call = 1};
  while (!export(format, &profile, fail_once_reached, &sink)) {
    CHECK(sink.calls == sink.failing_call);
    sink = (faulty){.failing_call = sink.failing_call + 1};
  }
  CHECK(sink.calls > 3);
  CHECK(export(format, &profile, print, NULL));
  CHECK(arena.used == used);
  free_chunks();
  return 0;
}

// An app without wasm: its blocks are counted in the real tables, and written by the real recorder.
#ifndef SIMULATED_APP_H
#define SIMULATED_APP_H

#include "recording/reader.h"
#include "recording/recorder.h"
#include "runtime/blocks/live_heap.h"
#include "unit.h"

typedef uint64_t block; // an address, or 0

static struct {
  emheap_arena arena;
  emheap_profile profile;
  emheap_live_heap heap;
  emheap_sampler sampler;
  emheap_recorder recorder;
  emheap_writer writer;
  emheap_buffer file;
  block next_address;
} app;

static inline void start_app(uint64_t sample_interval) {
  static char buffer[4096];
  memset(&app, 0, sizeof app);
  emheap_arena_init(&app.arena, take_chunk, 1 << 30, 1 << 18);
  emheap_profile_init(&app.profile, &app.arena, NULL);
  app.profile.sample_interval = sample_interval;
  app.sampler.random = random_below(1ULL << 40);
  if (sample_interval) {
    emheap_sampler_draw(&app.sampler, sample_interval);
  }
  emheap_live_init(&app.heap, &app.profile, 0, 0);
  app.writer = (emheap_writer){
      .sink = append_to, .context = &app.file, .buffer = buffer, .capacity = sizeof buffer};
  app.recorder = (emheap_recorder){.profile = &app.profile, .writer = &app.writer};
  emheap_record_header(&app.recorder, (emheap_header_fields){.known_metrics = EMHEAP_ALL_METRICS});
}

static inline uint32_t numbered_child(uint32_t node, const char *kind, int number) {
  char name[32];
  (void)snprintf(name, sizeof name, "%s%d", kind, number);
  return emheap_profile_child(&app.profile, node, frame_named(&app.profile, name));
}

// Allocates in the stack caller<N> → site<N> → malloc.
static inline block allocate(int site, int caller, uint64_t size) {
  app.next_address += 16;
  uint64_t interval = app.profile.sample_interval;
  if (!interval || (!emheap_sampler_skips(&app.sampler, (size_t)size) &&
                    emheap_sampler_takes(&app.sampler, (size_t)size, interval))) {
    uint32_t node = numbered_child(numbered_child(0, "caller", caller), "site", site);
    node = emheap_profile_child(&app.profile, node, frame_named(&app.profile, "malloc"));
    uint32_t stack = emheap_profile_stack(&app.profile, node, 0);
    CHECK(emheap_live_add(&app.heap, app.next_address, size,
                          emheap_stack_stats_at(&app.profile.stacks, stack)) == EMHEAP_ADDED);
  }
  return app.next_address;
}

static inline void release(block *address) {
  emheap_block_entry *entry = *address ? emheap_live_detach(&app.heap, *address) : NULL;
  if (entry) {
    emheap_live_free(&app.heap, *address, entry, 0);
  }
  *address = 0;
}

// As realloc does, or a free and a malloc.
static inline void replace(block *address, int site, int caller, uint64_t size) {
  release(address);
  *address = allocate(site, caller, size);
}

static inline void mark(const char *label) {
  emheap_new_snapshot snapshot = {
      .kind = EMHEAP_RECORD_MARK,
      .fields.label = {.bytes = label, .size = (uint32_t)strlen(label)}};
  CHECK(emheap_record_snapshot(&app.recorder, &snapshot));
  emheap_ages_mark(&app.profile.ages, &app.arena, app.heap.serial);
}

// Ends the app. Free the recording with close_recording.
static inline void open_recording(emheap_recording *recording) {
  CHECK(emheap_writer_flush(&app.writer));
  free_chunks();
  memset(recording, 0, sizeof *recording);
  CHECK_VALID(emheap_recording_open(recording, app.file));
}

static inline void close_recording(emheap_recording *recording) {
  emheap_recording_free(recording);
  emheap_free_loaded_profiles(0);
}

#endif

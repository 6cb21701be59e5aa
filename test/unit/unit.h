// What the native tests share.
#ifndef UNIT_H
#define UNIT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "model/profile.h"

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

static inline _Noreturn void check_failed(const char *file, int line, const char *condition) {
  (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort();
}

// For a call of a validator. A failure names the invariant that is broken.
#define CHECK_VALID(validation) check_valid(__FILE__, __LINE__, validation)

static inline void check_valid(const char *file, int line, const char *broken_invariant) {
  if (broken_invariant) {
    check_failed(file, line, broken_invariant);
  }
}

static uint64_t random_state;

static inline uint64_t random_below(uint64_t limit) {
  random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return limit > 0 ? (random_state >> 24) % limit : 0;
}

static inline emheap_buffer read_file(const char *path) {
  emheap_buffer content = {0};
  FILE *file = fopen(path, "rb");
  CHECK(file);
  for (int byte = 0; (byte = fgetc(file)) != EOF;) {
    emheap_append_byte(&content, (uint8_t)byte);
  }
  CHECK(fclose(file) == 0 && content.size > 0);
  return content;
}

// A sink for an emheap_buffer.
static inline int append_to(void *buffer, const void *bytes, size_t size) {
  emheap_append(buffer, bytes, size);
  return 0;
}

static void *chunks[64];
static int chunk_count;

static inline void *take_chunk(size_t size) { return chunks[chunk_count++] = malloc(size); }

static inline void free_chunks(void) {
  while (chunk_count > 0) {
    free(chunks[--chunk_count]);
  }
}

typedef struct {
  const char *name;
  void (*run)(void);
  uint64_t seeds;
} seeded_test;

// Runs the test with this name once for each of its seeds. `tests` ends in an item of zeros.
static inline void run_seeded_test(const seeded_test *tests, const char *name) {
  while (tests->name && strcmp(tests->name, name) != 0) {
    tests++;
  }
  CHECK(tests->name && tests->seeds > 0);
  for (uint64_t seed = 1; seed <= tests->seeds; seed++) {
    random_state = seed;
    tests->run();
    free_chunks();
  }
}

static inline uint32_t frame_named(emheap_profile *profile, const char *name) {
  emheap_string text = emheap_string_of(name);
  return emheap_frames_intern(
      &profile->frames, (emheap_frame_description){.role = emheap_role_of(text), .name = text});
}

#endif

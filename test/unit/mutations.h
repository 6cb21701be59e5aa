// Seeded damage to a wasm module, for the tests of the programs that read one.
#ifndef EMHEAP_TEST_MUTATIONS_H
#define EMHEAP_TEST_MUTATIONS_H

#include <string.h>

#include "base/buffer.h"
#include "unit.h"

// So many of the mutations that a program accepts are saved, for a JS engine to validate.
enum { SAVED = 150 };

static inline void save(const char *folder, int number, const char *ending,
                        const emheap_buffer *wasm) {
  char path[4096];
  CHECK(snprintf(path, sizeof path, "%s/%d.%s", folder, number, ending) > 0);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(wasm->bytes, wasm->size, 1, file) == 1 && fclose(file) == 0);
}

// The copy has no spare bytes, so that the sanitizer sees any read past the end. Half of the
// changes fall on the first sections, which are small and hold most of the structure.
static inline emheap_buffer mutated(const emheap_buffer *original) {
  size_t size = random_below(20) ? original->size : 1 + random_below(original->size);
  uint8_t *bytes = malloc(size);
  CHECK(bytes);
  memcpy(bytes, original->bytes, size);
  for (uint64_t left = 1 + random_below(3); left > 0; left--) {
    uint8_t *byte = &bytes[random_below(random_below(2) && size > 2000 ? 2000 : size)];
    *byte = (uint8_t)(random_below(2) ? random_below(256) : *byte ^ (1U << random_below(8)));
  }
  return (emheap_buffer){bytes, size, size};
}

#endif

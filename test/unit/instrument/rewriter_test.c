// rewriter_test WASM COUNT FOLDER: rewrites seeded mutations of a module. The first accepted ones
// are saved in pairs, N.in and N.out, for an engine to validate.
#include <string.h>

#include "instrument/no_inline_tags.h"
#include "instrument/rewrite.h"
#include "symbolize/source_map.h"
#include "unit.h"

enum { SAVED = 150 };

static void save(const char *folder, int number, const char *ending, const emheap_buffer *wasm) {
  char path[4096];
  CHECK(snprintf(path, sizeof path, "%s/%d.%s", folder, number, ending) > 0);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(wasm->bytes, wasm->size, 1, file) == 1 && fclose(file) == 0);
}

// An exact copy, so that the sanitizer sees any read past the end. Half of the changes fall on the
// first sections, which are small and hold most of the structure.
static emheap_buffer mutated(const emheap_buffer *original) {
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

static emheap_buffer mutated_text(const char *text) {
  return mutated(&(emheap_buffer){.bytes = (uint8_t *)text, .size = strlen(text)});
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  emheap_buffer original = read_file(argv[1]);
  long count = strtol(argv[2], NULL, 10);
  int accepted = 0;
  for (long seed = 0; seed < count; seed++) {
    random_state = (uint64_t)seed;
    emheap_rewrite_input input = {.wasm = mutated(&original), .stamps = seed % 4 != 0};
    input.linked = mutated(&original);
    input.debug.symbols =
        mutated_text("f(int)\n  Filename: /a b.c\n  Function start address: 0x0\n  Line: 1\nmain\n"
                     "  Filename: C:\\a.c\n  Line: 7\n\n??\n  Filename: ??\n  Line: 0\n\n");
    input.debug.mappings = mutated_text("+TAAA,GACA,E,6BAAgB,gxBCzBE,IAAA,w2CAEA");
    input.debug.sources = mutated_text("a.c\nb.h\n");
    emheap_rewrite_output output;
    if (!emheap_rewrite(&input, &output) && accepted++ < SAVED) {
      save(argv[3], accepted, "in", &input.wasm);
      save(argv[3], accepted, "out", &output.wasm);
    }
    emheap_buffer moved = {0};
    emheap_move_mappings(&input.debug.mappings, &output.moves, &moved);
    emheap_add_marks(&input.wasm, &moved);
    emheap_remove_marks(&input.wasm, &input.linked, &moved);
    emheap_list_calls(&input.wasm, &moved);
    emheap_buffer_free(&input.debug.symbols);
    emheap_buffer_free(&input.debug.mappings);
    emheap_buffer_free(&input.debug.sources);
    emheap_buffer_free(&moved);
    emheap_rewrite_output_free(&output);
    emheap_buffer_free(&input.wasm);
    emheap_buffer_free(&input.linked);
  }
  CHECK(accepted >= SAVED && accepted < count);
  emheap_buffer_free(&original);
  return 0;
}

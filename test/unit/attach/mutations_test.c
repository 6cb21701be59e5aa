// mutations_test WASM COUNT FOLDER: adds hooks to seeded mutations of a module that was not linked
// with emheap. The first accepted ones are saved in pairs, N.in and N.out, for a JS engine to
// validate. test/instrument/mutated-modules.test.js links the module and runs this.
#include "attach/hooked_module.h"
#include "mutations.h"

int main(int argc, char **argv) {
  CHECK(argc == 4);
  emheap_buffer original = read_file(argv[1]);
  long count = strtol(argv[2], NULL, 10);
  int accepted = 0;
  for (long seed = 0; seed < count; seed++) {
    random_state = (uint64_t)seed;
    emheap_buffer input = mutated(&original);
    emheap_buffer output = {0};
    if (!emheap_add_hooks(input.bytes, input.size, &output)) {
      CHECK(output.size > input.size);
      if (accepted++ < SAVED) {
        save(argv[3], accepted, "in", &input);
        save(argv[3], accepted, "out", &output);
      }
    }
    emheap_buffer_free(&output);
    emheap_buffer_free(&input);
  }
  CHECK(accepted >= SAVED && accepted < count);
  emheap_buffer_free(&original);
  return 0;
}

// The wasm exports of the program that adds hooks, which js/attach/add-hooks.js loads. An instance
// serves one module, so nothing is freed.
#include "attach/hooked_module.h"

#define EXPORTED(name) __attribute__((export_name(name)))

static emheap_buffer input;
static emheap_buffer output;

// Memory for JavaScript to copy the module into.
EXPORTED("reserve") uint8_t *emheap_reserve_input(size_t size) {
  input = (emheap_buffer){emheap_new_array(size, 1), size, size};
  return input.bytes;
}

// Returns what emheap_add_hooks does.
EXPORTED("addHooks") const char *emheap_add_hooks_to_input(void) {
  emheap_make_room(&output, input.size / 2 * 3);
  return emheap_add_hooks(input.bytes, input.size, &output);
}

EXPORTED("outputStart") uint8_t *emheap_output_start(void) { return output.bytes; }
EXPORTED("outputSize") size_t emheap_output_size(void) { return output.size; }

// The analyzer's wasm exports, which wrap query/query.h. js/analysis/analyzer.js loads the module.
#include <stdlib.h>

#include "import/symbols_file.h"
#include "query/query.h"

#define IMPORTED(name) __attribute__((import_module("host"), import_name(name)))
#define EXPORTED(name) __attribute__((export_name(name)))

// Takes the next piece of an answer.
IMPORTED("output") int emheap_host_output(void *context, const void *bytes, size_t size);

// The first looks for a build's symbol file and returns its size, or 0. The second then copies it.
IMPORTED("findSymbols") size_t emheap_host_find_symbols(const char *build_id, size_t size);
IMPORTED("readSymbols") void emheap_host_read_symbols(void *to);

static emheap_buffer find_symbols(emheap_string build_id) {
  size_t size = emheap_host_find_symbols(build_id.bytes, build_id.size);
  emheap_buffer file = {emheap_new_array(size, 1), size, size};
  emheap_host_read_symbols(file.bytes);
  return file;
}

__attribute__((constructor)) static void start(void) { emheap_use_symbols(find_symbols); }

static char buffer[64 * 1024];
static emheap_writer answer;

static emheap_writer *new_answer(void) {
  answer = (emheap_writer){.sink = emheap_host_output, .buffer = buffer, .capacity = sizeof buffer};
  return &answer;
}

static const char *finish(const char *error) {
  emheap_writer_flush(&answer);
  return error;
}

// Memory for JavaScript to copy a file or a request into. "open" and "ask" take the memory over.
EXPORTED("reserve") void *emheap_reserve(size_t size) { return emheap_new_array(size, 1); }

EXPORTED("open") const char *emheap_open(uint8_t *bytes, size_t size) {
  return finish(emheap_open_file((emheap_buffer){bytes, size, size}, new_answer()));
}

EXPORTED("ask") const char *emheap_ask(char *request, size_t size) {
  const char *error = emheap_answer((emheap_string){request, size}, new_answer());
  free(request);
  return finish(error);
}

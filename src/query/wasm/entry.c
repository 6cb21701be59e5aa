// The analyzer's wasm exports, which wrap query/query.h and query/merge.h. js/analysis/analyzer.js
// loads the module.
#include <stdlib.h>

#include "import/symbols_file.h"
#include "query/merge.h"
#include "query/query.h"

#define IMPORTED(name) __attribute__((import_module("host"), import_name(name)))
#define EXPORTED(name) __attribute__((export_name(name)))

// Takes the next piece of an answer.
IMPORTED("output") int emheap_host_output(void *context, const void *bytes, size_t size);

// The first two look for a build's symbol file and for an input of a merge, and return its size, or
// 0. The third then copies what was found.
IMPORTED("findSymbols") size_t emheap_host_find_symbols(const char *build_id, size_t size);
IMPORTED("findInput") size_t emheap_host_find_input(uint32_t input, bool is_adding);
IMPORTED("readFound") void emheap_host_read_found(void *to);

IMPORTED("remark")
void emheap_host_remark(uint32_t input, emheap_input_remark remark, const char *message);

static emheap_buffer read_found(size_t size) {
  emheap_buffer file = {emheap_new_array(size, 1), size, size};
  emheap_host_read_found(file.bytes);
  return file;
}

static emheap_buffer find_symbols(emheap_string build_id) {
  return read_found(emheap_host_find_symbols(build_id.bytes, build_id.size));
}

static emheap_buffer read_input(uint32_t input, bool is_adding) {
  return read_found(emheap_host_find_input(input, is_adding));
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

// Memory for JavaScript to copy a file or a request into. The other exports take it over.
EXPORTED("reserve") void *emheap_reserve(size_t size) { return emheap_new_array(size, 1); }

EXPORTED("open") const char *emheap_open(uint8_t *bytes, size_t size) {
  return finish(emheap_open_file((emheap_buffer){bytes, size, size}, new_answer()));
}

EXPORTED("ask") const char *emheap_ask(char *request, size_t size) {
  const char *error = emheap_answer((emheap_string){request, size}, new_answer());
  free(request);
  return finish(error);
}

EXPORTED("merge") const char *emheap_merge_files(char *request, size_t size) {
  const char *error =
      emheap_merge((emheap_string){request, size},
                   (emheap_merge_inputs){read_input, emheap_host_remark}, new_answer());
  free(request);
  return finish(error);
}

// The rewriter program: reads a step's files, runs the step, and writes its results. protocol.h has
// the command line. The program is built to wasm and run on Node, so users need no native compiler.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rewriter/steps.h"

static FILE *open_file(const char *folder, const char *name, const char *mode) {
  emheap_buffer path = {0};
  emheap_append(&path, folder, strlen(folder));
  emheap_append_byte(&path, '/');
  emheap_append(&path, name, strlen(name) + 1);
  FILE *file = fopen((const char *)path.bytes, mode);
  emheap_buffer_free(&path);
  return file;
}

// A missing file reads as empty.
static emheap_buffer load(const char *folder, const char *name) {
  emheap_buffer content = {0};
  FILE *file = open_file(folder, name, "rb");
  if (file) {
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (size > 0 && fseek(file, 0, SEEK_SET) == 0) {
      emheap_make_room(&content, (size_t)size);
      content.size = fread(content.bytes, 1, (size_t)size, file);
    }
    (void)fclose(file);
  }
  return content;
}

static bool save(const char *folder, const char *name, const emheap_buffer *content) {
  FILE *file = open_file(folder, name, "wb");
  if (!file) {
    return false;
  }
  bool is_whole = content->size == 0 || fwrite(content->bytes, content->size, 1, file) == 1;
  return fclose(file) == 0 && is_whole;
}

// Returns NULL, or why the step failed.
static const char *run(const char *step, const char *folder) {
  // The process ends after this, so neither is freed.
  static emheap_step_input input;
  static emheap_step_output output;
  input.wasm = load(folder, EMHEAP_IN_WASM);
  input.original_wasm = load(folder, EMHEAP_IN_ORIGINAL_WASM);
  input.link_map = load(folder, EMHEAP_IN_LINK_MAP);
  input.dwarf_lines = load(folder, EMHEAP_IN_DWARF_LINES);
  input.mappings = load(folder, EMHEAP_IN_MAPPINGS);
  input.sources = load(folder, EMHEAP_IN_SOURCES);
  input.numbered_mappings = load(folder, EMHEAP_IN_NUMBERED_MAPPINGS);
  input.raw_table = load(folder, EMHEAP_IN_RAW_TABLE);
  const char *error = emheap_run_step(step, &input, &output);
  if (error) {
    return error;
  }
  if (!save(folder, EMHEAP_OUT_WASM, &output.wasm) ||
      !save(folder, EMHEAP_OUT_MAPPINGS, &output.mappings) ||
      !save(folder, EMHEAP_OUT_SYMBOLS, &output.symbols) ||
      !save(folder, EMHEAP_OUT_CALL_SITES, &output.call_sites) ||
      !save(folder, EMHEAP_OUT_DWARF_WASM, &output.dwarf_wasm)) {
    return "the result could not be written";
  }
  if (output.warning) {
    puts(output.warning);
  }
  return NULL;
}

int main(int argc, char **argv) {
  const char *error = argc == 3 ? run(argv[1], argv[2]) : "usage: rewriter STEP FOLDER";
  if (error) {
    (void)fprintf(stderr, "%s\n", error);
  }
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

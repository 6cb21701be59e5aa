// The link-time tool. It is built to wasm and run on Node, so users need no native compiler.
//
//     TOOL COMMAND FOLDER
//
//     mark, unmark   around wasm-opt; see instrument/no_inline_tags.h
//     calls          lists the calls whose source lines are wanted, in out.calls
//     stamp          adds stamps and the site table
//     table          adds the site table alone
//
// It reads the files named in `main` from the folder, where they exist, and writes its results
// there. It prints any warning. On failure it prints the reason and exits with 1.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/no_inline_tags.h"
#include "instrument/rewrite.h"
#include "symbolize/source_map.h"

static const char *folder;

static FILE *open_file(const char *name, const char *mode) {
  emheap_buffer path = {0};
  emheap_append(&path, folder, strlen(folder));
  emheap_append_byte(&path, '/');
  emheap_append(&path, name, strlen(name) + 1);
  FILE *file = fopen((const char *)path.bytes, mode);
  emheap_buffer_free(&path);
  return file;
}

static emheap_buffer load(const char *name) {
  emheap_buffer content = {0};
  FILE *file = open_file(name, "rb");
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

// Saves the result of a step unless it ended in `error`, and returns the first error.
static const char *save(const char *error, const char *name, const emheap_buffer *content) {
  FILE *file = error ? NULL : open_file(name, "wb");
  bool whole = file && (content->size == 0 || fwrite(content->bytes, content->size, 1, file) == 1);
  if (file && fclose(file) == 0 && whole) {
    return NULL;
  }
  return error ? error : "the result could not be written";
}

static const char *rewrite(const emheap_rewrite_input *input, emheap_buffer *mappings) {
  emheap_rewrite_output output;
  const char *error = save(emheap_rewrite(input, &output), "out.wasm", &output.wasm);
  error = error ? error : emheap_move_mappings(&input->debug.mappings, &output.moves, mappings);
  if (output.warning) {
    puts(output.warning);
  }
  emheap_rewrite_output_free(&output);
  return save(error, "out.mappings", mappings);
}

static const char *run(const char *command, emheap_rewrite_input *input, emheap_buffer *out) {
  if (strcmp(command, "mark") == 0) {
    return save(emheap_add_marks(&input->wasm, out), "out.wasm", out);
  }
  if (strcmp(command, "unmark") == 0) {
    return save(emheap_remove_marks(&input->wasm, &input->linked, out), "out.wasm", out);
  }
  if (strcmp(command, "calls") == 0) {
    return save(emheap_list_calls(&input->wasm, out), "out.calls", out);
  }
  input->stamps = strcmp(command, "stamp") == 0;
  return input->stamps || strcmp(command, "table") == 0 ? rewrite(input, out) : "no such command";
}

int main(int argc, char **argv) {
  // The process ends here, so none of this is freed.
  static emheap_rewrite_input input;
  static emheap_buffer out;
  const char *error = "usage: TOOL COMMAND FOLDER";
  if (argc == 3) {
    folder = argv[2];
    input.wasm = load("in.wasm");
    input.linked = load("earlier.wasm");
    input.map = load("in.map");
    input.debug.symbols = load("in.symbols");
    input.debug.mappings = load("in.mappings");
    input.debug.sources = load("in.sources");
    error = run(argv[1], &input, &out);
  }
  if (error) {
    (void)fprintf(stderr, "%s\n", error);
  }
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

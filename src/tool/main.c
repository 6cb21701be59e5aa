// The link-time tool. It is built to wasm and run on Node, so users need no native compiler.
//
//     stamp DIRECTORY     adds stamps and the site table
//     table DIRECTORY     adds the site table alone
//
// It reads in.wasm from the directory, and linked.wasm and in.mappings if they are there. It writes
// out.wasm and out.mappings. On failure it prints the reason and exits with 1.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stamp/rewrite.h"
#include "stamp/source_map.h"

static FILE *open_in(const char *directory, const char *name, const char *mode) {
  emheap_buffer path = {0};
  emheap_append(&path, directory, strlen(directory));
  emheap_append_byte(&path, '/');
  emheap_append(&path, name, strlen(name) + 1);
  FILE *file = fopen((const char *)path.bytes, mode);
  emheap_buffer_free(&path);
  return file;
}

static emheap_buffer load(const char *directory, const char *name) {
  emheap_buffer content = {0};
  FILE *file = open_in(directory, name, "rb");
  if (file) {
    static char block[1 << 20];
    while (!feof(file) && !ferror(file)) {
      emheap_append(&content, block, fread(block, 1, sizeof block, file));
    }
    (void)fclose(file);
  }
  return content;
}

static const char *save(const char *directory, const char *name, const emheap_buffer *content) {
  FILE *file = open_in(directory, name, "wb");
  bool whole = file && (content->size == 0 || fwrite(content->bytes, content->size, 1, file) == 1);
  return file && fclose(file) == 0 && whole ? NULL : "the result could not be written";
}

static const char *rewrite(const char *directory, bool stamps) {
  emheap_rewrite_input input = {.wasm = load(directory, "in.wasm"),
                                .linked = load(directory, "linked.wasm"),
                                .stamps = stamps};
  emheap_buffer old_mappings = load(directory, "in.mappings");
  emheap_buffer mappings = {0};
  emheap_rewrite_output output;
  const char *error = emheap_rewrite(&input, &output);
  error = error ? error : emheap_move_mappings(&old_mappings, &output.moves, &mappings);
  error = error ? error : save(directory, "out.wasm", &output.wasm);
  error = error ? error : save(directory, "out.mappings", &mappings);
  emheap_rewrite_output_free(&output);
  emheap_buffer_free(&mappings);
  emheap_buffer_free(&old_mappings);
  emheap_buffer_free(&input.wasm);
  emheap_buffer_free(&input.linked);
  return error;
}

int main(int argc, char **argv) {
  const char *error = "usage: stamp|table DIRECTORY";
  if (argc == 3 && (strcmp(argv[1], "stamp") == 0 || strcmp(argv[1], "table") == 0)) {
    error = rewrite(argv[2], strcmp(argv[1], "stamp") == 0);
  }
  if (error) {
    (void)fprintf(stderr, "%s\n", error);
  }
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

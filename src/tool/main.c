// The link-time tool. It is built to wasm and run on Node, so users need no native compiler.
//
//     mark FOLDER, unmark FOLDER     around wasm-opt; see stamp/marks.h
//     stamp FOLDER                   adds stamps and the site table
//     table FOLDER                   adds the site table alone
//
// It reads in.wasm from the folder, and linked.wasm and in.mappings if they are there. It writes
// out.wasm and out.mappings, and prints any warning. On failure it prints the reason and exits
// with 1.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stamp/marks.h"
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
  if (output.warning) {
    puts(output.warning);
  }
  emheap_rewrite_output_free(&output);
  emheap_buffer_free(&mappings);
  emheap_buffer_free(&old_mappings);
  emheap_buffer_free(&input.wasm);
  emheap_buffer_free(&input.linked);
  return error;
}

static const char *rename_functions(const char *directory, bool mark) {
  emheap_buffer wasm = load(directory, "in.wasm");
  emheap_buffer out = {0};
  const char *error = (mark ? emheap_add_marks : emheap_remove_marks)(&wasm, &out);
  error = error ? error : save(directory, "out.wasm", &out);
  emheap_buffer_free(&wasm);
  emheap_buffer_free(&out);
  return error;
}

static const struct {
  const char *name;
  const char *(*run)(const char *directory, bool variant);
  bool variant;
} COMMANDS[] = {
    {"mark", rename_functions, true},
    {"unmark", rename_functions, false},
    {"stamp", rewrite, true},
    {"table", rewrite, false},
};

int main(int argc, char **argv) {
  const char *error = "usage: COMMAND FOLDER";
  for (size_t i = 0; argc == 3 && i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
    if (strcmp(argv[1], COMMANDS[i].name) == 0) {
      error = COMMANDS[i].run(argv[2], COMMANDS[i].variant);
    }
  }
  if (error) {
    (void)fprintf(stderr, "%s\n", error);
  }
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

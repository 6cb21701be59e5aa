// bad_frees [CASE]: frees pointers that are no live blocks. mimalloc survives that.
#include <mimalloc.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

// These have the same code, which the link must neither fold nor inline.
FRAME static void close_socket(void *block) { free(keep(block)); }
FRAME static void close_file(void *block) { free(keep(block)); }
FRAME static void shut_down(void *block) { free(keep(block)); }
FRAME static void drop_foreign(void *block) { free(keep(block)); }

FRAME static void *open_socket(size_t size) { return keep(malloc(size)); }
FRAME static void *grow(void *block) { return keep(realloc(block, 100000)); }

// Has a neighbour, so that mimalloc keeps the block's page.
FRAME static void *open_two(size_t size) {
  keep(malloc(size));
  return keep(open_socket(size));
}

// Opens and closes sockets. After the first hundred, it closes each of `bad` sockets twice.
FRAME static void serve(int bad) {
  for (size_t i = 0; i < 100 + (size_t)bad; i++) {
    void *socket = open_two(i < 100 ? 64 : 64 + 32 * (i - 99));
    close_socket(socket);
    if (i >= 100) {
      shut_down(socket);
    }
  }
}

// The first block is closed as a socket. A much later one has its address, and is closed as a file.
FRAME static int reuse(void) {
  void *first = NULL;
  for (int i = 0; i < 100000; i++) {
    void *block = open_socket(64);
    if (i > 100 && block == first) {
      close_file(block);
      shut_down(block);
      return 0;
    }
    first = first ? first : block;
    close_socket(block);
  }
  return 1;
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  if (strcmp(name, "repeated") == 0) {
    serve(3);
  } else if (strcmp(name, "reused") == 0) {
    return reuse();
  } else if (strcmp(name, "moved") == 0) {
    void *socket = open_two(64);
    grow(socket);
    shut_down(socket);
  } else {
    keep(malloc(1111));
    void *twice = open_two(64);
    close_socket(twice);
    shut_down(twice);
    drop_foreign(mi_malloc(500));
    keep(malloc(2222));
  }
  return 0;
}

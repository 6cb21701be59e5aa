// A size of its own goes through each allocation function. With an argument, all is freed again.
#include <emscripten.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "keep.h"

EM_JS_DEPS(from_js, "$stringToNewUTF8")
EM_JS(void *, js_malloc, (int size), { return _malloc(size); })
EM_JS(void *, js_string, (int size), { return stringToNewUTF8("x".repeat(size - 1)); })

int main(int argc, char **argv) {
  (void)argv;
  static char text[1008];
  memset(text, 'x', sizeof text - 1);
  void *aligned = NULL;
  if (posix_memalign(&aligned, 64, 1006) != 0) {
    return 1;
  }
  void *blocks[] = {
      keep(malloc(1001)),       keep(calloc(2, 501)),          keep(realloc(keep(NULL), 1003)),
      keep(memalign(32, 1004)), keep(aligned_alloc(16, 1024)), keep(aligned),
      keep(valloc(1007)),       keep(strdup(keep(text))),      js_malloc(1009),
      js_string(1010),
  };
  void *mapped = mmap(NULL, 70001, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (argc > 1) {
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
      free(blocks[i]);
    }
    return munmap(mapped, 70001);
  }
  return 0;
}

#include <emscripten/heap.h>
#include <stdlib.h>

void *malloc(size_t size) { return emscripten_builtin_malloc(size); }
void free(void *block) { emscripten_builtin_free(block); }

// dlmalloc can free several blocks in one call, and skips a NULL among them.
#include <stdlib.h>

#include "keep.h"

size_t bulk_free(void **blocks, size_t count);

int main(void) {
  void *blocks[] = {keep(malloc(100)), NULL, keep(malloc(200)), keep(malloc(400))};
  return (int)bulk_free(blocks, 3);
}

// fill SIZE [COUNT]: allocates until the heap is full or the count is reached, checks that no block
// was overwritten, and prints how many there were.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

typedef struct link {
  struct link *next;
  long number;
} link;

int main(int argc, char **argv) {
  size_t size = strtoul(argv[1], NULL, 10);
  long most = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
  link *last = NULL;
  long count = 0;
  for (link *block = NULL; count != most && (block = keep(malloc(size))); last = block) {
    memset(block, 0xff, size);
    *block = (link){last, count++};
  }
  for (long number = count; last; last = last->next) {
    if (last->number != --number) {
      return 1;
    }
  }
  printf("%ld\n", count);
  return 0;
}

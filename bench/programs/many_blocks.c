// many_blocks COUNT: half of the blocks are one long list, and each node also points at a leaf and
// at some earlier node.
#include <stdlib.h>

typedef struct node {
  struct node *next;
  struct node *other;
  void *leaf;
} node;

node *volatile list;

int main(int argc, char **argv) {
  node *remembered[1024] = {0};
  unsigned random = 1;
  for (long left = strtol(argv[argc - 1], NULL, 10) / 2; left > 0; left--) {
    random = random * 1664525 + 1013904223;
    node *added = malloc(sizeof *added);
    *added = (node){list, remembered[random >> 22], calloc(1, 24)};
    list = remembered[random >> 12 & 1023] = added;
  }
  return 0;
}

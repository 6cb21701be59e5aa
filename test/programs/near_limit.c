// near_limit MEGABYTES: has 200 MB of static data, allocates that much more, and prints the block's
// last byte as JavaScript reads it. JavaScript takes an address past 2 GB to be negative.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

char table[200 << 20];

EM_JS(int, read_byte, (const char *at), { return HEAPU8[at] ? HEAPU8[at] : -1; });

int main(int argc, char **argv) {
  size_t size = strtoul(argv[1], NULL, 10) << 20;
  table[argc] = 1;
  char *block = malloc(size);
  char *last = block + size - 1;
  *last = (char)(41 + table[2]);
  printf("%d\n", read_byte(last));
  return 0;
}

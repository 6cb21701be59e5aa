// Stands for a package that was published without emheap. It keeps its own account of its blocks.
#include <emscripten.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOTS = 500, HEADER = 4, IN_USE = 2, FLAGS = 7 };

static struct {
  char *address;
  size_t size;
} slots[SLOTS];

static uint32_t random_state = 1;
static uint32_t checksum;
static char *first_block;

static uint32_t random_below(uint32_t limit) {
  random_state = random_state * 1664525 + 1013904223;
  return (random_state >> 8) % limit;
}

static char *allocate(uint32_t way, size_t size) {
  void *block = NULL;
  switch (way) {
  case 0:
    return calloc(size, 1);
  case 1:
    return memalign((size_t)16 << random_below(8), size);
  case 2:
    return posix_memalign(&block, 64, size) == 0 ? block : NULL;
  default:
    return malloc(size);
  }
}

// Returns a checksum of every address that it has been given so far.
EMSCRIPTEN_KEEPALIVE uint32_t churn(int steps) {
  first_block = first_block ? first_block : malloc(1);
  for (; steps > 0; steps--) {
    __auto_type slot = &slots[random_below(SLOTS)];
    size_t size = 1 + random_below(random_below(40) ? 600 : 4000000);
    if (!slot->address) {
      slot->address = allocate(random_below(5), size);
    } else if (random_below(2)) {
      char *moved = realloc(slot->address, size);
      slot->address = moved ? moved : slot->address;
    } else {
      free(slot->address);
      slot->address = NULL;
    }
    slot->size = slot->address ? size : 0;
    checksum = checksum * 31 + (uint32_t)(uintptr_t)slot->address;
  }
  return checksum;
}

// Of the blocks of `churn`: 0 for their number, 1 for the bytes asked for, 2 for the bytes given.
EMSCRIPTEN_KEEPALIVE size_t account(int which) {
  size_t sums[] = {1, 1, malloc_usable_size(first_block)};
  for (int i = 0; i < SLOTS; i++) {
    sums[0] += slots[i].address != NULL;
    sums[1] += slots[i].size;
    sums[2] += malloc_usable_size(slots[i].address);
  }
  return sums[which];
}

// The blocks in use, by dlmalloc's own headers. The heap must be in one piece.
EMSCRIPTEN_KEEPALIVE int walk_heap(void) {
  const char *end = (char *)sbrk(0) - 64;
  int count = 0;
  uint32_t header = 0;
  for (const char *block = first_block; block < end; block += header & ~(uint32_t)FLAGS) {
    memcpy(&header, (char *volatile){(char *)block} - HEADER, sizeof header);
    count += (header & IN_USE) != 0;
  }
  return count;
}

// The heap's next piece will not join the last one.
EMSCRIPTEN_KEEPALIVE void *split_heap(void) { return sbrk(4096); }

static __attribute__((noinline)) char *new_pixels(size_t size) {
  char *pixels = malloc(size);
  if (pixels) {
    pixels[0] = 1;
  }
  return pixels;
}

EMSCRIPTEN_KEEPALIVE char *make_image(size_t size) {
  char *image = new_pixels(size);
  checksum += image != NULL;
  return image;
}

EMSCRIPTEN_KEEPALIVE void drop_image(char *image) { free(image); }

EM_JS(void, notify, (void), { Module["onNotify"](); })

EMSCRIPTEN_KEEPALIVE char *notify_and_make_image(size_t size) {
  notify();
  char *image = new_pixels(size);
  checksum--;
  return image;
}

EMSCRIPTEN_KEEPALIVE void damage_header(char *volatile block) { memset(block - HEADER, 0x43, 2); }

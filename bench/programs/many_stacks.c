// many_stacks STACKS SNAPSHOTS: each stack holds a block, and one in a hundred changes each cycle.
#include <emheap.h>
#include <stdlib.h>

#define FRAME __attribute__((noinline, disable_tail_calls)) static

typedef void *step(int path, int levels);
static step *const STEPS[10];

// A path's decimal digits choose the functions.
// NOLINTBEGIN(bugprone-macro-parentheses): it defines a function
#define STEP(name)                                                                                 \
  FRAME void *name(int path, int levels) {                                                         \
    return levels > 1 ? STEPS[path % 10](path / 10, levels - 1) : malloc(16 + __COUNTER__);        \
  }
// NOLINTEND(bugprone-macro-parentheses)
STEP(parse)
STEP(layout)
STEP(paint)
STEP(decode)
STEP(index_text)
STEP(load)
STEP(merge)
STEP(compile)
STEP(measure)
STEP(store)
static step *const STEPS[10] = {parse, layout, paint,   decode,  index_text,
                                load,  merge,  compile, measure, store};

int main(int argc, char **argv) {
  int stacks = (int)strtol(argv[argc - 2], NULL, 10);
  int snapshots = (int)strtol(argv[argc - 1], NULL, 10);
  static void *volatile blocks[1000000];
  for (int cycle = 0; cycle < snapshots; cycle++) {
    for (int path = cycle % 100; path < stacks; path += cycle == 0 ? 1 : 100) {
      if (path != 7) {
        free(blocks[path]);
      }
      blocks[path] = parse(path, 7);
    }
    emheap_mark("cycle");
  }
  return 0;
}

// Stacks as the report shows them: the page gives each frame a key, such as its function or its
// file, or none to fold it away. Stacks with the same keys are one path, in one recording or across
// two.
#ifndef EMHEAP_ANALYZE_PATHS_H
#define EMHEAP_ANALYZE_PATHS_H

#include "analyze/diff.h"

typedef struct {
  emheap_view view;
  uint32_t *keys; // by frame. Frame 0's is for a stack that is folded away altogether.
} emheap_keyed_view;

// The change in the chosen metric, and what was allocated and freed, in its unit.
enum { EMHEAP_NET, EMHEAP_ALLOCATED, EMHEAP_FREED, EMHEAP_FLOWS };

typedef struct {
  uint32_t parent; // It comes earlier. Path 0 is the empty one.
  uint32_t key;
  double own[EMHEAP_FLOWS];
} emheap_path;

typedef struct {
  emheap_metric metric;
  bool from_leaf;
  bool without_repeats; // of a key, one after another
  emheap_buffer list;   // emheap_path
  emheap_interner index;
} emheap_paths;

// Adds a view's stacks, or with a `sign` of -1 takes them off.
void emheap_paths_add(emheap_paths *paths, const emheap_keyed_view *keyed,
                      const emheap_metrics *figures, double sign);

// 0 if there is none.
uint32_t emheap_paths_find(const emheap_paths *paths, uint32_t parent, uint32_t key);
void emheap_paths_free(emheap_paths *paths);

// The key of the innermost frame that has one.
uint32_t emheap_site_of(const emheap_keyed_view *keyed, uint32_t stack);

#endif

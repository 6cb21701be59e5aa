// The tree of stacks that the report draws. The page gives each frame a key, which stands for the
// frame's function, file or line, or the key 0 to leave the frame out. A stack's keys are its path,
// and stacks with the same path are added up, within one recording or across two.
//
//     keys:   main 1, load 2, std::vector::resize 0, malloc 0
//     stacks: main → load → malloc                        100 bytes
//             main → load → std::vector::resize → malloc   20 bytes
//     paths:  0 (empty) ─ 1 (key 1) ─ 2 (key 2)           120 bytes
#ifndef EMHEAP_ANALYZE_PATHS_H
#define EMHEAP_ANALYZE_PATHS_H

#include "analyze/filter.h"
#include "analyze/ranking.h"
#include "base/interner.h"

typedef struct {
  emheap_view view;
  uint32_t *keys; // by frame. Frame 0 has the key for a stack whose every frame is left out.
} emheap_keyed_view;

typedef struct {
  uint32_t parent; // always an earlier path. Path 0 is the empty one.
  uint32_t key;    // that this path adds to its parent
} emheap_path;

// Set the first two fields, and leave the rest 0.
typedef struct {
  bool from_leaf;        // Paths run from the allocation to its callers.
  bool without_repeats;  // A run of frames with the same key is one step.
  emheap_buffer list;    // emheap_path
  emheap_interner index; // of each path's parent and key
} emheap_paths;

// Sets path_of[i] for each of the items 1 to `count` whose stack is in the view's recording.
void emheap_paths_add(emheap_paths *paths, const emheap_keyed_view *keyed,
                      const emheap_ranked_stack *items, uint32_t count, uint32_t *path_of);

// The path that adds `key` to `parent`, or 0 if there is none.
uint32_t emheap_paths_find(const emheap_paths *paths, uint32_t parent, uint32_t key);

void emheap_paths_free(emheap_paths *paths);

// The key of a stack's allocation site, which is its innermost frame that is not left out.
uint32_t emheap_site_key(const emheap_keyed_view *keyed, uint32_t stack);

#endif

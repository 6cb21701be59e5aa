// Which calls from JavaScript made the embind objects that have not been deleted.
//
// A stack names the C++ type that an invoker returns, and a gauge counts the objects of each
// JavaScript class. The two are matched by name. A class that is bound under another name, as
// `register_vector` does, is matched by its count.
#ifndef EMHEAP_ANALYZE_EMBIND_CLASSES_H
#define EMHEAP_ANALYZE_EMBIND_CLASSES_H

#include "analyze/code_tree.h"
#include "analyze/ranking.h"

// An item of a list of the classes that have undeleted objects.
typedef struct {
  emheap_string name;
  double objects; // in the unit of the stacks' figures, such as a cycle
} emheap_class_count;

// Adds the objects to the list, if the gauge is one of a class. `gauge` counts from 0.
void emheap_count_class(emheap_buffer *classes, const emheap_recording *recording, uint32_t gauge,
                        double objects);

// How many more objects each class has in `view` than in `base`. The caller frees the list.
emheap_buffer emheap_classes_between(const emheap_view *base, const emheap_view *view);

// The class that a gauge counts, or an empty string.
emheap_string emheap_class_of_gauge(const emheap_recording *recording, uint32_t gauge);

// The stacks beneath one call of an invoker, which may return an object.
typedef struct {
  uint32_t node;            // one of the call's
  uint32_t object_stack;    // the index of the stack that allocates the object itself
  emheap_string type;       // in C++, without any pointer to it
  emheap_string class_name; // empty if the objects that the call returns are deleted
  double objects;
  bool is_certain; // embind itself allocated a block that is still there.
} emheap_maker;

typedef struct {
  emheap_maker *items; // from index 1
  uint32_t count;
  uint32_t *of_stack; // by the index of a stack: its innermost maker, or 0
} emheap_makers;

// The stacks are of the tree's recording, and their live blocks are those that `classes` counts.
emheap_makers emheap_find_makers(const emheap_code_tree *tree, const emheap_ranked_stack *stacks,
                                 uint32_t count, const emheap_buffer *classes);
void emheap_makers_free(emheap_makers *makers);

// Whether JavaScript calls this node, and through embind.
bool emheap_is_invoker(const emheap_code_tree *tree, uint32_t node);

#endif

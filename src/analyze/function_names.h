// Takes apart the name of a C, C++ or JavaScript function. Stacks do not say who was to free a
// block, so where they leave that open, a name's words decide. docs/findings.md lists them.
#ifndef EMHEAP_ANALYZE_FUNCTION_NAMES_H
#define EMHEAP_ANALYZE_FUNCTION_NAMES_H

#include "base/string.h"

// `geo::Pool<int>::take(int)` has the scope `geo::Pool<int>` and the base `take`.
typedef struct {
  emheap_string scope, base;
} emheap_name_parts;

emheap_name_parts emheap_split_name(emheap_string name);

// A type without its namespaces and template arguments: `Pool` for `geo::Pool<int>`.
emheap_string emheap_bare_type(emheap_string type);

// What a function's name says of the blocks that it allocates.
typedef enum {
  EMHEAP_PURPOSE_UNKNOWN,
  EMHEAP_PURPOSE_ALLOCATES,  // xmalloc: it stands for malloc.
  EMHEAP_PURPOSE_MAKES,      // mesh_create: they are its caller's.
  EMHEAP_PURPOSE_LOADS,      // parse_mesh: they may be its caller's, or scratch space.
  EMHEAP_PURPOSE_CONSTRUCTS, // Mesh::Mesh: they are the object's.
  EMHEAP_PURPOSE_ACTS,       // handle_click: they are its own.
} emheap_purpose;

emheap_purpose emheap_purpose_of(emheap_string name);

// What a function makes, by its name: `Mesh` for `Mesh::Mesh`, `Mesh::create` or `createMesh`.
// Empty if it is no constructor or factory.
emheap_string emheap_product_of(emheap_string name);

// Whether a function belongs with a type: as its method, or as `mesh_add` does with `mesh`.
bool emheap_is_method_of(emheap_string name, emheap_string bare_type);

// The outermost namespace, or a C function's prefix: `YAML` or `sqlite3`. May be empty.
emheap_string emheap_family_of(emheap_string name);

// Whether `text` has `part`, and not as a piece of a longer identifier.
bool emheap_mentions(emheap_string text, emheap_string part);

// How many of the words of an identifier occur in `text`, in any letter case.
uint32_t emheap_count_shared_words(emheap_string identifier, emheap_string text);

// The argument of this index, from 0, in the first template of `name`. Empty if there is none.
emheap_string emheap_template_argument(emheap_string name, uint32_t index);

#endif

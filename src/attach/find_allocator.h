// Finds dlmalloc in a published module. That seldom has names, and a name is never taken on trust.
//
// malloc is the function that starts by telling small requests from large ones, and then reads the
// fields of dlmalloc's state at their distances from each other. That gives the state's address,
// and the rest of the allocator is whatever else takes chunks out of its bins. The optimiser may
// have inlined any of them into a caller, so each must also treat its parameter as dlmalloc does.
#ifndef EMHEAP_ATTACH_FIND_ALLOCATOR_H
#define EMHEAP_ATTACH_FIND_ALLOCATOR_H

#include "attach/code_traits.h"

typedef enum {
  EMHEAP_PART_NONE,
  EMHEAP_PART_MALLOC,
  EMHEAP_PART_FREE,
  EMHEAP_PART_DISPOSE, // dispose_chunk, to which memalign gives the ends of its block
  EMHEAP_PART_RESIZER, // realloc, or a function that has it inlined
} emheap_allocator_part;

typedef struct {
  emheap_allocator_part *parts; // by function; the caller frees it
  uint32_t malloc_function;
  emheap_value state; // the address of dlmalloc's
} emheap_allocator;

// Sets `module->error` to the reason unless the find is certain.
emheap_allocator emheap_find_allocator(emheap_module *module);

#endif

// Gives a frame to each call that can allocate.
#ifndef EMHEAP_SYMBOLIZE_SITES_H
#define EMHEAP_SYMBOLIZE_SITES_H

#include "symbolize/source_lines.h"
#include "symbolize/table_builder.h"

typedef struct {
  emheap_table_builder table;
  uint32_t *frames; // by call; 0 for a call that needs no stamp
} emheap_sites;

// `linked` is the module as the linker wrote it, or NULL.
void emheap_sites_build(emheap_sites *sites, const emheap_plan *plan, const emheap_module *linked,
                        const emheap_debug_input *debug);

// Once the code is written, and `moves` says where it went.
void emheap_sites_add_ranges(emheap_sites *sites, const emheap_plan *plan,
                             const emheap_buffer *moves);

void emheap_sites_free(emheap_sites *sites);

#endif

// Reads wasm-ld's map, which needs no debug information. The heap graph names its roots and finds
// its C++ classes by the data symbols. A line's indent says whether it is an output
// section, an input section or a symbol:
//
//         Addr      Off     Size Out     In      Symbol
//         3140    12863     cb94 .bss
//         3140        0        4         app.o:(.bss.cache)
//         3140        0        4                 cache
#ifndef EMHEAP_SYMBOLIZE_LINK_MAP_H
#define EMHEAP_SYMBOLIZE_LINK_MAP_H

#include "symbolize/site_table_builder.h"

// The profiler's variables and the allocator's point at blocks without keeping them alive, so they
// must not be roots. src/port gives their object files this name in the map.
#define EMHEAP_IGNORED_OBJECT "-:"

// Adds to the table the writable variables and the vtables, and sets its anchor. Writable bytes
// that have no symbol are added as "data". Lines that cannot be read are skipped.
void emheap_read_link_map(const emheap_buffer *map, emheap_site_table_builder *table);

// Appends an emheap_string for each function that the module defines: the path of its object file.
// It is empty where that says nothing, as after LTO. The strings point into the map.
void emheap_read_function_objects(const emheap_buffer *map, emheap_buffer *objects);

#endif

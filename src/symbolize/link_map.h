// Reads the data symbols from wasm-ld's map, which needs no debug information.
//
//         Addr      Off     Size Out     In      Symbol
//         3140    12863     cb94 .bss
//         3140        0        4         app.o:(.bss.cache)
//         3140        0        4                 cache
//
// It keeps what can be written to, and vtables. The profiler's variables and the allocator's are
// left out, because they point at blocks without holding them. The link flag gives those a file
// named "-".
#ifndef EMHEAP_SYMBOLIZE_LINK_MAP_H
#define EMHEAP_SYMBOLIZE_LINK_MAP_H

#include "symbolize/table_builder.h"

void emheap_read_link_map(const emheap_buffer *map, emheap_table_builder *table);

#endif

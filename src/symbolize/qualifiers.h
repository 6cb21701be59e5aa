// Tells apart functions that have one name, such as two static ones. Each gets a *qualifier* in its
// name, so that every view and every export keeps them apart:
//
//     src/mesh.c, src/image.c     helper [mesh]      helper [image]
//     a/util.c, b/util.c          helper [a/util]    helper [b/util]
//     LTO, and no DWARF           helper [#1]        helper [#2]
//
// A qualifier has no extension and no more folders than it needs. So it is the same whether it
// comes from a source file or an object file, and wherever the app was built.
#ifndef EMHEAP_SYMBOLIZE_QUALIFIERS_H
#define EMHEAP_SYMBOLIZE_QUALIFIERS_H

#include "symbolize/site_table_builder.h"

// Renames the functions that need it. None may be added afterwards. A function of the app's keeps
// its name if only the system libraries share it.
void emheap_add_qualifiers(emheap_site_table_builder *table);

#endif

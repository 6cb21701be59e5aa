// The third step of findings.h. An object that leaks takes with it what later lines put into it:
//
//     41  const mesh = new Mesh();      a part
//     42  mesh.load(text);              another part, which the first one owns
//
// A heap graph shows that one's blocks hold the other's. Its scan cannot tell a pointer from the
// remains of one, so their code must be related too. Without a graph, the two must be lines of one
// call, with names or types that belong together.
#ifndef EMHEAP_ANALYZE_OWNERS_H
#define EMHEAP_ANALYZE_OWNERS_H

#include "analyze/leak_parts.h"

// Sets each part's `owner`, to a part that has none. An owner's `blamed` may move up a line.
void emheap_find_owners(emheap_leak_parts *parts);

// The node at which a part's stack is in the same call as `node`, or 0 if it is not.
uint32_t emheap_line_beside(const emheap_leak_parts *parts, const emheap_leak_part *part,
                            uint32_t node);

#endif

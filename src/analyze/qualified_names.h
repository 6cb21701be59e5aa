// Matches the names of functions across two builds. A function gets a qualifier only when another
// has its name (see symbolize/qualifiers.h), so one build's "helper" can be the next one's
// "helper [mesh]", or with LTO, "helper [#1]".
#ifndef EMHEAP_ANALYZE_QUALIFIED_NAMES_H
#define EMHEAP_ANALYZE_QUALIFIED_NAMES_H

#include "analyze/replay.h"
#include "base/interner.h"

// The names, without qualifiers, that both recordings have but in none of the same of those three
// forms. The caller frees them.
emheap_interner emheap_names_qualified_unlike(const emheap_recording *a, const emheap_recording *b);

// The function's name, which loses its qualifier if it is one of `unqualified`.
emheap_string emheap_name_to_match(const emheap_interner *unqualified, emheap_function function);

#endif

// Writes the content of the new code section.
#ifndef EMHEAP_INSTRUMENT_CODE_H
#define EMHEAP_INSTRUMENT_CODE_H

#include "symbolize/sites.h"

// Without `stamps`, nothing moves within the section: only the table reader's body changes. The
// destinations in `moves` count from the start of `out`.
void emheap_write_code(const emheap_plan *plan, const emheap_sites *sites, bool stamps,
                       emheap_reader old, emheap_buffer *out, emheap_buffer *moves);

#endif

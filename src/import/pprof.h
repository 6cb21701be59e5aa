// Reads a heap profile in pprof's format, not gzipped: emheap's own, also after another tool has
// written it again, or any other with the usual sample types.
#ifndef EMHEAP_IMPORT_PPROF_H
#define EMHEAP_IMPORT_PPROF_H

#include "base/bytes.h"

// The format has no signature. So this holds for a whole profile, and for the start of emheap's.
bool emheap_is_pprof(emheap_string bytes);

// Appends a recording with one snapshot, and returns NULL. Or returns what is wrong with the file.
const char *emheap_convert_pprof(emheap_string bytes, emheap_buffer *recording);

#endif

// Writes a recording again with the names, files and lines that its raw names (model/raw_names.h)
// stand for. Every other record stays as it is, so the result is an ordinary recording.
#ifndef EMHEAP_IMPORT_RESOLVE_NAMES_H
#define EMHEAP_IMPORT_RESOLVE_NAMES_H

#include "base/buffer.h"
#include "recording/reader.h"

// Appends the new recording to `out`, unless no name of `recording`, which is open, can be
// resolved.
void emheap_resolve_names(const emheap_recording *recording, emheap_buffer *out);

#endif

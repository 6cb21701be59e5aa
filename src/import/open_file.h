// The way from a file of any format that emheap reads to an open recording.
#ifndef EMHEAP_IMPORT_OPEN_FILE_H
#define EMHEAP_IMPORT_OPEN_FILE_H

#include "recording/reader.h"

// Like emheap_recording_open. A file of another format is converted, and raw names are resolved
// where import/symbols_file.h has their symbols. The recording's `bytes` are the result of that.
const char *emheap_open_any_file(emheap_recording *recording, emheap_buffer bytes);

#endif

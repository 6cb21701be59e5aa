// Turns a speedscope or PerfView file, emheap's or Uno's, into a recording of one snapshot.
#ifndef EMHEAP_IMPORT_HOTKEY_FILE_H
#define EMHEAP_IMPORT_HOTKEY_FILE_H

#include "base/bytes.h"

// `text` is UTF-8. Returns NULL, or what is wrong with it.
const char *emheap_convert_hotkey_file(emheap_string text, emheap_buffer *recording);

#endif

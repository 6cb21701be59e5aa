// The analyzer's interface: it opens files, and answers questions about them in JSON. protocol.h
// lists the questions. The caller is js/analysis, which checks what users type before it asks.
#ifndef EMHEAP_QUERY_QUERY_H
#define EMHEAP_QUERY_QUERY_H

#include "base/bytes.h"
#include "base/writer.h"

// Opens a recording or a hotkey file, and takes over `bytes`. Files are numbered from 0 in the
// order of opening. The answer is the file's summary (summary.c). Returns NULL, or what is wrong
// with the file.
const char *emheap_open_file(emheap_buffer bytes, emheap_writer *answer);

// Returns NULL, or why the request has no answer. Whatever was written by then is to be dropped.
const char *emheap_answer(emheap_string request, emheap_writer *answer);

// Closes every file, and frees all that the analyzer holds.
void emheap_close_files(void);

#endif

// Writes records to a buffer from malloc, for the rewriter and the analyzer. Apps do not link this.
#ifndef EMHEAP_RECORDING_RECORD_BUFFER_H
#define EMHEAP_RECORDING_RECORD_BUFFER_H

#include "base/buffer.h"
#include "recording/fields.h"
#include "recording/records.h"

// A writer that appends to `out` whenever it is flushed or full. Only one is in use at a time.
emheap_writer emheap_writer_to(emheap_buffer *out);

// Each appends one whole record. The fields' texts must be in memory.
void emheap_append_record(emheap_buffer *out, int kind, emheap_string content);
void emheap_append_function_record(emheap_buffer *out, const emheap_function_fields *fields);
void emheap_append_frame_record(emheap_buffer *out, const emheap_frame_fields *fields);

#endif

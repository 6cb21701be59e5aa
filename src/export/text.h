// Writes names and paths, which are the user's bytes and may be anything, as valid UTF-8.
#ifndef EMHEAP_EXPORT_TEXT_H
#define EMHEAP_EXPORT_TEXT_H

#include "base/writer.h"
#include "model/frames.h"

// What an ASCII character becomes in some format, or NULL where it stands for itself.
typedef const char *(*emheap_escape)(char character);

// How a format wants text. All zeros leaves valid UTF-8 as it is.
typedef struct {
  emheap_escape escape; // may be NULL
  uint32_t limit; // Longer text is cut to this many bytes and ends in an ellipsis. 0: no limit.
} emheap_text_style;

// The escape for the inside of a JSON string.
const char *emheap_escape_json(char character);

// Writes `text`, with U+FFFD for each byte that is not UTF-8. `frames` has the site table, and may
// be NULL for text that is in memory.
void emheap_put_text(emheap_writer *writer, const emheap_frames *frames, emheap_text text,
                     emheap_text_style style);

#endif

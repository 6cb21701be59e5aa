// Writes names and paths, which are the user's bytes and may be anything, as valid UTF-8.
#ifndef EMHEAP_EXPORT_TEXT_H
#define EMHEAP_EXPORT_TEXT_H

#include "base/writer.h"
#include "model/profile.h"

// What an ASCII character becomes in some format, or NULL where it stands for itself.
typedef const char *(*emheap_escape)(char character);

typedef struct {
  emheap_escape escape;
  uint32_t limit; // Longer text is cut to this many bytes and ends in an ellipsis. 0: no limit.
} emheap_text_style;

const char *emheap_escape_json(char character);

void emheap_put_text(emheap_writer *writer, const emheap_frames *frames, emheap_text text,
                     emheap_text_style style);

// A function's name, for formats that have nothing but names. A script's has its file's name and
// line.
void emheap_put_label(emheap_writer *writer, const emheap_frames *frames, uint32_t function,
                      emheap_text_style style);

// " (file:line)" for a frame that has a line, and whose label does not say it already.
void emheap_put_line(emheap_writer *writer, const emheap_frames *frames, uint32_t frame,
                     emheap_text_style style);

// A custom heap's name.
void emheap_put_heap_name(emheap_writer *writer, const emheap_profile *profile, uint32_t heap,
                          emheap_text_style style);

#endif

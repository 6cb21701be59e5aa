// Every frame and function that a stack can hold, by number.
//
// The site table's come first. Those that only turn up at run time (JavaScript callers, wasm that
// the table does not cover, placeholders) are numbered after them, each with one frame of its own.
// A profile that is read from a file has no site table, and adds a frame for each line of a
// function.
#ifndef EMHEAP_MODEL_FRAMES_H
#define EMHEAP_MODEL_FRAMES_H

#include "base/id_set.h"
#include "model/names.h"
#include "model/site_table.h"

// Text in memory, or in the site table when `bytes` is NULL.
typedef struct {
  const char *bytes;
  uint32_t offset;
  uint32_t size;
} emheap_text;

typedef struct {
  emheap_text name;
  emheap_text file;
  uint32_t line;   // of a script function, which stands for one line; otherwise 0
  uint32_t column; // likewise, where the script is minified
  emheap_role role;
} emheap_function;

typedef struct {
  uint32_t function;
  emheap_text file;
  uint32_t line; // of the call that this frame is making; 0 when unknown
  uint32_t inlined_into;
} emheap_frame;

// What a frame that is added at run time is made from.
typedef struct {
  emheap_role role;
  emheap_string name;
  emheap_string file;
  uint32_t line;
  uint32_t column;
  uint32_t line_of; // a function. If this is not 0, only `file` and `line` count.
} emheap_frame_description;

typedef struct {
  emheap_arena *arena;
  emheap_site_table table;
  emheap_vector added;
  uint32_t added_count;
  // Scratch space for exporters, which may not allocate.
  emheap_id_set used_functions;
  emheap_id_set used_frames;
  uint32_t *function_lines; // by function of the site table; NULL without lines, or room for them
  bool has_lines;
  // What the recording has.
  emheap_id_set recorded_functions;
  emheap_id_set recorded_frames;
} emheap_frames;

bool emheap_frames_init(emheap_frames *frames, emheap_arena *arena, emheap_table_reader read);

// The frame with this description, added if it is new. 0 when the arena has run out.
uint32_t emheap_frames_intern(emheap_frames *frames, emheap_frame_description description);

emheap_frame emheap_frames_frame(const emheap_frames *frames, uint32_t frame);
emheap_function emheap_frames_function(const emheap_frames *frames, uint32_t function);

// Scratch space for one frame of each function. NULL where there is none.
uint32_t *emheap_frames_representative(const emheap_frames *frames, uint32_t function);

// Copies up to `capacity` bytes off the front of `text`, and returns how many.
uint32_t emheap_frames_read_text(const emheap_frames *frames, emheap_text *text, char *to,
                                 uint32_t capacity);

#endif

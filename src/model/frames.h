// Every function and frame that a stack can hold, by id. A frame is a function together with the
// call that it is making, so a function that calls from three lines has three frames.
//
// Ids start at 1, and the site table's come first. What only turns up at run time (JavaScript
// callers, wasm that the table does not cover, threads, custom heaps and placeholders) is added
// after them, as one function with one frame. With a site table of 2 functions and 3 frames, the
// first addition is function 3 and frame 4.
//
// A profile that is read from a file has no site table. It adds each function, and then one more
// frame for each line of that function.
#ifndef EMHEAP_MODEL_FRAMES_H
#define EMHEAP_MODEL_FRAMES_H

#include "base/id_set.h"
#include "model/names.h"
#include "model/site_table.h"

// A name or a path. It is in memory, or in the site table's strings when `bytes` is NULL.
// emheap_frames_read_text reads either kind.
typedef struct {
  const char *bytes;
  uint32_t offset;
  uint32_t size;
} emheap_text;

// Past this column a script is taken to be minified, and a line alone says too little.
enum { EMHEAP_LONGEST_WRITTEN_LINE = 120 };

typedef struct {
  emheap_text name;
  emheap_text file;
  uint32_t line;   // of a JavaScript function, which stands for one line; otherwise 0
  uint32_t column; // of a JavaScript function in a minified script; otherwise 0
  emheap_role role;
} emheap_function;

typedef struct {
  uint32_t function;
  emheap_text file;      // that the line is in
  uint32_t line;         // of the call that this frame is making; 0 when unknown
  uint32_t column;       // of that call, in a script; a source map needs it, but it is not shown
  uint32_t inlined_into; // the caller's frame, if the compiler inlined this function; otherwise 0
} emheap_frame;

// What tells one added frame from another.
typedef struct {
  emheap_role role;
  emheap_string name;
  emheap_string file;
  uint32_t line;
  uint32_t column;
  uint32_t line_of; // If not 0, the frame is `file` and `line` in this existing function.
} emheap_frame_description;

// How an added frame is stored. Only frames.c and the validator use this.
typedef struct {
  emheap_function function;
  uint32_t line_of;
  uint32_t representative; // see emheap_frames_representative
  uint64_t hash;           // of the description
  uint32_t branches[2];    // in a search tree (base/search_tree.h) whose ids are index + 1
} emheap_added_frame;

typedef struct {
  emheap_arena *arena;
  emheap_site_table table;
  emheap_vector added; // emheap_added_frame
  uint32_t added_count;

  // Scratch space for exporters, which may not allocate. emheap_snapshot_find_used fills the sets.
  emheap_id_set used_functions;
  emheap_id_set used_frames;
  uint32_t *representatives; // for the site table's functions; NULL without lines, or room for them
  bool has_lines;            // Some function can have frames that differ in their lines.

  // What has been written to the recording so far.
  emheap_id_set recorded_functions;
  emheap_id_set recorded_frames;
} emheap_frames;

// `read` is NULL if there is no site table. False when the arena has run out.
bool emheap_frames_init(emheap_frames *frames, emheap_arena *arena, emheap_table_reader read);

// The added frame with this description, or 0.
uint32_t emheap_frames_find(const emheap_frames *frames, emheap_frame_description description);

// The added frame with this description, which is added if it is new. Copies the strings. 0 when
// the arena has run out.
uint32_t emheap_frames_intern(emheap_frames *frames, emheap_frame_description description);

// Gives an added function another name, if it stands for a thread and the arena has room. No
// description finds its frame after that.
void emheap_frames_rename_thread(emheap_frames *frames, uint32_t function, emheap_string name);

// These two take an id that exists, so never 0.
emheap_frame emheap_frames_frame(const emheap_frames *frames, uint32_t frame);
emheap_function emheap_frames_function(const emheap_frames *frames, uint32_t function);

// Scratch space in which an exporter can keep one frame of a function, for formats that give a
// function only one line. NULL if there is no such space.
uint32_t *emheap_frames_representative(const emheap_frames *frames, uint32_t function);

// Moves up to `capacity` bytes from the front of `text` to `to`, and returns how many.
uint32_t emheap_frames_read_text(const emheap_frames *frames, emheap_text *text, char *to,
                                 uint32_t capacity);

// `index` is below `added_count`.
static inline emheap_added_frame *emheap_frames_added(const emheap_frames *frames, uint32_t index) {
  return emheap_vector_item(&frames->added, index, sizeof(emheap_added_frame));
}

// Only for text that is in memory, as an added frame's is.
static inline emheap_string emheap_text_string(emheap_text text) {
  return (emheap_string){text.bytes, text.size};
}

#endif

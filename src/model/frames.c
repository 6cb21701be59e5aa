#include "model/frames.h"

#include <string.h>

#include "base/hash.h"
#include "base/search_tree.h"

// The representatives are done without if they would take one part in this many of the budget.
enum { REPRESENTATIVES_BUDGET_SHARE = 8 };

// Makes room in each id set for the site table's ids and `added` more.
static bool reserve_scratch(emheap_frames *frames, uint32_t added) {
  const emheap_site_header *header = &frames->table.header;
  uint32_t functions = header->function_count + added;
  uint32_t count = header->frame_count + added;
  return emheap_id_set_reserve(&frames->used_functions, frames->arena, functions) &&
         emheap_id_set_reserve(&frames->used_frames, frames->arena, count) &&
         emheap_id_set_reserve(&frames->recorded_functions, frames->arena, functions) &&
         emheap_id_set_reserve(&frames->recorded_frames, frames->arena, count);
}

bool emheap_frames_init(emheap_frames *frames, emheap_arena *arena, emheap_table_reader read) {
  *frames = (emheap_frames){.arena = arena};
  emheap_site_table_open(&frames->table, read);
  const emheap_site_header *header = &frames->table.header;
  size_t size = (header->function_count + 1) * sizeof *frames->representatives;
  if (header->has_lines && size < arena->budget / REPRESENTATIVES_BUDGET_SHARE) {
    frames->representatives = emheap_arena_take(arena, size);
    frames->has_lines = frames->representatives != NULL;
  }
  return reserve_scratch(frames, 0);
}

static bool copy_text(emheap_arena *arena, emheap_string string, emheap_text *text) {
  char *copy = emheap_arena_take(arena, string.size);
  if (copy && string.size > 0) {
    memcpy(copy, string.bytes, string.size);
  }
  *text = (emheap_text){.bytes = copy, .size = (uint32_t)string.size};
  return copy != NULL;
}

typedef struct {
  const emheap_frames *frames;
  const emheap_frame_description *description;
  uint64_t hash;
} frame_query;

EMHEAP_ALWAYS_INLINE frame_query query_for(const emheap_frames *frames,
                                           const emheap_frame_description *description) {
  uint64_t hash = emheap_hash_add(description->column, description->line);
  hash = emheap_hash_add(hash, description->line_of);
  hash = emheap_hash_bytes(hash, description->name.bytes, description->name.size);
  hash = emheap_hash_bytes(hash, description->file.bytes, description->file.size);
  return (frame_query){frames, description, hash};
}

EMHEAP_ALWAYS_INLINE bool matches(const emheap_added_frame *frame, const frame_query *query) {
  const emheap_function *function = &frame->function;
  const emheap_frame_description *wanted = query->description;
  return frame->hash == query->hash && frame->line_of == wanted->line_of &&
         function->role == wanted->role && function->line == wanted->line &&
         function->column == wanted->column &&
         emheap_string_equals(emheap_text_string(function->name), wanted->name) &&
         emheap_string_equals(emheap_text_string(function->file), wanted->file);
}

static inline uint32_t *emheap_visit_added_frame(const void *context, uint32_t id) {
  const frame_query *query = context;
  emheap_added_frame *frame = emheap_frames_added(query->frames, id - 1);
  return matches(frame, query) ? NULL : frame->branches;
}

// The first item is always the search tree's root, so the link to it is a variable of the caller's.
EMHEAP_ALWAYS_INLINE uint32_t *link_to(const frame_query *query, uint32_t *root) {
  *root = query->frames->added_count > 0;
  return emheap_search_tree_link(root, query->hash, emheap_visit_added_frame, query);
}

uint32_t emheap_frames_find(const emheap_frames *frames, emheap_frame_description description) {
  frame_query query = query_for(frames, &description);
  uint32_t root = 0;
  uint32_t added_id = *link_to(&query, &root);
  return added_id ? frames->table.header.frame_count + added_id : 0;
}

uint32_t emheap_frames_intern(emheap_frames *frames, emheap_frame_description description) {
  frame_query query = query_for(frames, &description);
  uint32_t root = 0;
  uint32_t *link = link_to(&query, &root);
  if (*link) {
    return frames->table.header.frame_count + *link;
  }

  uint32_t count = frames->added_count + 1;
  emheap_added_frame frame = {.function = {.line = description.line,
                                           .column = description.column,
                                           .role = description.role},
                              .line_of = description.line_of,
                              .hash = query.hash};
  if (!emheap_vector_reserve(&frames->added, frames->arena, count, sizeof frame) ||
      !reserve_scratch(frames, count) ||
      !copy_text(frames->arena, description.name, &frame.function.name) ||
      !copy_text(frames->arena, description.file, &frame.function.file)) {
    return 0;
  }
  *emheap_frames_added(frames, count - 1) = frame;
  frames->has_lines |= description.line_of != 0;
  frames->added_count = count;
  *link = count;
  return frames->table.header.frame_count + count;
}

void emheap_frames_rename_thread(emheap_frames *frames, uint32_t function, emheap_string name) {
  emheap_function *thread =
      &emheap_frames_added(frames, function - frames->table.header.function_count - 1)->function;
  emheap_text copy;
  if (thread->role == EMHEAP_ROLE_THREAD &&
      !emheap_string_equals(emheap_text_string(thread->name), name) &&
      copy_text(frames->arena, name, &copy)) {
    thread->name = copy;
  }
}

emheap_frame emheap_frames_frame(const emheap_frames *frames, uint32_t frame) {
  const emheap_site_header *header = &frames->table.header;
  if (frame <= header->frame_count) {
    emheap_site_frame entry = emheap_site_table_frame(&frames->table, frame);
    return (emheap_frame){.function = entry.function,
                          .file = {.offset = entry.file, .size = entry.file_size},
                          .line = entry.line,
                          .inlined_into = entry.inlined_into};
  }
  uint32_t added_id = frame - header->frame_count;
  const emheap_added_frame *added = emheap_frames_added(frames, added_id - 1);
  return (emheap_frame){.function =
                            added->line_of ? added->line_of : header->function_count + added_id,
                        .file = added->function.file,
                        .line = added->function.line,
                        .column = added->function.column};
}

uint32_t *emheap_frames_representative(const emheap_frames *frames, uint32_t function) {
  uint32_t in_table = frames->table.header.function_count;
  if (function > in_table) {
    return &emheap_frames_added(frames, function - in_table - 1)->representative;
  }
  return frames->representatives ? &frames->representatives[function] : NULL;
}

emheap_function emheap_frames_function(const emheap_frames *frames, uint32_t function) {
  uint32_t in_table = frames->table.header.function_count;
  if (function > in_table) {
    return emheap_frames_added(frames, function - in_table - 1)->function;
  }
  emheap_site_function entry = emheap_site_table_function(&frames->table, function);
  return (emheap_function){.name = {.offset = entry.name, .size = entry.name_size},
                           .file = {.offset = entry.file, .size = entry.file_size},
                           .role = (emheap_role)entry.role};
}

uint32_t emheap_frames_read_text(const emheap_frames *frames, emheap_text *text, char *to,
                                 uint32_t capacity) {
  uint32_t size = text->size < capacity ? text->size : capacity;
  if (size == 0) {
    return 0;
  }
  if (text->bytes) {
    memcpy(to, text->bytes + text->offset, size);
  } else {
    emheap_site_table_text(&frames->table, to, text->offset, size);
  }
  text->offset += size;
  text->size -= size;
  return size;
}

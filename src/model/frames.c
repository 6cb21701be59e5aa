#include "model/frames.h"

#include <string.h>

#include "base/hash.h"

enum { LINES_BUDGET_SHARE = 8 };

// Added frames form a search tree in which each bit of the hash picks a branch. Unlike a hash
// table, it is never rebuilt.
typedef struct {
  emheap_function function;
  uint32_t line_of;
  uint32_t chosen;
  uint64_t hash;
  uint32_t branches[2]; // index + 1
} added_frame;

static added_frame *added_at(const emheap_frames *frames, uint32_t index) {
  return emheap_vector_item(&frames->added, index, sizeof(added_frame));
}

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
  size_t lines_size = (header->function_count + 1) * sizeof *frames->function_lines;
  if (header->has_lines && lines_size < arena->budget / LINES_BUDGET_SHARE) {
    frames->function_lines = emheap_arena_take(arena, lines_size);
    frames->has_lines = frames->function_lines != NULL;
  }
  return reserve_scratch(frames, 0);
}

static bool holds(emheap_text text, emheap_string string) {
  return emheap_string_equals((emheap_string){text.bytes, text.size}, string);
}

static bool keep(emheap_arena *arena, emheap_string string, emheap_text *text) {
  char *copy = emheap_arena_take(arena, string.size);
  if (copy && string.size > 0) {
    memcpy(copy, string.bytes, string.size);
  }
  *text = (emheap_text){.bytes = copy, .size = (uint32_t)string.size};
  return copy != NULL;
}

static bool matches(const emheap_function *function, const emheap_frame_description *description) {
  return function->role == description->role && function->line == description->line &&
         function->column == description->column && holds(function->name, description->name) &&
         holds(function->file, description->file);
}

uint32_t emheap_frames_intern(emheap_frames *frames, emheap_frame_description description) {
  emheap_string name = description.name;
  emheap_string file = description.file;
  uint64_t hash =
      emheap_hash_add(emheap_hash_add(description.column, description.line), description.line_of);
  hash = emheap_hash_bytes(emheap_hash_bytes(hash, name.bytes, name.size), file.bytes, file.size);
  uint32_t first = frames->added_count > 0;
  uint32_t *link = &first;
  for (uint64_t route = hash; *link; route >>= 1) {
    added_frame *other = added_at(frames, *link - 1);
    if (other->hash == hash && other->line_of == description.line_of &&
        matches(&other->function, &description)) {
      return frames->table.header.frame_count + *link;
    }
    link = &other->branches[route & 1];
  }

  uint32_t count = frames->added_count + 1;
  added_frame frame = {.function = {.line = description.line,
                                    .column = description.column,
                                    .role = description.role},
                       .line_of = description.line_of,
                       .hash = hash};
  if (!emheap_vector_reserve(&frames->added, frames->arena, count, sizeof frame) ||
      !reserve_scratch(frames, count) || !keep(frames->arena, name, &frame.function.name) ||
      !keep(frames->arena, file, &frame.function.file)) {
    return 0;
  }
  *added_at(frames, count - 1) = frame;
  frames->has_lines |= description.line_of != 0;
  frames->added_count = count;
  *link = count;
  return frames->table.header.frame_count + count;
}

emheap_frame emheap_frames_frame(const emheap_frames *frames, uint32_t frame) {
  const emheap_site_header *header = &frames->table.header;
  if (frame <= header->frame_count) {
    emheap_site_frame record = emheap_site_table_frame(&frames->table, frame);
    return (emheap_frame){.function = record.function,
                          .file = {.offset = record.file, .size = record.file_size},
                          .line = record.line,
                          .inlined_into = record.inlined_into};
  }
  uint32_t number = frame - header->frame_count;
  const added_frame *added = added_at(frames, number - 1);
  return (emheap_frame){.function =
                            added->line_of ? added->line_of : header->function_count + number,
                        .file = added->function.file,
                        .line = added->function.line};
}

uint32_t *emheap_frames_representative(const emheap_frames *frames, uint32_t function) {
  uint32_t in_table = frames->table.header.function_count;
  if (function > in_table) {
    return &added_at(frames, function - in_table - 1)->chosen;
  }
  return frames->function_lines ? &frames->function_lines[function] : NULL;
}

emheap_function emheap_frames_function(const emheap_frames *frames, uint32_t function) {
  uint32_t in_table = frames->table.header.function_count;
  if (function > in_table) {
    return added_at(frames, function - in_table - 1)->function;
  }
  emheap_site_function record = emheap_site_table_function(&frames->table, function);
  return (emheap_function){.name = {.offset = record.name, .size = record.name_size},
                           .file = {.offset = record.file, .size = record.file_size},
                           .role = (emheap_role)record.role};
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

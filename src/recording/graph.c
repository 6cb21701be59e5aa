#include "recording/graph.h"

emheap_graph_reader emheap_read_graph(const emheap_source *source, uint32_t stack_count) {
  emheap_graph_reader reader = {.cursor = emheap_cursor_over(source, 0, source->size),
                                .stack_count = stack_count};
  reader.block_count = emheap_next_below(&reader.cursor, source->size);
  return reader;
}

bool emheap_next_link(emheap_graph_reader *reader, emheap_link *link) {
  uint64_t place = reader->in_links ? emheap_next_number(&reader->cursor) : 0;
  reader->in_links = place > 0;
  if (reader->in_links) {
    *link = (emheap_link){place - 1, emheap_next_below(&reader->cursor, reader->block_count)};
  }
  return reader->in_links && !reader->cursor.damaged;
}

bool emheap_next_vertex(emheap_graph_reader *reader) {
  emheap_cursor *cursor = &reader->cursor;
  for (emheap_link link; emheap_next_link(reader, &link);) {
  }
  bool is_block = reader->count < reader->block_count;
  if (!is_block && cursor->at == cursor->end) {
    return false;
  }
  emheap_vertex vertex = {0};
  if (is_block) {
    vertex.address = reader->vertex.address + emheap_next_number(cursor);
    vertex.size = emheap_next_number(cursor);
    vertex.stack = emheap_next_below(cursor, (uint64_t)reader->stack_count + 1);
    vertex.serial = emheap_next_number(cursor);
  }
  vertex.kind = (emheap_vertex_kind)emheap_next_below(cursor, EMHEAP_VERTEX_KINDS);
  vertex.name = emheap_next_below(cursor, (uint64_t)reader->name_count + 2);
  vertex.names_anew = vertex.name > reader->name_count;
  if (vertex.names_anew) {
    reader->name_count++;
    vertex.text = emheap_next_string(cursor);
  }
  cursor->damaged |= is_block != (vertex.kind < EMHEAP_STATIC_ROOT) ||
                     (is_block ? !vertex.stack : !vertex.names_anew);
  reader->vertex = vertex;
  reader->in_links = true;
  reader->count++;
  return !cursor->damaged;
}

const char *emheap_root_prefix(emheap_vertex_kind kind) {
  if (kind == EMHEAP_HANDLE_ROOT || kind == EMHEAP_COLLECTED_ROOT) {
    return "JS handles to ";
  }
  return kind == EMHEAP_STATIC_ROOT ? "static " : "";
}

const char *emheap_root_suffix(emheap_vertex_kind kind) {
  return kind == EMHEAP_COLLECTED_ROOT ? " (freed only by garbage collection)" : "";
}

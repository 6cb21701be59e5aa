#include "recording/graph.h"

emheap_graph_writer emheap_write_graph(emheap_writer *writer, uint32_t block_count) {
  emheap_put_varint(writer, block_count);
  return (emheap_graph_writer){.writer = writer};
}

emheap_graph_reader emheap_read_graph(const emheap_source *source, uint32_t stack_count) {
  emheap_graph_reader reader = {.cursor = emheap_cursor_over(source, 0, source->size),
                                .stack_count = stack_count};
  reader.block_count = emheap_next_below(&reader.cursor, source->size);
  return reader;
}

// The offset is written plus 1, because a 0 ends the vertex.
void emheap_put_link(emheap_graph_writer *graph, emheap_link link) {
  emheap_put_varint(graph->writer, link.offset + 1);
  emheap_put_varint(graph->writer, link.target);
}

void emheap_end_vertex(emheap_graph_writer *graph) { emheap_put_varint(graph->writer, 0); }

bool emheap_next_link(emheap_graph_reader *reader, emheap_link *link) {
  uint64_t code = reader->in_links ? emheap_next_number(&reader->cursor) : 0;
  reader->in_links = code > 0;
  if (reader->in_links) {
    *link = (emheap_link){code - 1, emheap_next_below(&reader->cursor, reader->block_count)};
  }
  return reader->in_links && !reader->cursor.damaged;
}

void emheap_put_block(emheap_graph_writer *graph, const emheap_vertex *block) {
  emheap_put_varint(graph->writer, block->address - graph->last_address);
  emheap_put_varint(graph->writer, block->size);
  emheap_put_varint(graph->writer, block->stack);
  emheap_put_varint(graph->writer, block->serial);
  emheap_put_varint(graph->writer, block->kind);
  graph->last_address = block->address;
}

void emheap_put_root(emheap_graph_writer *graph, emheap_vertex_kind kind) {
  emheap_put_varint(graph->writer, kind);
}

void emheap_put_known_name(emheap_graph_writer *graph, uint32_t number) {
  emheap_put_varint(graph->writer, number);
}

uint32_t emheap_put_new_name(emheap_graph_writer *graph, emheap_string name) {
  emheap_put_varint(graph->writer, ++graph->name_count);
  emheap_put_varint(graph->writer, name.size);
  emheap_put_bytes(graph->writer, name.bytes, name.size);
  return graph->name_count;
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
  vertex.has_new_name = vertex.name > reader->name_count;
  if (vertex.has_new_name) {
    reader->name_count++;
    vertex.text = emheap_next_string(cursor);
  }
  cursor->damaged |= is_block != (vertex.kind < EMHEAP_STATIC_ROOT) ||
                     (is_block ? !vertex.stack : !vertex.has_new_name);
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

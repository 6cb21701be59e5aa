// Writes and reads the heap graph: a stream of numbers, which the app writes as it scans. Its
// vertices are the live blocks, by address, and then the roots. For a static `list` that points at
// a Node, which points at a block of 100 bytes:
//
//     2                                                    the number of blocks
//     0x5000  16 stack serial BLOCK   1 "Node"   9 1   0   a new name; a link at +8 to block 1
//     0x20   100 stack serial BLOCK   0                0   0x20 further on; no name, no link
//                             STATIC  2 "list"   1 0   0   a root; a link at +0 to block 0
#ifndef EMHEAP_RECORDING_GRAPH_H
#define EMHEAP_RECORDING_GRAPH_H

#include "base/cursor.h"
#include "base/string.h"
#include "base/writer.h"

// The values are part of the recording format.
typedef enum {
  EMHEAP_BLOCK,
  EMHEAP_SCRIPT_BLOCK, // JS allocated it, and may hold its address as a number.
  EMHEAP_STATIC_ROOT,
  EMHEAP_STACK_ROOT,
  EMHEAP_SBRK_ROOT,
  EMHEAP_HANDLE_ROOT,    // embind's handles of one class
  EMHEAP_COLLECTED_ROOT, // likewise, but to smart pointers, which a finalizer frees
  EMHEAP_VERTEX_KINDS
} emheap_vertex_kind;

enum { EMHEAP_MAX_GRAPH_NAME = 1024 };

#define EMHEAP_HELD_BY_SCRIPTS "(possibly held by JavaScript)"

// A root has 0 as its address, size, serial and stack.
typedef struct {
  emheap_vertex_kind kind;
  uint64_t address;
  uint64_t size;
  uint64_t serial;
  uint32_t stack;
  uint32_t name;     // the name's number, from 1; 0 for a block of no known type
  bool has_new_name; // No earlier vertex has this name. That is so for every root.
  emheap_span text;  // of a new name
} emheap_vertex;

// A pointer to a block.
typedef struct {
  uint64_t offset; // of the pointer in its vertex
  uint32_t target; // the block's index
} emheap_link;

typedef struct {
  emheap_writer *writer;
  uint64_t last_address;
  uint32_t name_count;
} emheap_graph_writer;

// A vertex is written in four steps: emheap_put_block or emheap_put_root; one of the two functions
// for its name; emheap_put_link for each link; and emheap_end_vertex.
emheap_graph_writer emheap_write_graph(emheap_writer *writer, uint32_t block_count);

// Uses none of the name fields of `block`.
void emheap_put_block(emheap_graph_writer *graph, const emheap_vertex *block);
void emheap_put_root(emheap_graph_writer *graph, emheap_vertex_kind kind);

// `number` is 0 for no name, or what emheap_put_new_name has returned.
void emheap_put_known_name(emheap_graph_writer *graph, uint32_t number);
uint32_t emheap_put_new_name(emheap_graph_writer *graph, emheap_string name);

void emheap_put_link(emheap_graph_writer *graph, emheap_link link);
void emheap_end_vertex(emheap_graph_writer *graph);

typedef struct {
  emheap_cursor cursor;
  uint32_t block_count;
  uint32_t stack_count;
  uint32_t count; // of the vertices so far
  uint32_t name_count;
  bool in_links;
  emheap_vertex vertex; // the latest
} emheap_graph_reader;

// A value that is out of range damages the reader's cursor, and ends the reading.
emheap_graph_reader emheap_read_graph(const emheap_source *source, uint32_t stack_count);

// Reads into `reader->vertex`, after skipping any links that are left. False at the graph's end.
bool emheap_next_vertex(emheap_graph_reader *reader);

// Reads a link of the latest vertex. False when it has no more.
bool emheap_next_link(emheap_graph_reader *reader, emheap_link *link);

// What users see before and after a root's name.
const char *emheap_root_prefix(emheap_vertex_kind kind);
const char *emheap_root_suffix(emheap_vertex_kind kind);

#endif

// The heap graph as a stream of numbers, which the app writes as it scans. docs/recording.md has
// the format. For a static `list` that points at a Node, which points at a block of 100 bytes:
//
//     2                                           blocks
//     0x5000 16 stack serial 0  1 "Node"  9 1  0    a new name, and a link at +8 to block 1
//     0x20  100 stack serial 0  0              0    0x20 further on, with no name or link
//     STATIC                  2 "list"  1 0  0    a root
#ifndef EMHEAP_RECORDING_GRAPH_H
#define EMHEAP_RECORDING_GRAPH_H

#include "model/profile.h"
#include "recording/format.h"

typedef enum {
  EMHEAP_BLOCK,
  EMHEAP_SCRIPT_BLOCK, // JS allocated it, and may hold it as a number.
  EMHEAP_STATIC_ROOT,
  EMHEAP_STACK_ROOT,
  EMHEAP_SBRK_ROOT,
  EMHEAP_HANDLE_ROOT,    // embind's handles of one class
  EMHEAP_COLLECTED_ROOT, // likewise, to smart pointers, which a finalizer frees
  EMHEAP_VERTEX_KINDS
} emheap_vertex_kind;

enum { EMHEAP_LONGEST_GRAPH_NAME = 1024 };

#define EMHEAP_HELD_BY_SCRIPTS "(possibly held by JavaScript)"

typedef struct {
  emheap_vertex_kind kind;
  uint64_t address;
  uint64_t size;
  uint64_t serial;
  uint32_t stack;
  uint32_t name;    // from 1; 0 for a block of no known type
  emheap_span text; // of the name, where this is its first use
  bool names_anew;
} emheap_vertex;

typedef struct {
  uint64_t offset;
  uint32_t target; // a block's index
} emheap_link;

typedef struct {
  emheap_cursor cursor;
  uint32_t block_count;
  uint32_t stack_count;
  uint32_t count; // of the vertices so far
  uint32_t name_count;
  bool in_links;
  emheap_vertex vertex;
} emheap_graph_reader;

// Anything that is out of range leaves the cursor damaged, and ends the reading.
emheap_graph_reader emheap_read_graph(const emheap_source *source, uint32_t stack_count);
bool emheap_next_vertex(emheap_graph_reader *reader);
bool emheap_next_link(emheap_graph_reader *reader, emheap_link *link);

// What stands before and after a root's name.
const char *emheap_root_prefix(emheap_vertex_kind kind);
const char *emheap_root_suffix(emheap_vertex_kind kind);

#endif

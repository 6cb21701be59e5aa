// The site table: the names and source lines of the wasm's call sites. The rewriter builds it at
// link time and stores it in a passive data segment of the wasm, and the app reads it through this
// file.
//
// It is a header, six arrays and a pool of strings, little-endian and unpadded. For
//
//     void *make(void) { return malloc(8); }     // a.c, line 1, inlined into main
//     int main(void) { make(); }                 // a.c, line 2
//
//     functions   1 "main" "a.c"     2 "make" "a.c"
//     frames      1 main, line 2     2 make, line 1, inlined into frame 1
//     ranges      0x100: frame 1     0x10c: frame 2     0x10e: frame 1
//
// A stamp on the shadow stack is a frame's id. A range gives the frame of every call from its file
// offset up to the next range's, and is how the JS engine's stacks are read. Safari gives no
// offsets, so a second list of ranges goes by function index. It gives no URLs either, so a third
// has a hash of each of those functions' names, which tells them from another module's. Ids start
// at 1; 0 is "none".
//
// The last array has the data symbols that the heap graph needs, by address.
//
// Under symbols=external the table is *raw*. It has no functions and no strings, and a frame is one
// number, an emheap_raw_frame. Each frame then reads as a function of its own, with a raw name (see
// raw_names.h), and so does each data symbol. Users download that table, so its ranges are stored
// in the order that compresses best: the first byte of every range, then the second, and so on.
//
// The table is private to one build, so its layout may change freely.
#ifndef EMHEAP_MODEL_SITE_TABLE_H
#define EMHEAP_MODEL_SITE_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/hash.h"
#include "model/raw_names.h"

// The lists of ranges.
typedef enum {
  EMHEAP_BY_OFFSET,
  EMHEAP_BY_FUNCTION_INDEX,
  EMHEAP_NAME_BY_FUNCTION_INDEX, // Its ranges hold an emheap_site_name_hash in place of a frame.
  EMHEAP_RANGE_KEYS,
} emheap_range_key;

typedef struct {
  uint32_t function_count;
  uint32_t frame_count;
  uint32_t range_counts[EMHEAP_RANGE_KEYS]; // by an emheap_range_key
  uint32_t symbol_count;
  // The address that the linker gave EMHEAP_ANCHOR. With dynamic linking every symbol is as far
  // from its listed address as that one is.
  uint32_t anchor;
  uint32_t has_lines; // Some frame has a source line.
  // The file offset of the call that asks the JS engine for a stack. If the engine reports another,
  // a later tool has moved the code, and the ranges are wrong.
  uint32_t capture_offset;
  uint32_t
      capture_caller; // the index of the function with that call, for an engine with no offsets
  uint32_t is_raw;
  char build_id[EMHEAP_BUILD_ID_SIZE];
} emheap_site_header;

typedef struct {
  uint32_t name, name_size; // offsets into the strings
  uint32_t file, file_size;
  uint32_t role; // an emheap_role
} emheap_site_function;

typedef struct {
  uint32_t function;
  uint32_t line;            // of the call that this frame is making; 0 when unknown
  uint32_t file, file_size; // that the line is in, which need not be where the function begins
  uint32_t inlined_into; // the caller's frame, if the compiler inlined this function; otherwise 0
} emheap_site_frame;

// What the app must still know of a frame, and of those it is inlined into, without their names.
typedef struct {
  uint32_t wasm_function : 24; // equal for the frames of one wasm function
  uint32_t role : 4;           // an emheap_role
  uint32_t traits : 4;         // emheap_name_trait bits
} emheap_raw_frame;

typedef struct {
  uint32_t start; // a file offset, or a function index
  uint32_t frame; // 0: code that the rewriter found could neither allocate nor free
} emheap_site_range;

// The variable whose address tells how far the data has been relocated.
#define EMHEAP_ANCHOR "emheap_state"

// One of the app's variables, or a vtable, which is named after its class.
typedef struct {
  uint32_t address, size;
  uint32_t name, name_size;
  uint32_t is_vtable;
} emheap_site_symbol;

// The frame of code that no stack shows: emheap's own, and trampolines.
#define EMHEAP_FRAME_HIDDEN UINT32_MAX

// Copies a range of the table. The table takes no linear memory, so there is no pointer to it.
// False when the wasm has no table.
typedef bool (*emheap_table_reader)(void *to, uint32_t offset, uint32_t size);

typedef struct {
  emheap_table_reader read;
  emheap_site_header header;
} emheap_site_table;

// Reads the header. If `read` is NULL or the wasm has no table, every count is 0.
void emheap_site_table_open(emheap_site_table *table, emheap_table_reader read);

// These two take an id from 1 up to the count in the header.
emheap_site_function emheap_site_table_function(const emheap_site_table *table, uint32_t function);
emheap_site_frame emheap_site_table_frame(const emheap_site_table *table, uint32_t frame);

// Only for a raw table.
emheap_raw_frame emheap_site_table_raw_frame(const emheap_site_table *table, uint32_t frame);

// The frame of the range that holds `place`, which is a file offset or a function index according
// to `key`. May be 0 or EMHEAP_FRAME_HIDDEN.
uint32_t emheap_site_table_frame_at(const emheap_site_table *table, emheap_range_key key,
                                    uint32_t place);

// Of a function's name as the wasm's name section has it. Never 0. Only the start counts, because
// the runtime cuts off a very long name.
static inline uint32_t emheap_site_name_hash(emheap_string name) {
  enum { HASHED_BYTES = 4096 };
  size_t size = name.size < HASHED_BYTES ? name.size : HASHED_BYTES;
  return (uint32_t)emheap_hash_bytes(0, name.bytes, size) | 1;
}

// `index` is below the count in the header.
emheap_site_symbol emheap_site_table_symbol(const emheap_site_table *table, uint32_t index);

// Copies `size` bytes from offset `at` in the strings.
void emheap_site_table_text(const emheap_site_table *table, char *to, uint32_t at, uint32_t size);

#endif

// The constants and types of the .emheap format, most of them derived from format_table.h. A file
// is a signature, a version and records. With each record as its kind's letter, a run may look so:
//
//     H                        the header
//     F F R R N S   M "load"   the functions, frames, nodes and stacks that are new, then a mark
//     R N S         A          an automatic snapshot
//     D             M "save"   the frees of blocks from before the last mark, then a mark
//     E                        the end
//
// Each part's writer and reader stand side by side:
//
//     records.h   the file's start, and the size and checksums around a record's content
//     fields.h    the fields of a record
//     lists.h     the changes in a snapshot
//     graph.h     the heap graph
//
// recorder.h turns a profile into records, and reader.h turns records into a profile.
#ifndef EMHEAP_RECORDING_FORMAT_H
#define EMHEAP_RECORDING_FORMAT_H

#include "model/frames.h"
#include "model/memory_breakdown.h"
#include "model/size_histogram.h"
#include "model/stack_stats.h"

#define EMHEAP_SIGNATURE "\211EMHEAP\n"

enum {
  EMHEAP_FORMAT_VERSION = 1,
  EMHEAP_SIGNATURE_SIZE = sizeof EMHEAP_SIGNATURE - 1,
  EMHEAP_FIRST_RECORD = EMHEAP_SIGNATURE_SIZE + 4, // its offset, which is after the version
};

// A record's head is its kind in one byte, its content's size in four, and a check byte. Its tail,
// after the content, is a checksum.
enum {
  EMHEAP_RECORD_SIZE_OFFSET = 1,
  EMHEAP_RECORD_CHECK_OFFSET = EMHEAP_RECORD_SIZE_OFFSET + 4,
  EMHEAP_RECORD_HEAD_SIZE = EMHEAP_RECORD_CHECK_OFFSET + 1,
  EMHEAP_RECORD_TAIL_SIZE = 4,
};

typedef enum {
#define KIND(name, letter, content) EMHEAP_RECORD_##name = (letter),
#include "recording/format_table.h"
} emheap_record_kind;

static inline bool emheap_is_snapshot(int kind) {
  return kind == EMHEAP_RECORD_AUTOMATIC || kind == EMHEAP_RECORD_MARK;
}

// The types of fields. In the file, a u32 and a u64 are varints; a text is its size and its bytes;
// and counters are a count and that many numbers. An optional is a u32 that an older file's record
// may end without, and that is then 0.
typedef uint32_t emheap_u32_field;
typedef uint32_t emheap_optional_field;
typedef uint64_t emheap_u64_field;

// With NULL `bytes`, the text is at `offset` in a source. So it is in every field that was read.
typedef emheap_text emheap_text_field;

enum { EMHEAP_MAX_COUNTERS = 48 };

// The fields of emheap_stats, in order. An older file may have fewer, and a newer one more.
typedef struct {
  uint32_t count;
  uint64_t values[EMHEAP_MAX_COUNTERS];
} emheap_counters_field;

#define FIELD(type, name) emheap_##type##_field name;
#define LAYOUT(name, fields)                                                                       \
  typedef struct {                                                                                 \
    fields                                                                                         \
  } emheap_##name##_fields;
#include "recording/format_table.h"

typedef enum {
#define LIST(name, first_key, row_size) EMHEAP_LIST_OF_##name,
#include "recording/format_table.h"
  EMHEAP_LISTS
} emheap_list;

// In the list of sizes, a size class has the bytes and blocks allocated, and then those freed.
enum {
  EMHEAP_CELLS_IN_CLASS = 4,
  EMHEAP_CELLS_IN_HEAP = EMHEAP_SIZE_CLASSES * EMHEAP_CELLS_IN_CLASS
};

#endif

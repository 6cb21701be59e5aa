// The .emheap format, and reading it through a small window. docs/recording.md is its
// specification. Released recordings must always open, so nothing here may change its meaning.
//
//     signature, version
//     H                                  header
//     F F R R N S    M "cycle"           what is new in the tables, then a snapshot
//     R N S          A
//     D              M "cycle"           deaths among the blocks from before the last mark
//     E                                  end
//
// A snapshot holds lists of cells: the changes in sparse arrays of numbers. If stack 1 has freed a
// block of 50 bytes since the snapshot before, its cells are 6: −50 and 7: −1.
#ifndef EMHEAP_RECORDING_FORMAT_H
#define EMHEAP_RECORDING_FORMAT_H

#include "base/cursor.h"
#include "model/memory_breakdown.h"
#include "model/size_histogram.h"
#include "model/stack_stats.h"

#define EMHEAP_SIGNATURE "\211EMHEAP\n"

enum {
  EMHEAP_FORMAT_VERSION = 1,
  EMHEAP_SIGNATURE_SIZE = sizeof EMHEAP_SIGNATURE - 1,
  EMHEAP_FIRST_RECORD = EMHEAP_SIGNATURE_SIZE + 4,
  EMHEAP_RECORD_HEAD_SIZE = 6,
  EMHEAP_RECORD_TAIL_SIZE = 4,
  EMHEAP_MOST_COUNTERS = 48,
};

typedef enum {
  EMHEAP_RECORD_HEADER = 'H',
  EMHEAP_RECORD_FUNCTION = 'F',
  EMHEAP_RECORD_FRAME = 'R',
  EMHEAP_RECORD_NODES = 'N',
  EMHEAP_RECORD_HEAP = 'P',
  EMHEAP_RECORD_STACKS = 'S',
  EMHEAP_RECORD_DEATHS = 'D',
  EMHEAP_RECORD_GROWTH = 'G',
  EMHEAP_RECORD_GAUGE = 'K',
  EMHEAP_RECORD_GRAPH = 'B',
  EMHEAP_RECORD_AUTOMATIC = 'A',
  EMHEAP_RECORD_MARK = 'M',
  EMHEAP_RECORD_END = 'E',
} emheap_record_kind;

static inline bool emheap_is_snapshot(int kind) {
  return kind == EMHEAP_RECORD_AUTOMATIC || kind == EMHEAP_RECORD_MARK;
}

enum {
  EMHEAP_CELLS_IN_CLASS = 4,
  EMHEAP_CELLS_IN_HEAP = EMHEAP_SIZE_CLASSES * EMHEAP_CELLS_IN_CLASS
};

// The lists in a snapshot. One that is missing at the end has no changes.
typedef enum {
  EMHEAP_LIST_OF_METRICS,
  EMHEAP_LIST_OF_SIZES,
  EMHEAP_LIST_OF_EFFECTS,
  EMHEAP_LIST_OF_BREAKDOWN,
  EMHEAP_LIST_OF_GAUGES,
  EMHEAP_LISTS
} emheap_list;

// FNV-1a.
#define EMHEAP_CHECKSUM_START UINT32_C(0x811c9dc5)
uint32_t emheap_checksum(uint32_t sum, const void *bytes, size_t size);

typedef struct {
  int kind;
  uint64_t at; // of its content
  uint64_t end;
} emheap_record;

typedef enum { EMHEAP_WHOLE, EMHEAP_CUT_OFF, EMHEAP_DAMAGED } emheap_record_state;

// Reads the record at the cursor, and moves past it.
emheap_record_state emheap_next_record(emheap_cursor *cursor, emheap_record *record);

// What a snapshot has before its lists.
typedef struct {
  uint64_t microseconds;
  uint64_t highest; // live bytes, since the snapshot before
  uint32_t counter_count;
  uint64_t counters[EMHEAP_MOST_COUNTERS]; // the fields of emheap_stats
} emheap_moment;

// Returns the label.
emheap_span emheap_next_moment(emheap_cursor *cursor, emheap_moment *moment);

typedef struct {
  uint64_t key;
  uint64_t change; // modulo 2^64
} emheap_cell;

// Start each list with a cell of zeros. False at the list's end.
bool emheap_next_cell(emheap_cursor *cursor, emheap_cell *cell);

#endif

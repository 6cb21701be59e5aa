// Writes and reads the start of a recording, and the head and tail around each record's content.
// The checksums in those tell a file that was cut off, which still opens, from a damaged one.
#ifndef EMHEAP_RECORDING_RECORDS_H
#define EMHEAP_RECORDING_RECORDS_H

#include "base/cursor.h"
#include "base/writer.h"
#include "recording/format.h"

// Writes the signature and the version.
void emheap_put_file_start(emheap_writer *writer);

// Whether the bytes begin as a recording does.
bool emheap_has_signature(emheap_string bytes);

// Moves a cursor at the file's start past the signature and the version, and returns the version.
uint32_t emheap_next_file_start(emheap_cursor *cursor);

// Writes a record's content. It runs twice, first to be measured, and must put the same bytes both
// times.
typedef void (*emheap_content)(emheap_writer *writer, const void *context);

// `has_room` may be NULL. If it refuses the record's size, nothing is written and the result is
// false.
bool emheap_put_record(emheap_writer *writer, emheap_record_kind kind, emheap_content content,
                       const void *context, bool (*has_room)(uint64_t size));

// Writes the record that ends a file.
void emheap_put_end(emheap_writer *writer);

// Where a record's content is in the file.
typedef struct {
  int kind; // an emheap_record_kind, or a kind from a later release
  uint64_t at;
  uint64_t end;
} emheap_record;

typedef enum { EMHEAP_WHOLE, EMHEAP_CUT_OFF, EMHEAP_DAMAGED } emheap_record_state;

// Checks the record at the cursor, and moves past it.
emheap_record_state emheap_next_record(emheap_cursor *cursor, emheap_record *record);

// Continues a 32-bit FNV-1a checksum over more bytes.
#define EMHEAP_CHECKSUM_START UINT32_C(0x811c9dc5)
uint32_t emheap_checksum(uint32_t sum, const void *bytes, size_t size);

#endif

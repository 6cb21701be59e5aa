// The writer and the reader of each layout in format_table.h. For the layout `node` they are:
//
//     void emheap_put_node_fields(emheap_writer *, const emheap_node_fields *, const emheap_source
//     *) emheap_node_fields emheap_next_node_fields(emheap_cursor *)
//
// The source has the texts that are not in memory, and may be NULL if there are none. A reader
// damages the cursor if a field does not fit its type; what the values mean is its caller's to
// check.
#ifndef EMHEAP_RECORDING_FIELDS_H
#define EMHEAP_RECORDING_FIELDS_H

#include "base/cursor.h"
#include "base/writer.h"
#include "recording/format.h"

// Copies `size` bytes of `source`, starting at `at`.
void emheap_put_range(emheap_writer *writer, const emheap_source *source, uint64_t at,
                      uint64_t size);

void emheap_put_text_field(emheap_writer *writer, const emheap_text *text,
                           const emheap_source *texts);
emheap_text emheap_next_text_field(emheap_cursor *cursor);

void emheap_put_counters_field(emheap_writer *writer, const emheap_counters_field *counters);
emheap_counters_field emheap_next_counters_field(emheap_cursor *cursor);

// How a field of each type is written, and read.
#define EMHEAP_PUT_u32(field) emheap_put_varint(writer, field)
#define EMHEAP_NEXT_u32 emheap_next_below(cursor, UINT32_MAX)
#define EMHEAP_PUT_optional(field) EMHEAP_PUT_u32(field)
#define EMHEAP_NEXT_optional (cursor->at < cursor->end ? EMHEAP_NEXT_u32 : 0)
#define EMHEAP_PUT_u64(field) emheap_put_varint(writer, field)
#define EMHEAP_NEXT_u64 emheap_next_number(cursor)
#define EMHEAP_PUT_text(field) emheap_put_text_field(writer, &(field), texts)
#define EMHEAP_NEXT_text emheap_next_text_field(cursor)
#define EMHEAP_PUT_counters(field) emheap_put_counters_field(writer, &(field))
#define EMHEAP_NEXT_counters emheap_next_counters_field(cursor)

#define FIELD(type, name) EMHEAP_PUT_##type(from->name);
#define LAYOUT(name, fields)                                                                       \
  static inline void emheap_put_##name##_fields(                                                   \
      emheap_writer *writer, const emheap_##name##_fields *from, const emheap_source *texts) {     \
    (void)texts;                                                                                   \
    fields                                                                                         \
  }
#include "recording/format_table.h"

#define FIELD(type, name) to.name = EMHEAP_NEXT_##type;
#define LAYOUT(name, fields)                                                                       \
  static inline emheap_##name##_fields emheap_next_##name##_fields(emheap_cursor *cursor) {        \
    emheap_##name##_fields to;                                                                     \
    {                                                                                              \
      fields                                                                                       \
    }                                                                                              \
    return to;                                                                                     \
  }
#include "recording/format_table.h"

// A text field for a string in memory.
static inline emheap_text emheap_text_field_of(emheap_string string) {
  return (emheap_text){.bytes = string.bytes, .size = (uint32_t)string.size};
}

#endif

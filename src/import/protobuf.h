// Reads protocol buffers that are in memory. Errors are left in the reader, as base/bytes.h says.
#ifndef EMHEAP_IMPORT_PROTOBUF_H
#define EMHEAP_IMPORT_PROTOBUF_H

#include "base/bytes.h"

typedef struct {
  uint64_t number;
  bool is_sized;         // It is a message, a string or a packed list.
  emheap_reader content; // of such a field; otherwise the bytes of the one value
} emheap_field;

// Reads the message's next field. False at its end.
bool emheap_next_field(emheap_reader *message, emheap_field *field);

// The last number that the message has in this field, or 0.
uint64_t emheap_number_field(emheap_reader message, uint32_t number);

// Appends, as uint64_t, the numbers of a repeated field, whether they are packed or not.
void emheap_list_field(emheap_reader message, uint32_t number, emheap_buffer *list);

#endif

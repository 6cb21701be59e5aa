#include "import/protobuf.h"

enum { WIRE_TYPE_BITS = 3, WIRE_NUMBER = 0, WIRE_64_BITS = 1, WIRE_SIZED = 2, WIRE_32_BITS = 5 };

bool emheap_next_field(emheap_reader *message, emheap_field *field) {
  if (!emheap_has_more(message)) {
    return false;
  }
  uint64_t key = emheap_read_u64(message);
  uint64_t type = key & ((1 << WIRE_TYPE_BITS) - 1);
  *field = (emheap_field){key >> WIRE_TYPE_BITS, type == WIRE_SIZED, *message};
  if (field->is_sized) {
    field->content = emheap_read_sized(message);
  } else if (type == WIRE_NUMBER) {
    emheap_read_u64(message);
    field->content.end = message->at;
  } else if (type == WIRE_64_BITS || type == WIRE_32_BITS) {
    field->content = emheap_read_part(message, type == WIRE_64_BITS ? 8 : 4);
  } else {
    emheap_reject(message, "a field has an unknown type");
  }
  if (field->number == 0) {
    emheap_reject(message, "a field has no number");
  }
  return !*message->error;
}

uint64_t emheap_number_field(emheap_reader message, uint32_t number) {
  uint64_t value = 0;
  for (emheap_field field; emheap_next_field(&message, &field);) {
    value = field.number == number ? emheap_read_u64(&field.content) : value;
  }
  return value;
}

void emheap_list_field(emheap_reader message, uint32_t number, emheap_buffer *list) {
  for (emheap_field field; emheap_next_field(&message, &field);) {
    while (field.number == number && emheap_has_more(&field.content)) {
      uint64_t value = emheap_read_u64(&field.content);
      emheap_append(list, &value, sizeof value);
    }
  }
}

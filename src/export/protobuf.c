#include "export/protobuf.h"

enum { WIRE_TYPE_BITS = 3, WIRE_NUMBER = 0, WIRE_SIZED = 2 };

void emheap_put_number_field(emheap_writer *writer, uint32_t field, uint64_t value) {
  emheap_put_varint(writer, field << WIRE_TYPE_BITS | WIRE_NUMBER);
  emheap_put_varint(writer, value);
}

void emheap_put_field_start(emheap_writer *writer, uint32_t field, uint64_t size) {
  emheap_put_varint(writer, field << WIRE_TYPE_BITS | WIRE_SIZED);
  emheap_put_varint(writer, size);
}

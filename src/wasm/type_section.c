#include "wasm/type_section.h"

#include "base/interner.h"
#include "wasm/instruction.h"

// The byte that starts each form of definition.
enum { RECURSION_GROUP = 0x4e, FINAL_SUBTYPE = 0x4f, SUBTYPE = 0x50, ARRAY = 0x5e, STRUCT = 0x5f };

// Reads the next byte only if it is this one.
static bool take(emheap_reader *reader, uint8_t byte) {
  bool is_next = emheap_has_more(reader) && *reader->at == byte;
  reader->at += is_next;
  return is_next;
}

static void skip_fields(emheap_reader *reader, uint32_t count) {
  enum { PACKED_I16 = 0x77, PACKED_I8 = 0x78 };
  for (; count > 0; count--) {
    if (!take(reader, PACKED_I8) && !take(reader, PACKED_I16)) {
      emheap_read_value_type(reader);
    }
    emheap_read_byte(reader); // whether it is mutable
  }
}

// Appends a byte to `shape` for each type in the list, and returns how many there are.
static uint32_t read_value_types(emheap_reader *reader, emheap_buffer *shape) {
  uint32_t count = emheap_read_count(reader);
  for (uint32_t i = 0; i < count; i++) {
    emheap_append_byte(shape, emheap_read_value_type(reader));
  }
  return count;
}

static emheap_type read_type(emheap_reader *reader, emheap_interner *signatures) {
  if (take(reader, SUBTYPE) || take(reader, FINAL_SUBTYPE)) {
    for (uint32_t supertypes = emheap_read_count(reader); supertypes > 0; supertypes--) {
      emheap_read_u32(reader);
    }
  }
  emheap_type type = {.encoding = emheap_string_of("")};
  emheap_buffer shape = {0};
  uint8_t form = emheap_read_byte(reader);
  if (form == TYPE_FUNCTION) {
    const uint8_t *start = reader->at;
    type.parameter_count = read_value_types(reader, &shape);
    type.first_parameter = shape.size > 0 ? shape.bytes[0] : 0;
    read_value_types(reader, &shape);
    type.encoding = (emheap_string){(const char *)start, (size_t)(reader->at - start)};
  } else if (form == STRUCT || form == ARRAY) {
    skip_fields(reader, form == STRUCT ? emheap_read_count(reader) : 1);
  } else {
    emheap_reject(reader, EMHEAP_UNKNOWN_TYPE);
  }
  emheap_append(&shape, &type.parameter_count, sizeof type.parameter_count);
  type.signature = emheap_intern(signatures, shape.bytes, shape.size);
  emheap_buffer_free(&shape);
  return type;
}

void emheap_read_type_section(emheap_reader *reader, emheap_buffer *types) {
  emheap_interner signatures = {0};
  for (uint32_t groups = emheap_read_count(reader); groups > 0; groups--) {
    uint32_t left = take(reader, RECURSION_GROUP) ? emheap_read_count(reader) : 1;
    for (; left > 0; left--) {
      emheap_type type = read_type(reader, &signatures);
      emheap_append(types, &type, sizeof type);
    }
  }
  emheap_interner_free(&signatures);
}

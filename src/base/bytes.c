#include "base/bytes.h"

#include "base/varint.h"

void emheap_reject(emheap_reader *reader, const char *reason) {
  if (!*reader->error) {
    *reader->error = reason;
  }
  reader->at = reader->end;
}

emheap_reader emheap_read_part(emheap_reader *reader, size_t size) {
  if (size > (size_t)(reader->end - reader->at)) {
    emheap_reject(reader, EMHEAP_ENDS_TOO_SOON);
    size = 0;
  }
  reader->at += size;
  return (emheap_reader){reader->at - size, reader->at, reader->error};
}

static uint8_t next_byte(void *reader) { return emheap_read_byte(reader); }

uint64_t emheap_read_u64(emheap_reader *reader) {
  uint64_t number = 0;
  if (emheap_varint_decode(next_byte, reader, &number)) {
    return number;
  }
  emheap_reject(reader, "a number is too long");
  return 0;
}

uint32_t emheap_read_index(emheap_reader *reader, uint32_t limit) {
  uint64_t number = emheap_read_u64(reader);
  if (number >= limit) {
    emheap_reject(reader, "an index or a size is out of range");
    return 0;
  }
  return (uint32_t)number;
}

uint32_t emheap_read_u32(emheap_reader *reader) { return emheap_read_index(reader, UINT32_MAX); }

uint32_t emheap_read_count(emheap_reader *reader) {
  return emheap_read_index(reader, (uint32_t)(reader->end - reader->at) + 1);
}

emheap_reader emheap_read_sized(emheap_reader *reader) {
  return emheap_read_part(reader, emheap_read_u32(reader));
}

emheap_string emheap_read_string(emheap_reader *reader) {
  emheap_reader part = emheap_read_sized(reader);
  return (emheap_string){(const char *)part.at, (size_t)(part.end - part.at)};
}

void emheap_append_rest(emheap_buffer *buffer, emheap_reader reader) {
  emheap_append(buffer, reader.at, (size_t)(reader.end - reader.at));
}

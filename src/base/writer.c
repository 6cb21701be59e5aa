#include "base/writer.h"

#include <string.h>

#include "base/varint.h"

bool emheap_writer_flush(emheap_writer *writer) {
  if (!writer->failed && writer->used > 0) {
    writer->failed =
        !writer->sink || writer->sink(writer->context, writer->buffer, writer->used) != 0;
  }
  if (writer->sink) {
    writer->used = 0;
  }
  return !writer->failed;
}

void emheap_put_bytes(emheap_writer *writer, const void *bytes, size_t size) {
  const char *from = bytes;
  writer->total += size;
  while (size > 0 && writer->capacity > 0 &&
         (writer->used < writer->capacity || emheap_writer_flush(writer))) {
    size_t room = writer->capacity - writer->used;
    size_t part = size < room ? size : room;
    memcpy(writer->buffer + writer->used, from, part);
    writer->used += part;
    from += part;
    size -= part;
  }
}

void emheap_put(emheap_writer *writer, const char *text) {
  emheap_put_bytes(writer, text, strlen(text));
}

void emheap_put_number(emheap_writer *writer, uint64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  do {
    digits[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  emheap_put_bytes(writer, digits + start, sizeof digits - start);
}

void emheap_put_varint(emheap_writer *writer, uint64_t value) {
  uint8_t bytes[EMHEAP_MAX_VARINT_SIZE];
  emheap_put_bytes(writer, bytes, emheap_varint_encode(bytes, value));
}

// Protocol buffers, streamed. A field's length comes before its content, so the content is
// produced twice: once to be measured, and once to be written.
#ifndef EMHEAP_EXPORT_PROTOBUF_H
#define EMHEAP_EXPORT_PROTOBUF_H

#include "base/writer.h"

void emheap_put_number_field(emheap_writer *writer, uint32_t field, uint64_t value);
void emheap_put_field_start(emheap_writer *writer, uint32_t field, uint64_t size);

// Writes a message, a string or a packed list, whose content is what `content` puts. Within
// `content`, the name `writer` stands for the measuring writer and then for the real one.
#define EMHEAP_PUT_FIELD(writer, field, content)                                                   \
  do {                                                                                             \
    emheap_writer *real = (writer);                                                                \
    emheap_writer measuring = {0};                                                                 \
    (writer) = &measuring;                                                                         \
    (content);                                                                                     \
    (writer) = real;                                                                               \
    emheap_put_field_start(real, field, measuring.total);                                          \
    (content);                                                                                     \
  } while (0)

#endif

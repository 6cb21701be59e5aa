// Buffered output to a sink. After the sink's first failure nothing more is sent to it.
#ifndef EMHEAP_BASE_WRITER_H
#define EMHEAP_BASE_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "emheap.h"

typedef struct {
  emheap_sink sink; // NULL: keep what fits in the buffer, if there is one, and drop the rest
  void *context;
  char *buffer;
  size_t capacity;
  size_t used;
  uint64_t total; // put so far, whether or not it was kept
  bool failed;
} emheap_writer;

void emheap_put_bytes(emheap_writer *writer, const void *bytes, size_t size);
void emheap_put(emheap_writer *writer, const char *text);
void emheap_put_number(emheap_writer *writer, uint64_t number);
void emheap_put_varint(emheap_writer *writer, uint64_t value);

// Sends what is left. False if any write failed.
bool emheap_writer_flush(emheap_writer *writer);

#endif

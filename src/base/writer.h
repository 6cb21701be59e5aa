// Buffered output to a sink, which allocates nothing. After the sink's first failure nothing more
// is sent to it, so a caller checks only once, with emheap_writer_flush.
#ifndef EMHEAP_BASE_WRITER_H
#define EMHEAP_BASE_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "emheap.h"

// Without a sink, a writer keeps what fits in its buffer and drops the rest. Without a buffer
// either, it only counts.
typedef struct {
  emheap_sink sink;
  void *context; // for the sink
  char *buffer;
  size_t capacity;
  size_t used;    // bytes in the buffer
  uint64_t total; // bytes put so far, whether or not they were kept
  bool failed;    // The sink has failed or, without a sink, the buffer has overflowed.
} emheap_writer;

void emheap_put_bytes(emheap_writer *writer, const void *bytes, size_t size);

// Puts a C string, without its zero byte.
void emheap_put(emheap_writer *writer, const char *text);

// Puts a number in decimal.
void emheap_put_number(emheap_writer *writer, uint64_t number);

// Puts a number as base/varint.h describes.
void emheap_put_varint(emheap_writer *writer, uint64_t value);

// Sends what is in the buffer. False if any write failed.
bool emheap_writer_flush(emheap_writer *writer);

#endif

// Arrays and growable buffers from malloc, for the rewriter and the analyzer. Apps do not link
// this. Running out of memory ends the program, so no caller checks for it.
#ifndef EMHEAP_BASE_BUFFER_H
#define EMHEAP_BASE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

// A zeroed array that the caller frees. It has one item more than `count`, so that even an empty
// one has an item 0, which is the index that an emheap_reader returns after an error.
void *emheap_new_array(size_t count, size_t item_size);

// Bytes that grow, and may move as they do. Also used as a list of structs. All zeros is empty.
typedef struct {
  uint8_t *bytes;
  size_t size;
  size_t capacity;
} emheap_buffer;

// A buffer as an array of `type`, and that array's length.
#define EMHEAP_ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define EMHEAP_COUNT(type, buffer) ((uint32_t)((buffer).size / sizeof(type)))

// Makes sure that `more` bytes can be appended without moving the buffer.
void emheap_make_room(emheap_buffer *buffer, size_t more);

// `bytes` must not point into the buffer.
void emheap_append(emheap_buffer *buffer, const void *bytes, size_t size);
void emheap_append_byte(emheap_buffer *buffer, uint8_t byte);

// These two append a number as LEB128.
void emheap_append_unsigned(emheap_buffer *buffer, uint64_t number);
void emheap_append_signed(emheap_buffer *buffer, int64_t number);

// Appends `size` as LEB128, and then the bytes.
void emheap_append_sized(emheap_buffer *buffer, const void *bytes, size_t size);

// Leaves the buffer empty, and ready to be used again.
void emheap_buffer_free(emheap_buffer *buffer);

// A binary search. The list is sorted by each item's first field, a uint32_t. Returns how many
// items have at most `key` there.
uint32_t emheap_count_up_to(const emheap_buffer *list, size_t item_size, uint32_t key);

#endif

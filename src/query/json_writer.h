// Streams an answer as JSON, and supplies the commas. Each `key` is the name of a member of the
// object that is open, or NULL for an item of an array or for the answer as a whole.
#ifndef EMHEAP_QUERY_JSON_WRITER_H
#define EMHEAP_QUERY_JSON_WRITER_H

#include "base/writer.h"
#include "recording/reader.h"

typedef struct {
  emheap_writer *writer;
  bool needs_comma; // The object or array that is open has a value already.
} emheap_json_writer;

void emheap_json_begin_object(emheap_json_writer *json, const char *key);
void emheap_json_end_object(emheap_json_writer *json);
void emheap_json_begin_array(emheap_json_writer *json, const char *key);
void emheap_json_end_array(emheap_json_writer *json);

void emheap_json_put_number(emheap_json_writer *json, const char *key, double number);
void emheap_json_put_bool(emheap_json_writer *json, const char *key, bool value);
void emheap_json_put_string(emheap_json_writer *json, const char *key, emheap_string text);

// An array of the doubles that fill `size` bytes: an array of them, or a row from protocol.h.
void emheap_json_put_numbers(emheap_json_writer *json, const char *key, const void *numbers,
                             size_t size);

// One row of a table: EMHEAP_PUT_ROW(answer, emheap_link_row, .from = 1, .to = 2, .offset = 8).
#define EMHEAP_PUT_ROW(json, row_type, ...)                                                        \
  emheap_json_put_numbers(json, NULL, &(struct row_type){__VA_ARGS__}, sizeof(struct row_type))

// An array of a stack's frame ids, leaf first. It is empty for stack 0.
void emheap_json_put_stack(emheap_json_writer *json, const char *key,
                           const emheap_recording *recording, uint32_t stack);

// The same for the stack that ends at a node of the call tree.
void emheap_json_put_node(emheap_json_writer *json, const char *key,
                          const emheap_recording *recording, uint32_t node);

#endif

#include "recording/record_buffer.h"

static int append_to(void *out, const void *bytes, size_t size) {
  emheap_append(out, bytes, size);
  return 0;
}

emheap_writer emheap_writer_to(emheap_buffer *out) {
  static char buffer[4096];
  return (emheap_writer){
      .sink = append_to, .context = out, .buffer = buffer, .capacity = sizeof buffer};
}

static void append(emheap_buffer *out, int kind, emheap_content content, const void *context) {
  emheap_writer writer = emheap_writer_to(out);
  emheap_put_record(&writer, (emheap_record_kind)kind, content, context, NULL);
  emheap_writer_flush(&writer);
}

static void put_string(emheap_writer *writer, const void *context) {
  const emheap_string *string = context;
  emheap_put_bytes(writer, string->bytes, string->size);
}

static void put_function(emheap_writer *writer, const void *fields) {
  emheap_put_function_fields(writer, fields, NULL);
}

static void put_frame(emheap_writer *writer, const void *fields) {
  emheap_put_frame_fields(writer, fields, NULL);
}

void emheap_append_record(emheap_buffer *out, int kind, emheap_string content) {
  append(out, kind, put_string, &content);
}

void emheap_append_function_record(emheap_buffer *out, const emheap_function_fields *fields) {
  append(out, EMHEAP_RECORD_FUNCTION, put_function, fields);
}

void emheap_append_frame_record(emheap_buffer *out, const emheap_frame_fields *fields) {
  append(out, EMHEAP_RECORD_FRAME, put_frame, fields);
}

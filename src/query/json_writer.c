#include "query/json_writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analyze/replay.h"
#include "export/text.h"

static emheap_writer *begin_value(emheap_json_writer *json, const char *key) {
  emheap_put(json->writer, json->needs_comma ? "," : "");
  if (key) {
    emheap_put(json->writer, "\"");
    emheap_put(json->writer, key);
    emheap_put(json->writer, "\":");
  }
  json->needs_comma = true;
  return json->writer;
}

void emheap_json_begin_object(emheap_json_writer *json, const char *key) {
  emheap_put(begin_value(json, key), "{");
  json->needs_comma = false;
}

void emheap_json_end_object(emheap_json_writer *json) {
  emheap_put(json->writer, "}");
  json->needs_comma = true;
}

void emheap_json_begin_array(emheap_json_writer *json, const char *key) {
  emheap_put(begin_value(json, key), "[");
  json->needs_comma = false;
}

void emheap_json_end_array(emheap_json_writer *json) {
  emheap_put(json->writer, "]");
  json->needs_comma = true;
}

void emheap_json_put_number(emheap_json_writer *json, const char *key, double number) {
  emheap_writer *writer = begin_value(json, key);
  // Nearly all of a large table's numbers are whole, and snprintf is slow.
  if (number == floor(number) && fabs(number) < 0x1p63) {
    emheap_put(writer, number < 0 ? "-" : "");
    emheap_put_number(writer, (uint64_t)fabs(number));
    return;
  }
  char text[32];
  (void)snprintf(text, sizeof text, "%.17g", number);
  emheap_put(writer, text);
}

void emheap_json_put_bool(emheap_json_writer *json, const char *key, bool value) {
  emheap_put(begin_value(json, key), value ? "true" : "false");
}

void emheap_json_put_string(emheap_json_writer *json, const char *key, emheap_string text) {
  emheap_writer *writer = begin_value(json, key);
  emheap_put(writer, "\"");
  emheap_put_text(writer, NULL, (emheap_text){.bytes = text.bytes, .size = (uint32_t)text.size},
                  (emheap_text_style){.escape = emheap_escape_json});
  emheap_put(writer, "\"");
}

void emheap_json_put_numbers(emheap_json_writer *json, const char *key, const void *numbers,
                             size_t size) {
  emheap_json_begin_array(json, key);
  for (size_t at = 0; at < size; at += sizeof(double)) {
    double number = 0;
    memcpy(&number, (const char *)numbers + at, sizeof number);
    emheap_json_put_number(json, NULL, number);
  }
  emheap_json_end_array(json);
}

void emheap_json_put_node(emheap_json_writer *json, const char *key,
                          const emheap_recording *recording, uint32_t node) {
  emheap_json_begin_array(json, key);
  for (; node; node = emheap_node_at(recording, node)->parent) {
    emheap_json_put_number(json, NULL, emheap_node_at(recording, node)->frame);
  }
  emheap_json_end_array(json);
}

void emheap_json_put_stack(emheap_json_writer *json, const char *key,
                           const emheap_recording *recording, uint32_t stack) {
  emheap_json_put_node(json, key, recording, stack ? emheap_node_of(recording, stack) : 0);
}

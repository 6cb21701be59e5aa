#include "import/json.h"

#include <string.h>

static uint32_t handle_of(emheap_json value) { return (uint32_t)value.content; }

emheap_json emheap_json_parse(emheap_string text, emheap_buffer *message) {
  emheap_json root = {0};
  root.type = emheap_json_host_parse(text.bytes, text.size, &root.content);
  if (!emheap_json_exists(root) && message) {
    emheap_json_string((emheap_json){.type = EMHEAP_JSON_STRING, .content = root.content}, message);
  }
  return root;
}

emheap_json emheap_json_member(emheap_json object, const char *key) {
  emheap_json member = {0};
  if (object.type == EMHEAP_JSON_OBJECT) {
    member.type = emheap_json_host_member(handle_of(object), key, strlen(key), &member.content);
  }
  return member;
}

static emheap_json item_at(uint32_t array, uint32_t index) {
  emheap_json item = {.array = array, .next = index + 1};
  item.type = emheap_json_host_item(array, index, &item.content);
  return item;
}

emheap_json emheap_json_first(emheap_json array) {
  return emheap_json_is_array(array) ? item_at(handle_of(array), 0) : (emheap_json){0};
}

emheap_json emheap_json_next(emheap_json item) {
  return item.next ? item_at(item.array, item.next) : (emheap_json){0};
}

uint32_t emheap_json_index(emheap_json value, uint32_t limit, uint32_t otherwise) {
  double number = emheap_json_number(value);
  return emheap_json_is_number(value) && number >= 0 && number < limit ? (uint32_t)number
                                                                       : otherwise;
}

emheap_string emheap_json_string(emheap_json value, emheap_buffer *buffer) {
  buffer->size = 0;
  if (emheap_json_is_string(value)) {
    size_t size = emheap_json_host_string(handle_of(value), buffer->bytes, buffer->capacity);
    if (size > buffer->capacity) {
      emheap_make_room(buffer, size);
      size = emheap_json_host_string(handle_of(value), buffer->bytes, buffer->capacity);
    }
    buffer->size = size;
  }
  return (emheap_string){buffer->size > 0 ? (const char *)buffer->bytes : "", buffer->size};
}

bool emheap_json_equals(emheap_json value, const char *text) {
  emheap_buffer buffer = {0};
  bool equal = emheap_json_is_string(value) &&
               emheap_string_equals(emheap_json_string(value, &buffer), emheap_string_of(text));
  emheap_buffer_free(&buffer);
  return equal;
}

#include "import/label_sets.h"

#include <string.h>

// Comparing two sets takes the product of their sizes, so the labels past this are left out.
enum { LARGEST_SET = 4096 };

void emheap_append_label(emheap_buffer *labels, emheap_user_label label) {
  if (label.name.size > 0 && label.value.size > 0 &&
      labels->size + label.name.size + label.value.size < LARGEST_SET &&
      !memchr(label.name.bytes, '=', label.name.size) &&
      !memchr(label.name.bytes, '\n', label.name.size) &&
      !memchr(label.value.bytes, '\n', label.value.size)) {
    emheap_append(labels, label.name.bytes, label.name.size);
    emheap_append_byte(labels, '=');
    emheap_append(labels, label.value.bytes, label.value.size);
    emheap_append_byte(labels, '\n');
  }
}

static bool has_label(emheap_string labels, emheap_user_label wanted) {
  for (emheap_user_label label; emheap_next_label(&labels, &label);) {
    if (emheap_string_equals(label.name, wanted.name) &&
        emheap_string_equals(label.value, wanted.value)) {
      return true;
    }
  }
  return false;
}

bool emheap_has_labels(emheap_string labels, emheap_string wanted) {
  for (emheap_user_label label; emheap_next_label(&wanted, &label);) {
    if (!has_label(labels, label)) {
      return false;
    }
  }
  return true;
}

void emheap_keep_shared_labels(emheap_buffer *shared, emheap_string labels, bool is_first) {
  emheap_string rest = is_first ? labels : emheap_string_in(shared);
  if (!is_first && emheap_string_equals(rest, labels)) {
    return;
  }
  emheap_buffer kept = {0};
  for (emheap_user_label label; emheap_next_label(&rest, &label);) {
    if (is_first || has_label(labels, label)) {
      emheap_append_label(&kept, label);
    }
  }
  emheap_buffer_free(shared);
  *shared = kept;
}

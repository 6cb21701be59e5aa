#include "import/labels.h"

#include <string.h>

#include "export/labels.h"

bool emheap_label_is_caveat(emheap_string label) {
  static const char *const CAVEATS[] = {EMHEAP_SAMPLED_CAVEAT_START "*",
                                        EMHEAP_UNTRACKED_CAVEAT_START "*",
                                        EMHEAP_INTERRUPTED_CAVEAT_START "*", NULL};
  return emheap_name_matches(label, CAVEATS);
}

// Takes "SEPARATOR digits" off the end, and returns the number. 0 if it is not there.
static uint32_t take_final_number(emheap_string *text, char separator) {
  size_t start = text->size;
  while (start > 0 && text->bytes[start - 1] >= '0' && text->bytes[start - 1] <= '9') {
    start--;
  }
  if (start == 0 || start == text->size || text->size - start > 9 ||
      text->bytes[start - 1] != separator) {
    return 0;
  }
  uint32_t number = emheap_parse_decimal(*text, &(size_t){start});
  text->size = start - 1;
  return number;
}

// "name (file:line)" or "name (file:line:column)". Files have " (" in them more often than names
// do.
static bool parse_script(emheap_string label, emheap_frame_description *script) {
  if (label.size == 0 || label.bytes[label.size - 1] != ')') {
    return false;
  }
  label.size--;
  uint32_t last = take_final_number(&label, ':');
  uint32_t before = last ? take_final_number(&label, ':') : 0;
  for (size_t i = 0; last && i + 1 < label.size; i++) {
    if (label.bytes[i] == ' ' && label.bytes[i + 1] == '(') {
      *script = (emheap_frame_description){.role = EMHEAP_ROLE_SCRIPT,
                                           .name = {label.bytes, i},
                                           .file = {label.bytes + i + 2, label.size - i - 2},
                                           .line = before ? before : last,
                                           .column = before ? last : 0};
      return true;
    }
  }
  return false;
}

static bool is_thread(emheap_string label) {
  static const char *const SHARED[] = {"main thread", "other threads", NULL};
  return emheap_name_matches(label, SHARED) ||
         (take_final_number(&label, ' ') &&
          emheap_string_equals(label, emheap_string_of("thread")));
}

emheap_frame_description emheap_parse_label(emheap_string label) {
  static const char HEAP[] = EMHEAP_HEAP_LABEL_START;
  emheap_frame_description description = {.name = label};
  if (is_thread(label)) {
    description.role = EMHEAP_ROLE_THREAD;
  } else if (emheap_string_starts_with(label, HEAP) && !parse_script(label, &description)) {
    description.role = EMHEAP_ROLE_HEAP;
    description.name = (emheap_string){label.bytes + strlen(HEAP), label.size - strlen(HEAP)};
  } else if (emheap_role_of(label) == EMHEAP_ROLE_ALLOCATOR) {
    description.role = EMHEAP_ROLE_ALLOCATOR;
  } else {
    parse_script(label, &description);
  }
  return description;
}

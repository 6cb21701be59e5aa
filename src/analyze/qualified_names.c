#include "analyze/qualified_names.h"

#include <stdlib.h>
#include <string.h>

enum { PLAIN = 1, BY_FILE = 2, BY_NUMBER = 4 };

static emheap_string without_qualifier(emheap_function function) {
  emheap_string name = emheap_text_string(function.name);
  if (function.role != EMHEAP_ROLE_PLAIN || name.size == 0 || name.bytes[name.size - 1] != ']') {
    return name;
  }
  for (size_t at = name.size; at-- > 0;) {
    emheap_string rest = {name.bytes + at, name.size - at};
    if (emheap_string_starts_with(rest, EMHEAP_QUALIFIER_START)) {
      return (emheap_string){name.bytes, at};
    }
  }
  return name;
}

// Adds to `forms`, which is by an id of `names`, each form in which the recording has that name.
static void note_forms(const emheap_recording *recording, emheap_interner *names, uint8_t *forms) {
  const emheap_frames *frames = &recording->model.profile.frames;
  for (uint32_t id = 1; id <= frames->added_count; id++) {
    emheap_function function =
        emheap_frames_function(frames, emheap_frames_frame(frames, id).function);
    emheap_string bare = without_qualifier(function);
    size_t rest = function.name.size - bare.size;
    uint8_t form = PLAIN;
    if (rest > 0) {
      form = memchr(bare.bytes + bare.size, '#', rest) ? BY_NUMBER : BY_FILE;
    }
    if (function.role == EMHEAP_ROLE_PLAIN) {
      forms[emheap_intern(names, bare.bytes, bare.size)] |= form;
    }
  }
}

emheap_interner emheap_names_qualified_unlike(const emheap_recording *a,
                                              const emheap_recording *b) {
  emheap_interner unlike = {0};
  if (a == b) {
    return unlike;
  }
  size_t most = (size_t)a->model.profile.frames.added_count + b->model.profile.frames.added_count;
  uint8_t *in_a = emheap_new_array(most, sizeof *in_a);
  uint8_t *in_b = emheap_new_array(most, sizeof *in_b);
  emheap_interner names = {0};
  note_forms(a, &names, in_a);
  note_forms(b, &names, in_b);
  for (uint32_t id = 1; id <= names.count; id++) {
    if (in_a[id] && in_b[id] && !(in_a[id] & in_b[id])) {
      emheap_string name = emheap_interned(&names, id);
      emheap_intern(&unlike, name.bytes, name.size);
    }
  }
  emheap_interner_free(&names);
  free(in_a);
  free(in_b);
  return unlike;
}

emheap_string emheap_name_to_match(const emheap_interner *unqualified, emheap_function function) {
  emheap_string bare = without_qualifier(function);
  return emheap_interner_find(unqualified, bare.bytes, bare.size)
             ? bare
             : emheap_text_string(function.name);
}

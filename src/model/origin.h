// Where a profile comes from: what tells one user's session from the many others.
#ifndef EMHEAP_MODEL_ORIGIN_H
#define EMHEAP_MODEL_ORIGIN_H

#include "base/string.h"

// What is not known is 0 or empty.
typedef struct {
  uint64_t session;      // a random number, which all the files of one instance share
  uint64_t start_time;   // in milliseconds since 1970
  uint64_t microseconds; // from then to the snapshot
  emheap_string build_id;
  emheap_string labels; // a line for each, as in "release=1.4\nroute=/edit\n"
  bool is_change;       // The metrics that only ever rise count from the last upload.
  bool is_trimmed;      // Such an upload has given up its smaller stacks, to fit a size limit.
} emheap_origin;

typedef struct {
  emheap_string name;
  emheap_string value;
} emheap_user_label;

// Takes the first label off `labels`. False if there is none left.
static inline bool emheap_next_label(emheap_string *labels, emheap_user_label *label) {
  size_t equals = 0;
  for (size_t at = 0; at < labels->size; at++) {
    equals = !equals && labels->bytes[at] == '=' ? at : equals;
    if (equals && labels->bytes[at] == '\n') {
      *label = (emheap_user_label){{labels->bytes, equals},
                                   {labels->bytes + equals + 1, at - equals - 1}};
      *labels = (emheap_string){labels->bytes + at + 1, labels->size - at - 1};
      return true;
    }
  }
  return false;
}

#endif

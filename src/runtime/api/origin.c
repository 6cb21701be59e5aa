#include "runtime/api/origin.h"

#include <string.h>

#include "runtime/host/commands.h"
#include "runtime/state/state.h"

static char labels[EMHEAP_LONGEST_LABELS + 1];
static size_t labels_size;
static bool are_labels_new;

void emheap_set_labels(void) {
  labels_size = emheap_js_argument(labels, sizeof labels);
  are_labels_new = true;
}

emheap_origin emheap_current_origin(void) {
  const char *build_id = emheap_state.profile.frames.table.header.build_id;
  uint64_t start_time = (uint64_t)emheap_state.start_time;
  return (emheap_origin){.session = emheap_hash_add(start_time << 32, emheap_state.instance_id),
                         .start_time = start_time,
                         .microseconds = emheap_microseconds(),
                         .build_id = {build_id, *build_id ? EMHEAP_BUILD_ID_SIZE : 0},
                         .labels = {labels, labels_size}};
}

emheap_origin emheap_copy_origin(void) {
  static char copy[sizeof labels];
  emheap_origin origin = emheap_current_origin();
  origin.labels.bytes = memcpy(copy, labels, labels_size);
  return origin;
}

void emheap_record_new_labels(emheap_recorder *recorder) {
  are_labels_new =
      are_labels_new && !emheap_record_labels(recorder, (emheap_string){labels, labels_size});
}

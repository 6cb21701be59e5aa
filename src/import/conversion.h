// What the readers of outside formats share. A reader adds the file's stacks to a profile, which
// is then written as a recording. To refuse the file, it calls emheap_loaded_reject.
#ifndef EMHEAP_IMPORT_CONVERSION_H
#define EMHEAP_IMPORT_CONVERSION_H

#include "import/json.h"
#include "model/loaded_profile.h"
#include "model/origin.h"

// Below this, sums stay exact in JS, and fit in fixed point.
#define EMHEAP_MAX_WEIGHT 0x1p46

typedef struct {
  emheap_loaded_profile model;
  uint32_t known_metrics; // a bit for each emheap_metric that the file has
  emheap_origin origin;
  emheap_buffer labels; // the bytes of the origin's
  // The file has no sign of being emheap's, and no label so far that Uno cannot have written.
  bool is_uno;
  // Scratch space.
  emheap_buffer name;
  emheap_buffer file;
  emheap_buffer frames; // uint32_t: speedscope's list, or one of PerfView's stacks, leaf first
  emheap_buffer stack;  // uint32_t: the frames of one stack, root first
} emheap_conversion;

// The frame with this label, or 0 for a label that is left out of stacks. `file` may be missing.
uint32_t emheap_convert_frame(emheap_conversion *state, emheap_json name, emheap_json file);

// The node for the frames in `stack`, which is then emptied.
uint32_t emheap_convert_stack(emheap_conversion *state);

// Adds a number from the file to one metric of the node's stack.
void emheap_convert_weight(emheap_conversion *state, uint32_t node, uint32_t heap,
                           emheap_metric metric, emheap_json weight);

// The same, for a number that is not JSON. It is rounded, unless the heap is a sampled one.
void emheap_convert_amount(emheap_conversion *state, uint32_t node, uint32_t heap,
                           emheap_metric metric, double amount);

// Appends the profile as a recording, whose one snapshot is a mark with this label. `settings` is
// JSON.
void emheap_write_conversion(emheap_conversion *state, const char *label, const char *settings,
                             emheap_buffer *recording);

// Frees the buffers, and leaves the profile.
void emheap_conversion_free(emheap_conversion *state);

// The readers of JSON. Each returns false, having added nothing, if the document is not in its
// format.
bool emheap_import_perfview(emheap_conversion *state, emheap_json root);
bool emheap_import_speedscope(emheap_conversion *state, emheap_json root);

#endif

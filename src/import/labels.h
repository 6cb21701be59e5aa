// Takes apart the frames' labels that export/labels.h puts together.
#ifndef EMHEAP_IMPORT_LABELS_H
#define EMHEAP_IMPORT_LABELS_H

#include "model/frames.h"

// Whether the label is the note that a profile is not exact, and so no frame.
bool emheap_label_is_caveat(emheap_string label);

// The result points into `label`.
emheap_frame_description emheap_parse_label(emheap_string label);

#endif

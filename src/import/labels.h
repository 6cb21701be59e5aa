// Takes apart the frames' labels that src/export/text.c and caveat.c put together.
#ifndef EMHEAP_IMPORT_LABELS_H
#define EMHEAP_IMPORT_LABELS_H

#include "model/frames.h"

bool emheap_label_is_caveat(emheap_string label);

// The result points into `label`.
emheap_frame_description emheap_parse_label(emheap_string label);

#endif

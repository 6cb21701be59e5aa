// Compares the labels of model/origin.h.
#ifndef EMHEAP_IMPORT_LABEL_SETS_H
#define EMHEAP_IMPORT_LABEL_SETS_H

#include "base/bytes.h"
#include "model/origin.h"

// Does nothing with a label that a line cannot hold.
void emheap_append_label(emheap_buffer *labels, emheap_user_label label);

// Whether `labels` has each of `wanted`, with the same value.
bool emheap_has_labels(emheap_string labels, emheap_string wanted);

// Leaves in `shared` what `labels` has too. `is_first` starts it off with all of them.
void emheap_keep_shared_labels(emheap_buffer *shared, emheap_string labels, bool is_first);

#endif

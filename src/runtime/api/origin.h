// This instance's session, build id and labels. The caller of each function holds the global lock.
#ifndef EMHEAP_RUNTIME_API_ORIGIN_H
#define EMHEAP_RUNTIME_API_ORIGIN_H

#include "recording/recorder.h"

// Takes the labels from the argument of the running command.
void emheap_set_labels(void);

// Its labels are good until the next emheap_set_labels.
emheap_origin emheap_current_origin(void);

// For an export, which goes on without the lock. Its labels are good until the next call.
emheap_origin emheap_copy_origin(void);

// Adds the labels to the recording, if they have changed.
void emheap_record_new_labels(emheap_recorder *recorder);

#endif

// Validators for the model. Each returns NULL if the structure's invariants hold, and otherwise the
// text of the first one that is broken. Tests call them; apps do not link them. They allocate
// nothing, so a test may call them inside an app while it holds emheap_lock_all.
#ifndef EMHEAP_MODEL_VALIDATE_H
#define EMHEAP_MODEL_VALIDATE_H

#include "model/snapshot.h"

// Covers the site table too.
const char *emheap_frames_validate(const emheap_frames *frames);

// `frame_count` is the highest frame id.
const char *emheap_call_tree_validate(const emheap_call_tree *tree, uint32_t frame_count);

// Among other things, each heap's usage must be the sum of its stacks' live bytes. With threads,
// that holds only once the shards' batches have been flushed.
const char *emheap_stack_table_validate(const emheap_stack_table *table);

// `stack_count` is the highest stack id.
const char *emheap_ages_validate(const emheap_ages *ages, uint32_t stack_count);

// All of the above, the arena, and the references between them. The profile may be an app's, or a
// loaded one that was read without an error.
const char *emheap_profile_validate(const emheap_profile *profile);

// The snapshot must be of the profile as it is now, merged and ranked or not.
const char *emheap_snapshot_validate(const emheap_snapshot *snapshot);

#endif

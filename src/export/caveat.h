// What a reader must know when a snapshot is not exact. Viewers have no place for notes, so every
// exporter makes it the root frame of every stack, where it cannot be missed and changes no sum.
#ifndef EMHEAP_EXPORT_CAVEAT_H
#define EMHEAP_EXPORT_CAVEAT_H

#include "base/writer.h"
#include "model/snapshot.h"

bool emheap_has_caveat(const emheap_snapshot *snapshot);

// The text needs no escaping in any format.
void emheap_put_caveat(emheap_writer *writer, const emheap_snapshot *snapshot);

// The same facts for programs: a JSON member named "emheap".
void emheap_put_caveat_json(emheap_writer *writer, const emheap_snapshot *snapshot);

#endif

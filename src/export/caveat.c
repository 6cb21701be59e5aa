#include "export/caveat.h"

bool emheap_has_caveat(const emheap_snapshot *snapshot) { return snapshot->untracked_blocks > 0; }

void emheap_put_caveat(emheap_writer *writer, const emheap_snapshot *snapshot) {
  emheap_put(writer, "(incomplete profile: ");
  emheap_put_number(writer, snapshot->untracked_blocks);
  emheap_put(writer, " untracked blocks of ");
  emheap_put_number(writer, snapshot->untracked_bytes);
  emheap_put(writer, " bytes in all are missing because the table budget ran out)");
}

void emheap_put_caveat_json(emheap_writer *writer, const emheap_snapshot *snapshot) {
  emheap_put(writer, "\"emheap\":{\"untrackedBlocks\":");
  emheap_put_number(writer, snapshot->untracked_blocks);
  emheap_put(writer, ",\"untrackedBytes\":");
  emheap_put_number(writer, snapshot->untracked_bytes);
  emheap_put(writer, "}");
}

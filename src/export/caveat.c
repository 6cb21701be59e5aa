#include "export/caveat.h"

bool emheap_has_caveat(const emheap_snapshot *snapshot) {
  return snapshot->untracked_blocks > 0 || snapshot->profile->sample_interval > 0 ||
         snapshot->interrupted;
}

void emheap_put_caveat(emheap_writer *writer, const emheap_snapshot *snapshot) {
  const char *opening = "(";
  if (snapshot->profile->sample_interval > 0) {
    emheap_put(writer, "(estimates: malloc was sampled about every ");
    emheap_put_number(writer, snapshot->profile->sample_interval);
    emheap_put(writer, " bytes)");
    opening = " (";
  }
  if (snapshot->untracked_blocks > 0) {
    emheap_put(writer, opening);
    emheap_put(writer, "incomplete profile: ");
    emheap_put_number(writer, snapshot->untracked_blocks);
    emheap_put(writer, " untracked blocks of ");
    emheap_put_number(writer, snapshot->untracked_bytes);
    emheap_put(writer, " bytes in all are missing because the table budget ran out)");
    opening = " (";
  }
  if (snapshot->interrupted) {
    emheap_put(writer, opening);
    emheap_put(writer, "may be off by a block: a thread was stopped while it was being counted)");
  }
}

void emheap_put_caveat_json(emheap_writer *writer, const emheap_snapshot *snapshot) {
  emheap_put(writer, "\"emheap\":{\"untrackedBlocks\":");
  emheap_put_number(writer, snapshot->untracked_blocks);
  emheap_put(writer, ",\"untrackedBytes\":");
  emheap_put_number(writer, snapshot->untracked_bytes);
  emheap_put(writer, ",\"sampleBytes\":");
  emheap_put_number(writer, snapshot->profile->sample_interval);
  emheap_put(writer, "}");
}

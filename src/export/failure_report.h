// What the bridge is told about a failed allocation, as JSON.
#ifndef EMHEAP_EXPORT_FAILURE_REPORT_H
#define EMHEAP_EXPORT_FAILURE_REPORT_H

#include "base/writer.h"
#include "model/snapshot.h"

typedef struct {
  uint64_t requested_bytes;
  uint64_t free_bytes;
  uint64_t largest_free_block;
  uint64_t memory_bytes;
  uint32_t node;
} emheap_failure_facts;

void emheap_put_failure_report(emheap_writer *writer, emheap_snapshot *snapshot,
                               const emheap_failure_facts *facts);

#endif

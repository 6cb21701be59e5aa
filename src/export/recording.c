// The .emheap format: a copy of the recording so far, closed with an end record.
#include "export/formats.h"
#include "recording/fields.h"
#include "recording/records.h"

void emheap_export_recording(emheap_writer *writer, emheap_snapshot *snapshot) {
  emheap_put_range(writer, snapshot->history, 0, snapshot->history->size);
  emheap_put_end(writer);
}

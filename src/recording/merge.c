#include "recording/merge.h"

#include "recording/fields.h"
#include "recording/lists.h"
#include "recording/records.h"

typedef struct {
  const emheap_source *source;
  emheap_record records[2];
} snapshot_pair;

// Reads a list from each of two cursors.
static void put_sum_of_lists(emheap_writer *writer, emheap_cursor *cursors) {
  emheap_list_writer list = {writer, 0};
  emheap_cell cells[2] = {{0, 0}, {0, 0}};
  bool more[2] = {emheap_next_cell(&cursors[0], &cells[0]),
                  emheap_next_cell(&cursors[1], &cells[1])};
  while (more[0] || more[1]) {
    bool first = more[0] && (!more[1] || cells[0].key < cells[1].key);
    emheap_cell sum = {cells[first ? 0 : 1].key, 0};
    for (int i = 0; i < 2; i++) {
      if (more[i] && cells[i].key == sum.key) {
        sum.change += cells[i].change;
        more[i] = emheap_next_cell(&cursors[i], &cells[i]);
      }
    }
    emheap_put_cell(&list, sum);
  }
  emheap_end_list(&list);
}

static void emheap_put_merged(emheap_writer *writer, const void *context) {
  const snapshot_pair *pair = context;
  emheap_cursor cursors[2];
  emheap_snapshot_fields fields;
  uint64_t max_live_bytes = 0;
  for (int i = 0; i < 2; i++) {
    cursors[i] = emheap_cursor_over(pair->source, pair->records[i].at, pair->records[i].end);
    fields = emheap_next_snapshot_fields(&cursors[i]);
    if (fields.max_live_bytes > max_live_bytes) {
      max_live_bytes = fields.max_live_bytes;
    }
  }
  fields.max_live_bytes = max_live_bytes;
  emheap_put_snapshot_fields(writer, &fields, pair->source);
  while (cursors[0].at < cursors[0].end || cursors[1].at < cursors[1].end) {
    put_sum_of_lists(writer, cursors);
  }
}

void emheap_merge_snapshots(emheap_writer *writer, const emheap_source *source) {
  snapshot_pair pair = {.source = source};
  emheap_cursor cursor = emheap_cursor_over(source, 0, source->size);
  emheap_next_record(&cursor, &pair.records[0]);
  emheap_next_record(&cursor, &pair.records[1]);
  emheap_put_record(writer, (emheap_record_kind)pair.records[1].kind, emheap_put_merged, &pair,
                    NULL);
}

#include "model/site_table.h"

// Each array starts where the one before it ends. These give an item's offset in the table.

static uint32_t function_offset(uint32_t index) {
  return (uint32_t)(sizeof(emheap_site_header) + index * sizeof(emheap_site_function));
}

static uint32_t frame_offset(const emheap_site_table *table, uint32_t index) {
  return function_offset(table->header.function_count) +
         index * (uint32_t)sizeof(emheap_site_frame);
}

static uint32_t range_offset(const emheap_site_table *table, uint32_t index) {
  return frame_offset(table, table->header.frame_count) +
         index * (uint32_t)sizeof(emheap_site_range);
}

// The number of ranges in the lists before that of `key`.
static uint32_t ranges_before(const emheap_site_table *table, emheap_range_key key) {
  uint32_t count = 0;
  for (emheap_range_key earlier = 0; earlier < key; earlier++) {
    count += table->header.range_counts[earlier];
  }
  return count;
}

void emheap_site_table_open(emheap_site_table *table, emheap_table_reader read) {
  *table = (emheap_site_table){.read = read};
  if (read) {
    read(&table->header, 0, sizeof table->header);
  }
}

emheap_site_function emheap_site_table_function(const emheap_site_table *table, uint32_t function) {
  emheap_site_function entry;
  table->read(&entry, function_offset(function - 1), sizeof entry);
  return entry;
}

emheap_site_frame emheap_site_table_frame(const emheap_site_table *table, uint32_t frame) {
  emheap_site_frame entry;
  table->read(&entry, frame_offset(table, frame - 1), sizeof entry);
  return entry;
}

uint32_t emheap_site_table_frame_at(const emheap_site_table *table, emheap_range_key key,
                                    uint32_t place) {
  uint32_t frame = 0;
  uint32_t low = ranges_before(table, key);
  uint32_t high = low + table->header.range_counts[key];
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    emheap_site_range range;
    table->read(&range, range_offset(table, middle), sizeof range);
    if (range.start <= place) {
      frame = range.frame;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return frame;
}

static uint32_t symbol_offset(const emheap_site_table *table, uint32_t index) {
  return range_offset(table, ranges_before(table, EMHEAP_RANGE_KEYS)) +
         index * (uint32_t)sizeof(emheap_site_symbol);
}

emheap_site_symbol emheap_site_table_symbol(const emheap_site_table *table, uint32_t index) {
  emheap_site_symbol entry;
  table->read(&entry, symbol_offset(table, index), sizeof entry);
  return entry;
}

void emheap_site_table_text(const emheap_site_table *table, char *to, uint32_t at, uint32_t size) {
  table->read(to, symbol_offset(table, table->header.symbol_count) + at, size);
}

#include "model/site_table.h"

#include <string.h>

#include "base/writer.h"

// A raw table has no strings, but behaves as if it had a slot of this size for each raw name: first
// the frames', and then the data symbols'.
enum { RAW_SLOT = 32 };

// Writes the name in a slot, and returns its size.
static uint32_t raw_name(const emheap_site_table *table, uint32_t slot, char *to) {
  uint32_t frames = table->header.frame_count;
  emheap_writer name = {.capacity = RAW_SLOT};
  name.buffer = to;
  emheap_put_bytes(&name, table->header.build_id, EMHEAP_BUILD_ID_SIZE);
  emheap_put(&name, slot > frames ? EMHEAP_RAW_DATA_MARK : EMHEAP_RAW_FRAME_MARK);
  emheap_put_number(&name, slot > frames ? slot - frames : slot);
  return (uint32_t)name.used;
}

// Each array starts where the one before it ends. These give an item's offset in the table.

static uint32_t function_offset(uint32_t index) {
  return (uint32_t)(sizeof(emheap_site_header) + index * sizeof(emheap_site_function));
}

static uint32_t frame_offset(const emheap_site_table *table, uint32_t index) {
  if (table->header.is_raw) {
    return function_offset(0) + index * (uint32_t)sizeof(emheap_raw_frame);
  }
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

emheap_raw_frame emheap_site_table_raw_frame(const emheap_site_table *table, uint32_t frame) {
  emheap_raw_frame entry;
  table->read(&entry, frame_offset(table, frame - 1), sizeof entry);
  return entry;
}

emheap_site_function emheap_site_table_function(const emheap_site_table *table, uint32_t function) {
  if (table->header.is_raw) {
    return (emheap_site_function){.name = function * RAW_SLOT,
                                  .name_size = raw_name(table, function, (char[RAW_SLOT]){0}),
                                  .role = emheap_site_table_raw_frame(table, function).role};
  }
  emheap_site_function entry;
  table->read(&entry, function_offset(function - 1), sizeof entry);
  return entry;
}

emheap_site_frame emheap_site_table_frame(const emheap_site_table *table, uint32_t frame) {
  emheap_site_frame entry = {.function = frame};
  if (!table->header.is_raw) {
    table->read(&entry, frame_offset(table, frame - 1), sizeof entry);
  }
  return entry;
}

static emheap_site_range range_at(const emheap_site_table *table, uint32_t index) {
  emheap_site_range range = {0};
  if (!table->header.is_raw) {
    table->read(&range, range_offset(table, index), sizeof range);
    return range;
  }
  uint32_t count = ranges_before(table, EMHEAP_RANGE_KEYS);
  for (uint32_t byte = 0; byte < sizeof range; byte++) {
    table->read((char *)&range + byte, range_offset(table, 0) + byte * count + index, 1);
  }
  return range;
}

uint32_t emheap_site_table_frame_at(const emheap_site_table *table, emheap_range_key key,
                                    uint32_t place) {
  uint32_t frame = 0;
  uint32_t low = ranges_before(table, key);
  uint32_t high = low + table->header.range_counts[key];
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    emheap_site_range range = range_at(table, middle);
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
  if (table->header.is_raw) {
    uint32_t slot = table->header.frame_count + index + 1;
    entry.name = slot * RAW_SLOT;
    entry.name_size = raw_name(table, slot, (char[RAW_SLOT]){0});
  }
  return entry;
}

void emheap_site_table_text(const emheap_site_table *table, char *to, uint32_t at, uint32_t size) {
  if (table->header.is_raw) {
    char name[RAW_SLOT] = {0};
    raw_name(table, at / RAW_SLOT, name);
    memcpy(to, name + at % RAW_SLOT, size);
  } else {
    table->read(to, symbol_offset(table, table->header.symbol_count) + at, size);
  }
}

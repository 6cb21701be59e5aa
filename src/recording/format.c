#include "recording/format.h"

uint32_t emheap_checksum(uint32_t sum, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT32_C(0x01000193);
  }
  return sum;
}

// A crash can leave a file longer than what was written to it.
static bool rest_is_zero(emheap_cursor *cursor) {
  while (cursor->at < cursor->end) {
    if (emheap_next_byte(cursor)) {
      return false;
    }
  }
  return true;
}

emheap_record_state emheap_next_record(emheap_cursor *cursor, emheap_record *record) {
  uint8_t head[EMHEAP_RECORD_HEAD_SIZE];
  for (size_t i = 0; i < sizeof head; i++) {
    head[i] = emheap_next_byte(cursor);
  }
  uint32_t size =
      head[1] | (uint32_t)head[2] << 8 | (uint32_t)head[3] << 16 | (uint32_t)head[4] << 24;
  *record = (emheap_record){head[0], cursor->at, cursor->at + size};
  uint32_t sum = emheap_checksum(EMHEAP_CHECKSUM_START, head, sizeof head - 1);
  if (head[sizeof head - 1] != (uint8_t)sum) {
    return rest_is_zero(cursor) ? EMHEAP_CUT_OFF : EMHEAP_DAMAGED;
  }
  if (record->end + EMHEAP_RECORD_TAIL_SIZE > cursor->end) {
    return EMHEAP_CUT_OFF;
  }
  while (cursor->at < record->end) {
    sum = emheap_checksum(sum, &(uint8_t){emheap_next_byte(cursor)}, 1);
    uint64_t end = cursor->window_end < record->end ? cursor->window_end : record->end;
    sum = emheap_checksum(sum, cursor->window + (cursor->at - cursor->window_at),
                          (size_t)(end - cursor->at));
    cursor->at = end;
  }
  uint32_t tail = emheap_next_word(cursor);
  if (tail == sum) {
    return EMHEAP_WHOLE;
  }
  return tail >> 24 == 0 && rest_is_zero(cursor) ? EMHEAP_CUT_OFF : EMHEAP_DAMAGED;
}

emheap_span emheap_next_moment(emheap_cursor *cursor, emheap_moment *moment) {
  *moment = (emheap_moment){.microseconds = emheap_next_number(cursor)};
  emheap_span label = emheap_next_string(cursor);
  moment->highest = emheap_next_number(cursor);
  for (uint32_t left = emheap_next_below(cursor, UINT32_MAX); left > 0 && !cursor->damaged;
       left--) {
    uint64_t value = emheap_next_number(cursor);
    if (moment->counter_count < EMHEAP_MOST_COUNTERS) {
      moment->counters[moment->counter_count++] = value;
    }
  }
  return label;
}

bool emheap_next_cell(emheap_cursor *cursor, emheap_cell *cell) {
  uint32_t gap = cursor->at < cursor->end ? emheap_next_below(cursor, UINT32_MAX) : 0;
  if (gap == 0) {
    return false;
  }
  uint64_t zigzag = emheap_next_number(cursor);
  *cell = (emheap_cell){cell->key + gap, zigzag >> 1 ^ (0 - (zigzag & 1))};
  return !cursor->damaged;
}

#include "recording/format.h"

uint32_t emheap_checksum(uint32_t sum, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT32_C(0x01000193);
  }
  return sum;
}

emheap_cursor emheap_cursor_over(const emheap_source *source, uint64_t at, uint64_t end) {
  return (emheap_cursor){.source = source, .at = at, .end = end};
}

static uint32_t damage(emheap_cursor *cursor) {
  cursor->damaged = true;
  cursor->at = cursor->end;
  return 0;
}

static uint8_t emheap_next_byte(emheap_cursor *cursor) {
  if (cursor->at >= cursor->end) {
    return (uint8_t)damage(cursor);
  }
  if (cursor->at >= cursor->window_end) {
    uint64_t left = cursor->end - cursor->at;
    size_t size = left < sizeof cursor->window ? (size_t)left : sizeof cursor->window;
    cursor->source->read(cursor->source->context, cursor->at, cursor->window, size);
    cursor->window_at = cursor->at;
    cursor->window_end = cursor->at + size;
  }
  return cursor->window[cursor->at++ - cursor->window_at];
}

uint32_t emheap_next_word(emheap_cursor *cursor) {
  uint32_t word = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    word |= (uint32_t)emheap_next_byte(cursor) << shift;
  }
  return word;
}

uint64_t emheap_next_number(emheap_cursor *cursor) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    uint8_t byte = emheap_next_byte(cursor);
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) {
      return number;
    }
  }
  return damage(cursor);
}

uint32_t emheap_next_below(emheap_cursor *cursor, uint64_t limit) {
  uint64_t number = emheap_next_number(cursor);
  return number < limit && number <= UINT32_MAX ? (uint32_t)number : damage(cursor);
}

emheap_span emheap_next_string(emheap_cursor *cursor) {
  uint32_t size = emheap_next_below(cursor, UINT32_MAX);
  if (size > cursor->end - cursor->at) {
    size = damage(cursor);
  }
  cursor->at += size;
  return (emheap_span){cursor->at - size, size};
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

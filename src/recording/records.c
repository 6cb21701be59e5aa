#include "recording/records.h"

uint32_t emheap_checksum(uint32_t sum, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT32_C(0x01000193);
  }
  return sum;
}

// Four bytes, little-endian, as emheap_next_word reads them.
static void put_word(emheap_writer *writer, uint32_t word) {
  const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                           (uint8_t)(word >> 24)};
  emheap_put_bytes(writer, bytes, sizeof bytes);
}

void emheap_put_file_start(emheap_writer *writer) {
  emheap_put(writer, EMHEAP_SIGNATURE);
  put_word(writer, EMHEAP_FORMAT_VERSION);
}

bool emheap_has_signature(emheap_string bytes) {
  return emheap_string_starts_with(bytes, EMHEAP_SIGNATURE);
}

uint32_t emheap_next_file_start(emheap_cursor *cursor) {
  cursor->at = EMHEAP_SIGNATURE_SIZE;
  return emheap_next_word(cursor);
}

// A sink that adds bytes to a checksum on their way to `writer`.
typedef struct {
  emheap_writer *writer;
  uint32_t sum;
} checksum_sink;

static int emheap_write_with_checksum(void *context, const void *bytes, size_t size) {
  checksum_sink *sink = context;
  sink->sum = emheap_checksum(sink->sum, bytes, size);
  emheap_put_bytes(sink->writer, bytes, size);
  return 0;
}

bool emheap_put_record(emheap_writer *writer, emheap_record_kind kind, emheap_content content,
                       const void *context, bool (*has_room)(uint64_t size)) {
  emheap_writer measuring = {0};
  content(&measuring, context);
  if (has_room && !has_room(EMHEAP_RECORD_HEAD_SIZE + measuring.total + EMHEAP_RECORD_TAIL_SIZE)) {
    return false;
  }
  char buffer[256];
  checksum_sink sink = {writer, EMHEAP_CHECKSUM_START};
  emheap_writer summed = {.sink = emheap_write_with_checksum,
                          .context = &sink,
                          .buffer = buffer,
                          .capacity = sizeof buffer};
  emheap_put_bytes(&summed, &(uint8_t){(uint8_t)kind}, 1);
  put_word(&summed, (uint32_t)measuring.total);
  emheap_writer_flush(&summed);
  emheap_put_bytes(writer, &(uint8_t){(uint8_t)sink.sum}, 1);
  content(&summed, context);
  emheap_writer_flush(&summed);
  put_word(writer, sink.sum);
  return true;
}

static void emheap_put_nothing(emheap_writer *writer, const void *context) {
  (void)writer;
  (void)context;
}

void emheap_put_end(emheap_writer *writer) {
  emheap_put_record(writer, EMHEAP_RECORD_END, emheap_put_nothing, NULL, NULL);
}

// A crash can leave a file longer than what was written to it, with zeros in the rest.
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
  const uint8_t *word = head + EMHEAP_RECORD_SIZE_OFFSET;
  uint32_t size =
      word[0] | (uint32_t)word[1] << 8 | (uint32_t)word[2] << 16 | (uint32_t)word[3] << 24;
  *record = (emheap_record){head[0], cursor->at, cursor->at + size};
  uint32_t sum = emheap_checksum(EMHEAP_CHECKSUM_START, head, EMHEAP_RECORD_CHECK_OFFSET);
  if (head[EMHEAP_RECORD_CHECK_OFFSET] != (uint8_t)sum) {
    return rest_is_zero(cursor) ? EMHEAP_CUT_OFF : EMHEAP_DAMAGED;
  }
  if (record->end + EMHEAP_RECORD_TAIL_SIZE > cursor->end) {
    return EMHEAP_CUT_OFF;
  }
  while (cursor->at < record->end) {
    // Reading one byte fills the cursor's window, and the rest of that is summed in one go.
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

#include "recording/records.h"

enum { PIECE_SIZE = 256 };

typedef struct {
  emheap_writer *writer;
  uint32_t sum;
} summing;

static int emheap_sum_and_pass(void *context, const void *bytes, size_t size) {
  summing *state = context;
  state->sum = emheap_checksum(state->sum, bytes, size);
  emheap_put_bytes(state->writer, bytes, size);
  return 0;
}

void emheap_put_word(emheap_writer *writer, uint32_t word) {
  const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                           (uint8_t)(word >> 24)};
  emheap_put_bytes(writer, bytes, sizeof bytes);
}

bool emheap_put_record(emheap_writer *writer, emheap_record_kind kind, emheap_content content,
                       const void *context, bool (*has_room)(uint64_t size)) {
  emheap_writer measuring = {0};
  content(&measuring, context);
  if (has_room && !has_room(EMHEAP_RECORD_HEAD_SIZE + measuring.total + EMHEAP_RECORD_TAIL_SIZE)) {
    return false;
  }
  char buffer[PIECE_SIZE];
  summing state = {writer, EMHEAP_CHECKSUM_START};
  emheap_writer summed = {
      .sink = emheap_sum_and_pass, .context = &state, .buffer = buffer, .capacity = sizeof buffer};
  emheap_put_bytes(&summed, &(uint8_t){(uint8_t)kind}, 1);
  emheap_put_word(&summed, (uint32_t)measuring.total);
  emheap_writer_flush(&summed);
  emheap_put_bytes(writer, &(uint8_t){(uint8_t)state.sum}, 1);
  content(&summed, context);
  emheap_writer_flush(&summed);
  emheap_put_word(writer, state.sum);
  return true;
}

void emheap_put_range(emheap_writer *writer, const emheap_source *source, uint64_t at,
                      uint64_t size) {
  for (uint64_t end = at + size; at < end && !writer->failed; at += PIECE_SIZE) {
    char piece[PIECE_SIZE];
    size_t part = end - at < PIECE_SIZE ? (size_t)(end - at) : PIECE_SIZE;
    source->read(source->context, at, piece, part);
    emheap_put_bytes(writer, piece, part);
  }
}

void emheap_put_moment_figures(emheap_writer *writer, const emheap_moment *moment) {
  emheap_put_varint(writer, moment->highest);
  emheap_put_varint(writer, moment->counter_count);
  for (uint32_t i = 0; i < moment->counter_count; i++) {
    emheap_put_varint(writer, moment->counters[i]);
  }
}

void emheap_put_cell(emheap_writer *writer, uint64_t *last_key, emheap_cell cell) {
  if (cell.change != 0) {
    emheap_put_varint(writer, cell.key - *last_key);
    emheap_put_varint(writer, cell.change << 1 ^ (0 - (cell.change >> 63)));
    *last_key = cell.key;
  }
}

typedef struct {
  const emheap_source *source;
  emheap_record records[2];
} pair;

static void put_sum_of_lists(emheap_writer *writer, emheap_cursor *cursors) {
  emheap_cell cells[2] = {{0, 0}, {0, 0}};
  bool more[2] = {emheap_next_cell(&cursors[0], &cells[0]),
                  emheap_next_cell(&cursors[1], &cells[1])};
  for (uint64_t last_key = 0; more[0] || more[1];) {
    bool first = more[0] && (!more[1] || cells[0].key < cells[1].key);
    emheap_cell sum = {cells[first ? 0 : 1].key, 0};
    for (int i = 0; i < 2; i++) {
      if (more[i] && cells[i].key == sum.key) {
        sum.change += cells[i].change;
        more[i] = emheap_next_cell(&cursors[i], &cells[i]);
      }
    }
    emheap_put_cell(writer, &last_key, sum);
  }
  emheap_put_varint(writer, 0);
}

static void emheap_put_merged(emheap_writer *writer, const void *context) {
  const pair *both = context;
  emheap_cursor cursors[2];
  emheap_moment moment;
  emheap_span label = {0, 0};
  uint64_t highest = 0;
  for (int i = 0; i < 2; i++) {
    cursors[i] = emheap_cursor_over(both->source, both->records[i].at, both->records[i].end);
    label = emheap_next_moment(&cursors[i], &moment);
    highest = moment.highest > highest ? moment.highest : highest;
  }
  moment.highest = highest;
  emheap_put_varint(writer, moment.microseconds);
  emheap_put_varint(writer, label.size);
  emheap_put_range(writer, both->source, label.at, label.size);
  emheap_put_moment_figures(writer, &moment);
  while (cursors[0].at < cursors[0].end || cursors[1].at < cursors[1].end) {
    put_sum_of_lists(writer, cursors);
  }
}

void emheap_merge_snapshots(emheap_writer *writer, const emheap_source *source) {
  pair both = {.source = source};
  emheap_cursor cursor = emheap_cursor_over(source, 0, source->size);
  emheap_next_record(&cursor, &both.records[0]);
  emheap_next_record(&cursor, &both.records[1]);
  emheap_put_record(writer, (emheap_record_kind)both.records[1].kind, emheap_put_merged, &both,
                    NULL);
}

static void emheap_put_nothing(emheap_writer *writer, const void *context) {
  (void)writer;
  (void)context;
}

void emheap_put_end(emheap_writer *writer) {
  emheap_put_record(writer, EMHEAP_RECORD_END, emheap_put_nothing, NULL, NULL);
}

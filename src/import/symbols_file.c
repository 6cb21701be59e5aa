#include "import/symbols_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/interner.h"
#include "recording/fields.h"
#include "recording/reader.h"
#include "recording/symbols_format.h"

static emheap_symbols_finder finder;
static emheap_interner build_ids;
static emheap_buffer files; // emheap_symbols *, by the id in `build_ids` − 1; NULL if there is none

static void free_symbols(emheap_symbols *symbols) {
  if (symbols) {
    emheap_buffer_free(&symbols->bytes);
    emheap_buffer_free(&symbols->functions);
    emheap_buffer_free(&symbols->frames);
    emheap_buffer_free(&symbols->data_names);
    free(symbols);
  }
}

void emheap_use_symbols(emheap_symbols_finder find) {
  for (uint32_t i = 0; i < build_ids.count; i++) {
    free_symbols(EMHEAP_ITEMS(emheap_symbols *, files)[i]);
  }
  emheap_buffer_free(&files);
  emheap_interner_free(&build_ids);
  finder = find;
}

static emheap_text in_memory(const emheap_symbols *symbols, emheap_text text) {
  return (emheap_text){.bytes = (const char *)symbols->bytes.bytes + text.offset,
                       .size = text.size};
}

// False if the record is damaged.
static bool read_record(emheap_symbols *symbols, const emheap_source *source,
                        emheap_record record) {
  emheap_cursor cursor = emheap_cursor_over(source, record.at, record.end);
  uint32_t function_count = EMHEAP_COUNT(emheap_function_fields, symbols->functions);
  if (record.kind == EMHEAP_RECORD_FUNCTION) {
    emheap_function_fields function = emheap_next_function_fields(&cursor);
    function.name = in_memory(symbols, function.name);
    function.file = in_memory(symbols, function.file);
    emheap_append(&symbols->functions, &function, sizeof function);
    cursor.damaged |= function.id != function_count + 1 || function.role > EMHEAP_ROLE_PROFILER;
  } else if (record.kind == EMHEAP_RECORD_FRAME) {
    emheap_frame_fields frame = emheap_next_frame_fields(&cursor);
    frame.file = in_memory(symbols, frame.file);
    emheap_append(&symbols->frames, &frame, sizeof frame);
    cursor.damaged |= frame.id != EMHEAP_COUNT(emheap_frame_fields, symbols->frames) ||
                      frame.function - 1 >= function_count || frame.inlined_into >= frame.id;
  } else if (record.kind == EMHEAP_SYMBOLS_DATA_NAME) {
    emheap_string name = {(const char *)symbols->bytes.bytes + record.at,
                          (size_t)(record.end - record.at)};
    emheap_append(&symbols->data_names, &name, sizeof name);
  }
  return !cursor.damaged;
}

static bool read_file(emheap_symbols *symbols, emheap_string build_id) {
  const uint8_t *bytes = symbols->bytes.bytes;
  emheap_source source = emheap_source_of(&symbols->bytes);
  emheap_cursor cursor = emheap_cursor_over(&source, 0, source.size);
  if (!bytes || source.size < EMHEAP_SYMBOLS_FIRST_RECORD ||
      memcmp(bytes, EMHEAP_SYMBOLS_SIGNATURE, EMHEAP_SIGNATURE_SIZE) != 0 ||
      emheap_next_file_start(&cursor) != EMHEAP_FORMAT_VERSION ||
      memcmp(bytes + EMHEAP_SYMBOLS_ID_OFFSET, build_id.bytes, build_id.size) != 0) {
    return false;
  }
  cursor.at = EMHEAP_SYMBOLS_FIRST_RECORD;
  emheap_record record = {0};
  while (record.kind != EMHEAP_RECORD_END) {
    if (emheap_next_record(&cursor, &record) != EMHEAP_WHOLE ||
        !read_record(symbols, &source, record)) {
      return false;
    }
  }
  return true;
}

const emheap_symbols *emheap_symbols_of(emheap_string raw_name) {
  emheap_string build_id = {raw_name.bytes, EMHEAP_BUILD_ID_SIZE};
  uint32_t number = emheap_intern(&build_ids, build_id.bytes, build_id.size);
  if (number > EMHEAP_COUNT(void *, files)) {
    emheap_symbols *symbols = emheap_new_array(0, sizeof *symbols);
    symbols->bytes = finder ? finder(build_id) : (emheap_buffer){0};
    if (!read_file(symbols, build_id)) {
      free_symbols(symbols);
      symbols = NULL;
    }
    emheap_append(&files, (const void *)&symbols, sizeof(void *));
  }
  return EMHEAP_ITEMS(emheap_symbols *, files)[number - 1];
}

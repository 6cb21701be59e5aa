// reader_test ROUNDS FILE...: opens seeded mutations of each file. One that opens must pass the
// model's validators, and give well-formed answers and exports. For each file, prints how many
// mutations opened, and how many of the requests none of them could answer.
#include <string.h>

#include "export/formats.h"
#include "import/json.h"
#include "import/open_file.h"
#include "model/validate.h"
#include "query/query.h"
#include "recording/reader.h"
#include "recording/records.h"
#include "unit.h"

static const char *const REQUESTS[] = {
    "{\"ask\":\"diff\",\"view\":{},\"base\":{\"snapshot\":1}}",
    "{\"ask\":\"diff\",\"view\":{\"file\":1,\"focus\":[5]},\"base\":{\"file\":0},\"metric\":4}",
    "{\"ask\":\"diff\",\"view\":{\"file\":1},\"base\":{\"isFromUno\":true}}",
    "{\"ask\":\"diff\",\"view\":{\"library\":[5]},\"withFindings\":true}",
    "{\"ask\":\"diff\",\"view\":{\"file\":1},\"base\":{\"file\":0},\"by\":3}",
    "{\"ask\":\"survivors\",\"view\":{},\"base\":{\"snapshot\":1}}",
    "{\"ask\":\"verdict\",\"view\":{\"suppress\":[6]},\"warmup\":0}",
    "{\"ask\":\"verdict\",\"view\":{},\"base\":{\"file\":1},\"maxHeap\":0,\"maxUnreachable\":0}",
    "{\"ask\":\"diagnosis\",\"view\":{},\"warmup\":0,\"sampledCallers\":true}",
    "{\"ask\":\"memory\",\"view\":{}}",
    "{\"ask\":\"effect\",\"view\":{}}",
    "{\"ask\":\"gauges\",\"view\":{}}",
    "{\"ask\":\"retainers\",\"view\":{},\"byDominator\":true}",
    "{\"ask\":\"path\",\"view\":{},\"vertex\":1}",
    "{\"ask\":\"blocks\",\"view\":{}}",
    "{\"ask\":\"links\",\"view\":{}}",
    "{\"ask\":\"flame\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3,\"fromLeaf\":true}",
    "{\"ask\":\"export_selection\",\"base\":{\"snapshot\":1},\"path\":\".speedscope.json\"}",
    "{\"ask\":\"totals\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3}",
    "{\"ask\":\"sites\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3}",
    "{\"ask\":\"mean_sizes\",\"view\":{}}",
    "{\"ask\":\"tree\",\"view\":{}}",
    "{\"ask\":\"changes\",\"view\":{}}",
    "{\"ask\":\"sizes\",\"view\":{}}",
    "{\"ask\":\"cohorts\",\"view\":{}}",
};

enum { QUESTIONS = sizeof REQUESTS / sizeof *REQUESTS, MAX_FORMATS = 32 };

// For each of the requests, and then each export format.
static bool answered[QUESTIONS + MAX_FORMATS];

static emheap_buffer copy_of(const emheap_buffer *bytes) {
  emheap_buffer copy = {malloc(bytes->size + !bytes->size), bytes->size, bytes->size};
  memcpy(copy.bytes, bytes->bytes, bytes->size);
  return copy;
}

// Otherwise the checksums would stop every mutation at the door.
static void mend_checksums(const emheap_buffer *file) {
  for (size_t at = EMHEAP_FIRST_RECORD; at + EMHEAP_RECORD_HEAD_SIZE <= file->size;) {
    uint8_t *head = file->bytes + at;
    uint32_t size = 0;
    memcpy(&size, head + EMHEAP_RECORD_SIZE_OFFSET, sizeof size);
    at += (size_t)EMHEAP_RECORD_HEAD_SIZE + size + EMHEAP_RECORD_TAIL_SIZE;
    uint32_t sum = emheap_checksum(EMHEAP_CHECKSUM_START, head, EMHEAP_RECORD_CHECK_OFFSET);
    head[EMHEAP_RECORD_CHECK_OFFSET] = (uint8_t)sum;
    if (at <= file->size) {
      sum = emheap_checksum(sum, head + EMHEAP_RECORD_HEAD_SIZE, size);
      memcpy(head + EMHEAP_RECORD_HEAD_SIZE + size, &sum, sizeof sum);
    }
  }
}

static emheap_buffer mutation_of(const emheap_buffer *original) {
  static const uint8_t TELLING[] = {0, 1, 2, 0x7f, 0x80, 0xff, '"', '\\', '[', ']', '9', '-'};
  emheap_buffer shorter = *original;
  shorter.size -= random_below(8) == 0 ? random_below(original->size) : 0;
  emheap_buffer file = copy_of(&shorter);
  for (uint64_t left = 1 + random_below(3); left > 0 && file.size > 0; left--) {
    uint8_t *byte = &file.bytes[random_below(file.size)];
    *byte = random_below(2) ? TELLING[random_below(sizeof TELLING)] : (uint8_t)(*byte + 1);
  }
  if (emheap_has_signature((emheap_string){(const char *)file.bytes, file.size})) {
    mend_checksums(&file);
  }
  return file;
}

static emheap_string text_of(const emheap_buffer *bytes) {
  return (emheap_string){(const char *)bytes->bytes, bytes->size};
}

// Opens and validates a copy of a file that must open, and returns how many snapshots it has.
static uint32_t validate_file(const emheap_buffer *file) {
  emheap_recording recording;
  CHECK(!emheap_open_any_file(&recording, copy_of(file)));
  const char *broken = emheap_profile_validate(&recording.model.profile);
  if (broken) {
    check_failed(__FILE__, __LINE__, broken);
  }
  uint32_t count = emheap_snapshot_count(&recording);
  emheap_recording_free(&recording);
  return count;
}

static emheap_buffer answer;

// Empties `answer`, and returns a writer to it.
static emheap_writer *begin_answer(void) {
  static char buffer[4096];
  static emheap_writer writer;
  answer.size = 0;
  writer = (emheap_writer){
      .sink = append_to, .context = &answer, .buffer = buffer, .capacity = sizeof buffer};
  return &writer;
}

static void check_answer_is_json(const char *request) {
  emheap_buffer message = {0};
  if (!emheap_json_exists(emheap_json_parse(text_of(&answer), &message))) {
    emheap_append_byte(&message, 0);
    check_failed(request, 0, (const char *)message.bytes);
  }
}

static bool ask(size_t index, const char *request) {
  emheap_writer *writer = begin_answer();
  bool has_answer =
      !emheap_answer(emheap_string_of(request), writer) && emheap_writer_flush(writer);
  answered[index] |= has_answer;
  return has_answer;
}

static void check_exports(uint32_t snapshot_count) {
  const emheap_format *format = NULL;
  for (size_t i = 0; (format = emheap_format_at(i)); i++) {
    char request[100];
    (void)snprintf(request, sizeof request, "{\"ask\":\"export\",\"view\":{},\"path\":\"%s\"}",
                   format->extension);
    CHECK(i < MAX_FORMATS);
    if (!ask(QUESTIONS + i, request)) {
      continue;
    }
    if (strstr(format->extension, ".json") || format->export == emheap_export_heapsnapshot) {
      check_answer_is_json(request);
    } else if (format->export == emheap_export_recording) {
      CHECK(validate_file(&answer) == snapshot_count);
    }
  }
}

// The mutation is file 0, and the original file 1. Returns whether the mutation opened.
static bool try_mutation(const emheap_buffer *original) {
  emheap_buffer file = mutation_of(original);
  emheap_writer *writer = begin_answer();
  bool opened = !emheap_open_file(copy_of(&file), writer);
  if (opened) {
    CHECK(emheap_writer_flush(writer));
    check_answer_is_json("the summary");
    uint32_t snapshot_count = validate_file(&file);
    CHECK(!emheap_open_file(copy_of(original), begin_answer()));
    for (size_t i = 0; i < QUESTIONS; i++) {
      if (ask(i, REQUESTS[i])) {
        check_answer_is_json(REQUESTS[i]);
      }
    }
    check_exports(snapshot_count);
  }
  emheap_close_files();
  emheap_buffer_free(&file);
  return opened;
}

static int count_unanswered(void) {
  int count = 0;
  for (size_t i = 0; i < QUESTIONS || emheap_format_at(i - QUESTIONS); i++) {
    count += !answered[i];
  }
  return count;
}

int main(int argc, char **argv) {
  for (int i = 2; i < argc; i++) {
    emheap_buffer original = read_file(argv[i]);
    memset(answered, 0, sizeof answered);
    int opened = 0;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
      opened += try_mutation(&original);
    }
    printf("{\"opened\":%d,\"unanswered\":%d}\n", opened, count_unanswered());
    emheap_buffer_free(&original);
  }
  emheap_buffer_free(&answer);
  return 0;
}

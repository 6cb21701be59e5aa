// reader_test ROUNDS FILE...: opens seeded mutations of each file, and asks all that can be asked
// of those that open. Prints how many did.
#include <string.h>

#include "query/query.h"
#include "recording/reader.h"
#include "recording/records.h"
#include "unit.h"

static const char *const REQUESTS[] = {
    "{\"ask\":\"diff\",\"view\":{},\"base\":{\"snapshot\":1}}",
    "{\"ask\":\"diff\",\"view\":{\"file\":1,\"focus\":[5]},\"base\":{\"file\":0},\"metric\":4}",
    "{\"ask\":\"survivors\",\"view\":{},\"base\":{\"snapshot\":1}}",
    "{\"ask\":\"growth\",\"view\":{},\"marks\":[0,1,2,3]}",
    "{\"ask\":\"memory\",\"view\":{}}",
    "{\"ask\":\"effect\",\"view\":{}}",
    "{\"ask\":\"gauges\",\"view\":{},\"marks\":[0,1,2]}",
    "{\"ask\":\"retainers\",\"view\":{},\"byDominator\":true}",
    "{\"ask\":\"path\",\"view\":{},\"vertex\":1}",
    "{\"ask\":\"blocks\",\"view\":{}}",
    "{\"ask\":\"links\",\"view\":{}}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".heapsnapshot\"}",
    "{\"ask\":\"flame\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3,\"fromLeaf\":true}",
    "{\"ask\":\"totals\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3}",
    "{\"ask\":\"sites\",\"view\":{\"keys\":[1,0,0,0,0,2,3,2]},\"keyCount\":3}",
    "{\"ask\":\"mean_sizes\",\"view\":{}}",
    "{\"ask\":\"tree\",\"view\":{}}",
    "{\"ask\":\"changes\",\"view\":{}}",
    "{\"ask\":\"sizes\",\"view\":{}}",
    "{\"ask\":\"cohorts\",\"view\":{}}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".speedscope.json\"}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".PerfView.json\"}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".pb\"}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".folded\"}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".pftrace\"}",
    "{\"ask\":\"export\",\"view\":{},\"path\":\".emheap\"}",
};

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
    memcpy(&size, head + 1, sizeof size);
    at += (size_t)EMHEAP_RECORD_HEAD_SIZE + size + EMHEAP_RECORD_TAIL_SIZE;
    uint32_t sum = emheap_checksum(EMHEAP_CHECKSUM_START, head, EMHEAP_RECORD_HEAD_SIZE - 1);
    head[EMHEAP_RECORD_HEAD_SIZE - 1] = (uint8_t)sum;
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

static bool try_mutation(const emheap_buffer *original) {
  emheap_writer nowhere = {0};
  bool opened = !emheap_open_file(mutation_of(original), &nowhere);
  CHECK(!emheap_open_file(copy_of(original), &nowhere));
  for (size_t i = 0; opened && i < sizeof REQUESTS / sizeof *REQUESTS; i++) {
    emheap_answer(emheap_string_of(REQUESTS[i]), &nowhere);
  }
  emheap_close_files();
  return opened;
}

int main(int argc, char **argv) {
  for (int i = 2; i < argc; i++) {
    emheap_buffer original = read_file(argv[i]);
    int opened = 0;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
      opened += try_mutation(&original);
    }
    printf("%d\n", opened);
    emheap_buffer_free(&original);
  }
  return 0;
}

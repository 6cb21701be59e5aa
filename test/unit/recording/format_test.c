// Prints the recording format's definition as docs/recording.md must have it: the start of each row
// of its tables, and parts of its sentences.

#include "recording/graph.h"
#include "recording/lists.h"
#include "unit.h"

static void print_names(const char *const *names, size_t count) {
  printf("are, from 0:");
  for (size_t i = 0; i < count; i++) {
    CHECK(names[i]);
    printf(" %s%s", names[i], i + 1 < count ? "," : ".\n");
  }
}

int main(void) {
  printf("## The format, version %d\nstarts with `", EMHEAP_FORMAT_VERSION);
  for (size_t i = 0; i < EMHEAP_SIGNATURE_SIZE; i++) {
    printf("%02X%s", (uint8_t)EMHEAP_SIGNATURE[i], i + 1 < EMHEAP_SIGNATURE_SIZE ? " " : "`\n");
  }
  printf("kind (%d byte) size (%d) check (%d) content (size) sum (%d)\n", EMHEAP_RECORD_SIZE_OFFSET,
         EMHEAP_RECORD_CHECK_OFFSET - EMHEAP_RECORD_SIZE_OFFSET,
         EMHEAP_RECORD_HEAD_SIZE - EMHEAP_RECORD_CHECK_OFFSET, EMHEAP_RECORD_TAIL_SIZE);

#define ONE(layout) " `" #layout "`"
#define EACH(layout) " `" #layout "`\\*"
#define BYTES " bytes"
#define LISTS " lists"
#define KIND(name, letter, content) printf("| `%c` | %s |%s |\n", letter, #name, "" content);
#define FIELD(type, name) " `" #name "` (" #type ")"
#define LAYOUT(name, fields) printf("| `%s` |%s |\n", #name, fields);
#define LIST(name, first_key, row_size) printf("| %s | %d | %d |\n", #name, first_key, row_size);
#include "recording/format_table.h"

  static const char *const ROLES[] = {[EMHEAP_ROLE_PLAIN] = "plain",
                                      [EMHEAP_ROLE_ALLOCATOR] = "allocator",
                                      [EMHEAP_ROLE_WRAPPER] = "wrapper",
                                      [EMHEAP_ROLE_TRAMPOLINE] = "trampoline",
                                      [EMHEAP_ROLE_PROFILER] = "profiler",
                                      [EMHEAP_ROLE_SCRIPT] = "script",
                                      [EMHEAP_ROLE_PLACEHOLDER] = "placeholder",
                                      [EMHEAP_ROLE_THREAD] = "thread",
                                      [EMHEAP_ROLE_HEAP] = "heap"};
  print_names(ROLES, sizeof ROLES / sizeof *ROLES);
  static const char *const VERTICES[EMHEAP_VERTEX_KINDS] = {
      [EMHEAP_BLOCK] = "a block",
      [EMHEAP_SCRIPT_BLOCK] = "a block that JS allocated",
      [EMHEAP_STATIC_ROOT] = "static data",
      [EMHEAP_STACK_ROOT] = "the C stack",
      [EMHEAP_SBRK_ROOT] = "memory from `sbrk`",
      [EMHEAP_HANDLE_ROOT] = "embind's handles",
      [EMHEAP_COLLECTED_ROOT] = "embind's smart pointers"};
  print_names(VERTICES, EMHEAP_VERTEX_KINDS);
  return 0;
}

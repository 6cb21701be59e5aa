// The lines of calls after each thing that wasm-opt can do to them.
#include "symbolize/call_lines.h"
#include "symbolize/call_numbers.h"
#include "wasm/test_module.h"

enum { ALLOCATE, MAIN, HELPER, VERTICES = 16 };
#define NONE EMHEAP_NO_CALL_NUMBER

// The calls 0 to 2 are main's. Call 3 is the helper's, to which call 2 leads.
static const char LINKED_MAIN[] = "\x10\0\x10\0\x10\2";
static const char ANSWERS[] =
    "make\n  Filename: a.h\n  Line: 1\nmain\n  Filename: a.c\n  Line: 5\n\n"
    "make\n  Filename: a.h\n  Line: 2\nmain\n  Filename: a.c\n  Line: 5\n\n"
    "main\n  Filename: a.c\n  Line: 7\n\n"
    "helper\n  Filename: a.c\n  Line: 20\n\n";

typedef struct {
  emheap_buffer wasm;
  emheap_module module;
  emheap_call_graph graph;
  emheap_call_sites sites;
} program;

static void build(program *built, emheap_string main_code, emheap_string helper_code) {
  static const bool ALL[VERTICES] = {true, true, true};
  const test_function functions[] = {[ALLOCATE] = {.name = "allocate"},
                                     [MAIN] = {.name = "main", .code = main_code},
                                     [HELPER] = {.name = "helper", .code = helper_code}};
  built->wasm = assemble(functions, COUNT(functions));
  emheap_module_parse(&built->module, built->wasm.bytes, built->wasm.size);
  emheap_call_graph_build(&built->graph, &built->module);
  built->sites = (emheap_call_sites){
      .module = &built->module, .graph = &built->graph, .has_frames = ALL, .uses_heap = ALL};
}

static void build_linked(program *built) {
  build(built, (emheap_string)BYTES(LINKED_MAIN), (emheap_string)BYTES("\x10\0"));
}

static void free_program(program *built) {
  emheap_call_graph_free(&built->graph);
  emheap_module_free(&built->module);
  emheap_buffer_free(&built->wasm);
}

// Checks the locations of main's calls, each written like "make:1 main:5 ".
static void check_lines(emheap_line_input input, const char *const *expected) {
  emheap_call_lines lines;
  emheap_call_lines_init(&lines, input);
  for (uint32_t call = 0; call < input.sites->graph->first_call[MAIN + 1]; call++) {
    const emheap_buffer *found = emheap_call_lines_find(&lines, MAIN, call);
    char text[128] = "";
    size_t size = 0;
    for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_source_location, *found); i++) {
      emheap_source_location at = EMHEAP_ITEMS(emheap_source_location, *found)[i];
      emheap_string name = at.function.size > 0 ? at.function : at.file;
      size += (size_t)snprintf(text + size, sizeof text - size, "%.*s:%u ", (int)name.size,
                               name.bytes, at.line);
    }
    CHECK(strcmp(text, expected[call]) == 0);
  }
  emheap_call_lines_free(&lines);
}

// Stands in for wasm-opt: main now makes `count` calls, which have these numbers.
static void check_optimised(uint32_t count, const uint32_t *numbers, const char *const *expected) {
  program linked;
  program finished;
  build_linked(&linked);
  build(&finished, (emheap_string){"\x10\0\x10\0\x10\0\x10\0", 2 * (size_t)count},
        (emheap_string)BYTES(""));
  emheap_buffer numbered = {0};
  emheap_add_call_numbers(&linked.sites, 1000, &(emheap_buffer){0}, &numbered);
  emheap_buffer mappings = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (numbers[i] != NONE) {
      emheap_mapping moved = EMHEAP_ITEMS(emheap_mapping, numbered)[2 * (size_t)numbers[i]];
      moved.offset = emheap_call_at(&finished.graph, i)->offset;
      emheap_append(&mappings, &moved, sizeof moved);
    }
  }
  emheap_function_names names;
  emheap_function_names_init(&names, &linked.module, &(emheap_buffer){0});
  check_lines((emheap_line_input){.sites = &finished.sites,
                                  .mappings = &mappings,
                                  .linked = &linked.sites,
                                  .dwarf_lines = emheap_string_of(ANSWERS),
                                  .names = &names},
              expected);
  emheap_function_names_free(&names);
  emheap_buffer_free(&mappings);
  emheap_buffer_free(&numbered);
  free_program(&finished);
  free_program(&linked);
}

// The app's own source map gives lines with the numbers in it, and is the same without them again.
static void test_source_map(void) {
  program linked;
  build_linked(&linked);
  uint32_t second = emheap_call_at(&linked.graph, 1)->offset;
  const emheap_mapping own[] = {{second, 1, 2, 9, 4}, {second + 3, 0, 6, 1, EMHEAP_UNMAPPED}};
  emheap_buffer before = {.bytes = (uint8_t *)own, .size = sizeof own};
  emheap_buffer numbered = {0};
  emheap_add_call_numbers(&linked.sites, emheap_module_code_offset(&linked.module), &before,
                          &numbered);
  emheap_buffer after = {0};
  emheap_append(&after, numbered.bytes, numbered.size);
  emheap_remove_call_numbers(&after, &numbered);
  for (uint32_t offset = 0; offset < linked.wasm.size; offset++) {
    emheap_mapping was = emheap_mapping_at(&before, offset);
    emheap_mapping is = emheap_mapping_at(&after, offset);
    is.offset = was.offset;
    CHECK(memcmp(&was, &is, sizeof is) == 0);
  }
  check_lines((emheap_line_input){.sites = &linked.sites,
                                  .mappings = &after,
                                  .sources = emheap_string_of("a.c\nb.h\n")},
              (const char *[]){"", "b.h:3 ", "b.h:3 "});
  emheap_buffer_free(&after);
  emheap_buffer_free(&numbered);
  free_program(&linked);
}

int main(void) {
  // The calls have changed places, and the helper is inlined.
  check_optimised(3, (uint32_t[]){3, 1, 0},
                  (const char *[]){"helper:20 main:7 ", "make:2 main:5 ", "make:1 main:5 "});
  // Calls 0 and 1 may have become one.
  check_optimised(2, (uint32_t[]){1, 3}, (const char *[]){"make:0 main:5 ", "helper:20 main:7 "});
  // A call with no number does not take that of the one before it.
  check_optimised(3, (uint32_t[]){0, 1, NONE},
                  (const char *[]){"make:1 main:5 ", "make:2 main:5 ", ""});
  test_source_map();
  return 0;
}

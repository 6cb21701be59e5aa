// The readers of source maps, DWARF lines, link maps and function names, and the site table that
// is built from them.
#include "symbolize/call_numbers.h"
#include "symbolize/function_names.h"
#include "symbolize/link_map.h"
#include "symbolize/qualifiers.h"
#include "symbolize/site_frames.h"
#include "symbolize/source_map.h"
#include "wasm/test_module.h"

static emheap_buffer buffer_of(const char *text) {
  return (emheap_buffer){.bytes = (uint8_t *)text, .size = strlen(text)};
}

static bool holds(const emheap_buffer *buffer, const char *text) {
  return is_text((emheap_string){(const char *)buffer->bytes, buffer->size}, text);
}

// In base64 VLQ, A is 0, C 1, D -1, E 2, I 4, U 10 and oG 100. So the offsets are 100, 110, 114 and
// 124, and the third has no source.
static const char MAPPINGS[] = "oGAAA,UCEA,I,UDDAC";

static void test_source_map(void) {
  static const emheap_mapping EXPECTED[] = {{100, 0, 0, 0, EMHEAP_UNMAPPED},
                                            {110, 1, 2, 0, EMHEAP_UNMAPPED},
                                            {114, EMHEAP_UNMAPPED, 2, 0, EMHEAP_UNMAPPED},
                                            {124, 0, 1, 0, 1}};
  emheap_buffer text = buffer_of(MAPPINGS);
  emheap_buffer list = {0};
  CHECK(!emheap_read_mappings(&text, &list));
  CHECK(list.size == sizeof EXPECTED && memcmp(list.bytes, EXPECTED, sizeof EXPECTED) == 0);

  // 6 bytes are inserted before offset 110, so the second difference becomes 16, which is gB.
  emheap_offset_map offsets = {0};
  emheap_offset_map_add(&offsets, 110, 116);
  emheap_buffer out = {0};
  emheap_write_mappings(&list, &offsets, &out);
  CHECK(holds(&out, "oGAAA,gBCEA,I,UDDAC"));
  text = buffer_of("oGAAA,!");
  CHECK(emheap_read_mappings(&text, &list));
  emheap_offset_map_free(&offsets);
  emheap_buffer_free(&list);
  emheap_buffer_free(&out);
}

static void test_dwarf_answers(void) {
  emheap_string answers =
      emheap_string_of("??\r\n  Filename: ??\r\n  Line: 0\r\n\r\n"
                       "f\n  Filename: C:\\a b.h\n  Function start filename: f.h\n  Line: 4\n"
                       "g\n  Filename: damaged\1\n  Line: 9\n\n");
  emheap_buffer list = {0};
  emheap_read_dwarf_answer(&answers, &list);
  CHECK(EMHEAP_COUNT(emheap_source_location, list) == 1);
  emheap_read_dwarf_answer(&answers, &list);
  CHECK(EMHEAP_COUNT(emheap_source_location, list) == 3 && answers.size == 0);
  const emheap_source_location *read = EMHEAP_ITEMS(emheap_source_location, list);
  CHECK(is_text(read[0].file, "") && read[0].line == 0);
  CHECK(is_text(read[1].function, "f") && is_text(read[1].function_file, "f.h"));
  CHECK(is_text(read[1].file, "C:\\a b.h") && read[1].line == 4 && is_text(read[2].file, ""));
  emheap_buffer_free(&list);
}

// Tables are read back as the app reads them.
static emheap_buffer written;

static bool read_written(void *to, uint32_t offset, uint32_t size) {
  CHECK((size_t)offset + size <= written.size);
  memcpy(to, written.bytes + offset, size);
  return true;
}

// Frees the builder.
static emheap_site_table read_back(emheap_site_table_builder *builder) {
  written.size = 0;
  emheap_site_table_write(builder, &written);
  emheap_site_table_builder_free(builder);
  emheap_site_table table;
  emheap_site_table_open(&table, read_written);
  return table;
}

static bool has_text(const emheap_site_table *table, uint32_t at, uint32_t size,
                     const char *expected) {
  char text[64];
  CHECK(size <= sizeof text);
  emheap_site_table_text(table, text, at, size);
  return is_text((emheap_string){text, size}, expected);
}

static void test_link_map(void) {
  emheap_buffer map =
      buffer_of("    Addr      Off     Size Out     In      Symbol\n"
                "       -       50      100 CODE\n"
                "       -       52       20         app.o:(main)\n"
                "     400      200       20 .rodata\n"
                "     400      200       20         app.o:(.rodata)\n"
                "     400      200       10                 constant\n"
                "     410      210       10                 vtable for Shape\n"
                "     500        0       50 .bss\n"
                "     500        0       20         app.o:(.bss)\r\n"
                "     500        0        1                 flag\r\n"
                "     508        0        8                 cache\r\n"
                "     508        0        8                 alias_of_cache\r\n"
                "     520        0       30         " EMHEAP_IGNORED_OBJECT "(.bss)\n"
                "     530        0       20                 " EMHEAP_ANCHOR "\n");
  static const struct {
    uint32_t address, size;
    const char *name;
  } EXPECTED[] = {
      {0x410, 16, "Shape"}, {0x501, 7, "data"}, {0x508, 8, "cache"}, {0x510, 16, "data"}};
  emheap_site_table_builder builder = {0};
  emheap_read_link_map(&map, &builder);
  emheap_site_table table = read_back(&builder);
  CHECK(table.header.anchor == 0x530 && table.header.symbol_count == COUNT(EXPECTED));
  for (uint32_t i = 0; i < COUNT(EXPECTED); i++) {
    emheap_site_symbol symbol = emheap_site_table_symbol(&table, i);
    CHECK(symbol.address == EXPECTED[i].address && symbol.size == EXPECTED[i].size);
    CHECK(symbol.is_vtable == (i == 0) &&
          has_text(&table, symbol.name, symbol.name_size, EXPECTED[i].name));
  }
}

static void test_function_names(void) {
  static const test_function LINKED[] = {
      {.name = "helper", .code = BYTES("")},
      {.name = "helper_2", .code = BYTES("")},
      {.name = "caf\xc3\xa9", .code = BYTES("")},
  };
  static const char *const RESTORED[][2] = {
      {"helper_7", "helper"},         {"helper_2", "helper_2"}, {"unlinked_7", "unlinked_7"},
      {"caf\\,3\\*9", "caf\xc3\xa9"}, {"helper.12", "helper"},  {"f() (.llvm.12)", "f()"},
      {"__original_main", "main"},    {"", "(unnamed)"},
  };
  emheap_buffer wasm = assemble(LINKED, COUNT(LINKED));
  emheap_module module;
  emheap_module_parse(&module, wasm.bytes, wasm.size);
  emheap_function_names names;
  emheap_function_names_init(&names, &module, &(emheap_buffer){0});
  for (uint32_t i = 0; i < COUNT(RESTORED); i++) {
    CHECK(is_text(emheap_function_names_restore(&names, emheap_string_of(RESTORED[i][0])),
                  RESTORED[i][1]));
  }
  emheap_function_names_free(&names);
  emheap_module_free(&module);
  emheap_buffer_free(&wasm);
}

static void test_qualifiers(void) {
  static const struct {
    const char *name, *home;
    uint32_t copy;
    const char *expected;
  } FUNCTIONS[] = {
      {"a", "/app/mesh.c", 0, "a [mesh]"},
      {"a", "lib/libimage.a(decode.c.o)", 7, "a [decode]"},
      {"b", "C:\\app\\one\\src\\util.cpp", 0, "b [one/src/util]"},
      {"b", "/app/build/../two/./src/util.c", 0, "b [two/src/util]"},
      {"c", "", 9, "c [#2]"},
      {"c", "", 4, "c [#1]"},
      // One function, from a header that a library was built with elsewhere.
      {"d", "/build/include/node.h", 0, "d"},
      {"d", "/usr/include/node.h", 0, "d"},
      {"out", "/app/print.c", 0, "out"},
      {"out", "/emsdk/emscripten/system/lib/libc/vfprintf.c", 0, "out [vfprintf]"},
  };
  emheap_site_table_builder builder = {0};
  for (uint32_t i = 0; i < COUNT(FUNCTIONS); i++) {
    emheap_function_home home = {emheap_string_of(FUNCTIONS[i].home), FUNCTIONS[i].copy};
    emheap_site_table_add_function(&builder, emheap_string_of(FUNCTIONS[i].name),
                                   emheap_string_of(""), EMHEAP_ROLE_PLAIN, home);
  }
  emheap_add_qualifiers(&builder);
  emheap_site_table table = read_back(&builder);
  for (uint32_t i = 0; i < COUNT(FUNCTIONS); i++) {
    emheap_site_function function = emheap_site_table_function(&table, i + 1);
    CHECK(has_text(&table, function.name, function.name_size, FUNCTIONS[i].expected));
  }
}

// The compiler makes several functions of a constructor or a destructor, and they stay one.
static void test_function_homes(void) {
  static const char *const NAMES[] = {"f(int)", "n::Mesh<n::A>::Mesh(n::A)", "Mesh::~Mesh()"};
  test_function linked[2 * COUNT(NAMES)];
  for (uint32_t i = 0; i < COUNT(linked); i++) {
    linked[i] = (test_function){.name = NAMES[i / 2], .code = BYTES("")};
  }
  emheap_buffer wasm = assemble(linked, COUNT(linked));
  emheap_module module;
  emheap_module_parse(&module, wasm.bytes, wasm.size);
  emheap_function_names names;
  emheap_function_names_init(&names, &module, &(emheap_buffer){0});
  for (uint32_t i = 0; i < COUNT(linked); i++) {
    CHECK(emheap_function_names_home(&names, &module, i).copy == (i < 2 ? i + 1 : 0));
  }
  emheap_function_names_free(&names);
  emheap_module_free(&module);
  emheap_buffer_free(&wasm);
}

// Checks a frame's function and line, and returns the frame that it is inlined into.
static uint32_t check_frame(const emheap_site_table *table, uint32_t number, const char *name,
                            uint32_t line) {
  CHECK(number > 0 && number <= table->header.frame_count);
  emheap_site_frame frame = emheap_site_table_frame(table, number);
  emheap_site_function function = emheap_site_table_function(table, frame.function);
  CHECK(frame.line == line && has_text(table, function.name, function.name_size, name));
  return frame.inlined_into;
}

// A module can be given a site table with no help from the rewriter.
static void test_call_sites(void) {
  enum { ALLOCATE, PRINT, MAIN, PURE, VERTICES = 16 };
  static const test_function FUNCTIONS[] = {
      [ALLOCATE] = {.name = "allocate"},
      [PRINT] = {.name = "print"},
      [MAIN] = {.name = "main", .code = BYTES("\x10\0\x10\1\x10\0")},
      [PURE] = {.name = "pure", .code = BYTES("")},
  };
  emheap_buffer wasm = assemble(FUNCTIONS, COUNT(FUNCTIONS));
  emheap_module module;
  emheap_module_parse(&module, wasm.bytes, wasm.size);
  emheap_call_graph graph;
  emheap_call_graph_build(&graph, &module);
  emheap_call_sites sites = {.module = &module,
                             .graph = &graph,
                             .roles = (emheap_role[VERTICES]){0},
                             .has_frames = (bool[VERTICES]){[MAIN] = true},
                             .uses_heap = (bool[VERTICES]){[ALLOCATE] = true},
                             .capture_function = PRINT};
  uint32_t first =
      emheap_module_offset(&module, emheap_module_function(&module, MAIN)->body.at) + 1;

  // The code section has a count, and main a size and a count of locals, before the first call.
  char expected[64];
  CHECK(snprintf(expected, sizeof expected, "%u 3\n%u 7\n", first, first + 4) > 0);
  emheap_buffer list = {0};
  emheap_write_dwarf_addresses(&sites, &list);
  CHECK(holds(&list, expected));

  emheap_buffer numbered = {0};
  emheap_add_call_numbers(&sites, emheap_module_code_offset(&module), &(emheap_buffer){0},
                          &numbered);
  emheap_function_names names;
  emheap_function_names_init(&names, &module, &(emheap_buffer){0});
  const char *answers = "main\n  Filename: a.c\n  Line: 5\n\n"
                        "make\n  Filename: a.h\n  Line: 1\nmain\n  Filename: a.c\n  Line: 7\n\n";
  emheap_call_lines lines;
  emheap_call_lines_init(&lines, (emheap_line_input){.sites = &sites,
                                                     .mappings = &numbered,
                                                     .linked = &sites,
                                                     .dwarf_lines = emheap_string_of(answers),
                                                     .names = &names});
  emheap_site_table_builder builder = {0};
  uint32_t *frames = emheap_add_call_site_frames(&sites, &lines, &names, &builder);
  emheap_call_lines_free(&lines);
  emheap_function_names_free(&names);
  emheap_buffer_free(&numbered);
  emheap_offset_map offsets = {0};
  emheap_offset_map_add(&offsets, 0, 1000);
  emheap_add_call_site_ranges(&sites, frames, &offsets, &builder);
  emheap_site_table table = read_back(&builder);
  CHECK(check_frame(&table, frames[0], "main", 5) == 0 && frames[1] == 0);
  CHECK(check_frame(&table, check_frame(&table, frames[2], "make", 1), "main", 7) == 0);
  CHECK(emheap_site_table_frame_at(&table, EMHEAP_BY_OFFSET, 1000 + first + 3) == frames[0]);
  CHECK(emheap_site_table_frame_at(&table, EMHEAP_BY_OFFSET, 1000 + first + 4) == frames[2]);
  CHECK(table.header.capture_offset == 1000 + first + 2);
  check_frame(&table, emheap_site_table_frame_at(&table, EMHEAP_BY_FUNCTION_INDEX, MAIN), "main",
              0);
  CHECK(emheap_site_table_frame_at(&table, EMHEAP_BY_FUNCTION_INDEX, PURE) == 0);

  free(frames);
  emheap_offset_map_free(&offsets);
  emheap_buffer_free(&list);
  emheap_call_graph_free(&graph);
  emheap_module_free(&module);
  emheap_buffer_free(&wasm);
}

int main(void) {
  test_source_map();
  test_dwarf_answers();
  test_link_map();
  test_function_names();
  test_qualifiers();
  test_function_homes();
  test_call_sites();
  emheap_buffer_free(&written);
  return 0;
}

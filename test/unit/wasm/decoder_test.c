// The wasm decoder, on bytes that are written out here from the binary format's specification.
#include "test_module.h"
#include "wasm/call_graph.h"
#include "wasm/offset_map.h"

// One instruction for each kind of immediates.
static const struct {
  emheap_string bytes;
  uint32_t index;
} INSTRUCTIONS[] = {
    {BYTES("\x6a"), 0},                                         // i32.add
    {BYTES("\x20\x05"), 5},                                     // local.get 5
    {BYTES("\x10\xac\x82\x80\x80\x00"), 300},                   // call 300, padded as by wasm-ld
    {BYTES("\x11\x03\x01"), 3},                                 // call_indirect (type 3) (table 1)
    {BYTES("\x12\x07"), 7},                                     // return_call 7
    {BYTES("\xd2\x09"), 9},                                     // ref.func 9
    {BYTES("\x26\x00"), 0},                                     // table.set
    {BYTES("\x42\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f"), 0}, // i64.const INT64_MIN
    {BYTES("\x43\x10\x10\x10\x10"), 0},                         // f32.const
    {BYTES("\x44\x10\x10\x10\x10\x10\x10\x10\x10"), 0},         // f64.const
    {BYTES("\x02\x40"), 0},                                     // block
    {BYTES("\x03\x7f"), 0},                                     // loop (result i32)
    {BYTES("\x04\x81\x01"), 0},                                 // if (type 129)
    {BYTES("\x0e\x02\x01\x06\x02"), 6},                         // br_table 1 6 2
    {BYTES("\x1c\x01\x7e"), 0},                                 // select (result i64)
    {BYTES("\x1f\x40\x02\x00\x05\x00\x02\x01"), 0}, // try_table (catch 5 0) (catch_all 1)
    {BYTES("\x28\x02\x10"), 16},                    // i32.load offset=16
    {BYTES("\x28\x42\x01\x80\x80\x80\x80\x10"), 0}, // i32.load (memory 1) offset=2^32
    {BYTES("\xd0\x70"), 0},                         // ref.null func
    {BYTES("\xfc\x0a\x00\x00"), 0},                 // memory.copy
    {BYTES("\xfd\x0c"
           "0123456789abcdef"),
     0},                                     // v128.const
    {BYTES("\xfd\x15\x0f"), 0},              // i8x16.extract_lane_s 15
    {BYTES("\xfd\x54\x00\x08\x03"), 8},      // v128.load8_lane offset=8 3
    {BYTES("\xfd\xae\x01"), 0},              // i32x4.add
    {BYTES("\xfe\x03\x00"), 0},              // atomic.fence
    {BYTES("\xfe\x48\x02\x04"), 4},          // i32.atomic.rmw.cmpxchg offset=4
    {BYTES("\xfe\x10\x22\x01\x10"), 16},     // i32.atomic.load acqrel offset=16, from LLVM
    {BYTES("\xfe\x1e\x52\x01\x11\x10"), 16}, // i32.atomic.rmw.add (memory 1) acqrel, from Binaryen
    {BYTES("\xfe\x04"), 0},                  // pause
    {BYTES("\xfc\x30\x01\x10"), 16},         // f32.load_f16 offset=16
    {BYTES("\xfd\xa1\x02\x05"), 0},          // f16x8.extract_lane 5
    {BYTES("\xfd\xce\x02"), 0},              // f16x8.madd
    {BYTES("\x14\x04"), 4},                  // call_ref (type 4)
    {BYTES("\xd5\x03"), 3},                  // br_on_null 3
    {BYTES("\xd0\xc0\x00"), 0},              // ref.null (type 64)
    {BYTES("\x02\x63\x00"), 0},              // block (result (ref null 0))
    {BYTES("\xfb\x02\x06\x10"), 6},          // struct.get (type 6) 16
    {BYTES("\xfb\x14\x6e"), 0},              // ref.test (ref any)
    {BYTES("\xfb\x18\x01\x02\x6e\x10"), 2},  // br_on_cast 2 anyref (ref 16)
};

static emheap_reader reader_of(emheap_string bytes, const char **error) {
  *error = NULL;
  return (emheap_reader){(const uint8_t *)bytes.bytes, (const uint8_t *)bytes.bytes + bytes.size,
                         error};
}

static bool is_rejected(emheap_string bytes) {
  const char *error = NULL;
  emheap_reader reader = reader_of(bytes, &error);
  emheap_read_instruction(&reader);
  return error;
}

static void test_instructions(void) {
  for (uint32_t i = 0; i < COUNT(INSTRUCTIONS); i++) {
    emheap_string bytes = INSTRUCTIONS[i].bytes;
    const char *error = NULL;
    emheap_reader reader = reader_of(bytes, &error);
    emheap_instruction instruction = emheap_read_instruction(&reader);
    CHECK(!error && reader.at == reader.end);
    CHECK(instruction.opcode == (uint8_t)bytes.bytes[0] &&
          instruction.index == INSTRUCTIONS[i].index);
    CHECK(is_rejected((emheap_string){bytes.bytes, bytes.size - 1}));
  }
  CHECK(is_rejected((emheap_string)BYTES("\xfb\x1f\x00"))); // past the last of wasm GC
  CHECK(is_rejected((emheap_string)BYTES("\xfd\xd0\x02"))); // past the last of fp16
  CHECK(
      is_rejected((emheap_string)BYTES("\x02\x63\x65\x70"))); // block (result (ref (shared func)))
  CHECK(is_rejected((emheap_string)BYTES("\x28\x22\x01\x00"))); // a plain load with an ordering
  CHECK(is_rejected((emheap_string)BYTES("\x28\x0a\x00\x00"))); // an unknown flag in a memarg
  CHECK(is_rejected((emheap_string)BYTES("\xfe\x10\x82\x01\x00\x00"))); // and in an atomic's
  CHECK(is_rejected((emheap_string)BYTES("\xfe\x4f\x00\x00")));         // past the last atomic
}

// A branch to the function's own label is a return, before which the rewriter may have to add code.
static void test_branches(void) {
  static const emheap_string BRANCHES[] = {
      BYTES("\x0c\x02"), BYTES("\x0d\x02"), BYTES("\x0e\x00\x02"),
      BYTES("\xd5\x02"), BYTES("\xd6\x02"), BYTES("\xfb\x19\x00\x02\x6e\x6c")};
  const char *error = NULL;
  for (uint32_t i = 0; i < COUNT(BRANCHES); i++) {
    emheap_reader reader = reader_of(BRANCHES[i], &error);
    emheap_instruction instruction = emheap_read_instruction(&reader);
    CHECK(!error && instruction.is_branch && instruction.index == 2);
  }
  emheap_reader call = reader_of((emheap_string)BYTES("\x10\x02"), &error);
  CHECK(!emheap_read_instruction(&call).is_branch);

  // Nor does the fast path pass such a branch, or a memarg that it cannot be sure of.
  static const emheap_string STOPS[] = {BYTES("\xd5\x02\x6a\x6a\x6a"),
                                        BYTES("\x28\x22\x01\x6a\x6a")};
  for (uint32_t i = 0; i < COUNT(STOPS); i++) {
    emheap_reader reader = reader_of(STOPS[i], &error);
    emheap_skip_plain_instructions(&reader);
    CHECK(reader.at == (const uint8_t *)STOPS[i].bytes);
  }
}

// The fast path stops only between instructions, and before each one that matters.
static void test_skipping(void) {
  enum { LENGTH = 2000 };
  emheap_buffer code = {0};
  size_t starts[LENGTH + 1];
  for (int i = 0; i < LENGTH; i++) {
    starts[i] = code.size;
    append_bytes(&code, INSTRUCTIONS[random_below(COUNT(INSTRUCTIONS))].bytes);
  }
  starts[LENGTH] = code.size;
  int skipped = 0;
  for (int first = 0; first < LENGTH; first++) {
    const char *error = NULL;
    emheap_reader reader = {code.bytes + starts[first], code.bytes + code.size, &error};
    emheap_skip_plain_instructions(&reader);
    int next = first;
    for (; code.bytes + starts[next] < reader.at; next++, skipped++) {
      uint8_t opcode = code.bytes[starts[next]];
      CHECK(opcode >= OP_LOCAL_GET && opcode != OP_REF_FUNC && opcode != OP_TABLE_SET);
    }
    CHECK(next < LENGTH && code.bytes + starts[next] == reader.at);
  }
  CHECK(skipped > 0);
  emheap_buffer_free(&code);
}

enum { PRINT, MAIN, LOOPS, CALLBACK, OTHER_TYPE, BY_REFERENCE };

static const test_function FUNCTIONS[] = {
    [PRINT] = {.name = "print", .type = I32_TO_VOID},
    [MAIN] = {.name = "main", .code = BYTES("\x10\2\x00"), .is_exported = true},
    // loop, i32.const 1, call_indirect (type VOID_TO_VOID), end
    [LOOPS] = {.name = "loops", .code = BYTES("\x03\x40\x41\1\x11\0\0\x0b")},
    [CALLBACK] = {.name = "callback",
                  .type = VOID_TO_VOID_AGAIN,
                  .code = BYTES(""),
                  .is_in_table = true},
    // ref.func BY_REFERENCE, drop, local.get 0, return_call PRINT
    [OTHER_TYPE] = {.name = "other_type",
                    .type = I32_TO_VOID,
                    .code = BYTES("\xd2\5\x1a\x20\0\x12\0"),
                    .is_in_table = true},
    [BY_REFERENCE] = {.name = "by_reference", .code = BYTES("")},
};

static void test_module(const emheap_module *module) {
  CHECK(module->function_count == COUNT(FUNCTIONS) && module->import_count == 1);
  for (uint32_t i = 0; i < COUNT(FUNCTIONS); i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    CHECK(is_text(function->name, FUNCTIONS[i].name) && function->type == FUNCTIONS[i].type);
    CHECK(function->is_exported == FUNCTIONS[i].is_exported);
    CHECK(function->is_in_table == FUNCTIONS[i].is_in_table);
    CHECK(i == PRINT ||
          (size_t)(function->body.end - function->body.at) == FUNCTIONS[i].code.size + 2);
  }
  CHECK(emheap_module_function(module, OTHER_TYPE)->element_position == 2);
  CHECK(module->table_offset.opcode == OP_I32_CONST &&
        module->table_offset.value == FIRST_TABLE_INDEX);
  CHECK(!module->table_can_grow && !module->memory64);
  CHECK(emheap_module_type(module, THREE_TO_I32)->parameter_count == 3);
}

static void test_call_graph(emheap_module *module) {
  emheap_call_graph graph;
  emheap_call_graph_build(&graph, module);
  CHECK(!module->error && EMHEAP_COUNT(emheap_call, graph.calls) == 3);
  const emheap_call *direct = emheap_call_at(&graph, graph.first_call[MAIN]);
  const emheap_call *indirect = emheap_call_at(&graph, graph.first_call[LOOPS]);
  const emheap_call *tail = emheap_call_at(&graph, graph.first_call[OTHER_TYPE]);
  CHECK(direct->target == LOOPS && direct->never_returns && !direct->may_repeat);
  CHECK(module->bytes[direct->offset] == OP_CALL && !direct->is_tail);
  CHECK(indirect->is_through_table_zero && indirect->may_repeat && !indirect->never_returns);
  CHECK(tail->target == PRINT && tail->is_tail);

  // An indirect call reaches the table's functions of an equal type, under any type index.
  bool reached[16] = {[MAIN] = true};
  emheap_call_graph_reach(&graph, &graph.callees, reached, (bool[16]){0});
  CHECK(reached[CALLBACK] && reached[BY_REFERENCE] && !reached[OTHER_TYPE] && !reached[PRINT]);
  bool callers[16] = {[CALLBACK] = true};
  emheap_call_graph_reach(&graph, &graph.callers, callers, (bool[16]){[MAIN] = true});
  CHECK(callers[LOOPS] && !callers[MAIN]);
  emheap_call_graph_free(&graph);
}

// A module cut short is rejected, unless all that it has lost is the name section.
static void test_truncation(const emheap_buffer *wasm, size_t end_of_code) {
  for (size_t size = 1; size < wasm->size; size++) {
    uint8_t *bytes = malloc(size);
    CHECK(bytes);
    memcpy(bytes, wasm->bytes, size);
    emheap_module module;
    emheap_module_parse(&module, bytes, size);
    CHECK((module.error == NULL) == (size == end_of_code));
    emheap_module_free(&module);
    free(bytes);
  }
}

static void test_offset_map(void) {
  emheap_offset_map map = {0};
  CHECK(emheap_offset_map_lookup(&map, 7) == 7);
  emheap_offset_map_add(&map, 10, 11);
  emheap_offset_map_add(&map, 20, 21);
  emheap_offset_map_add(&map, 20, 24);
  emheap_offset_map_add(&map, 30, 0);
  emheap_offset_map_shift(&map, 3, 100);
  static const uint32_t EXPECTED[][2] = {{9, 9}, {10, 11}, {19, 20}, {20, 24}, {29, 33}, {35, 105}};
  for (uint32_t i = 0; i < COUNT(EXPECTED); i++) {
    CHECK(emheap_offset_map_lookup(&map, EXPECTED[i][0]) == EXPECTED[i][1]);
  }
  emheap_offset_map_free(&map);
}

int main(void) {
  test_instructions();
  test_branches();
  test_skipping();
  test_offset_map();

  emheap_buffer wasm = assemble(FUNCTIONS, COUNT(FUNCTIONS));
  emheap_module module;
  emheap_module_parse(&module, wasm.bytes, wasm.size);
  CHECK(!module.error);
  test_module(&module);
  test_call_graph(&module);
  test_truncation(&wasm, emheap_module_offset(
                             &module, emheap_module_section(&module, SECTION_CODE)->content.end));
  emheap_module_free(&module);
  emheap_buffer_free(&wasm);
  return 0;
}

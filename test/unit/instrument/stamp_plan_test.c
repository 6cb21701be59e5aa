// What the rewriter decides for each function of a small module, and which functions it folds.
#include "instrument/code_folding.h"
#include "instrument/filler_functions.h"
#include "instrument/reachability.h"
#include "instrument/stamp_plan.h"
#include "model/shadow_stack.h"
#include "wasm/test_module.h"

// Numbered for the calls below.
enum {
  GET_TOP = 0,
  SET_TOP = 1,
  SET_LIMIT = 2,
  CAPTURE = 3,
  CALLS_BACK = 4,
  ABORT = 5,
  INVOKE = 6,
  SHADOW_ENTER = 7,
  READ_SITE_TABLE = 8,
  TRACK = 9,
  TRACK_FREE = 10,
  PROFILER_HELPER = 11,
  MALLOC = 12,
  FREE = 13,
  MAIN = 14,
  CALLBACK = 15,
  INDIRECT = 16,
  OTHER_INDIRECT = 17,
  CALLS_JS = 18,
  ABORTS = 19,
  RECURSIVE = 20,
  TAIL_CALLEE = 21,
  PURE = 22,
  SAME_AS_PURE = 23,
  CALLS_PURE = 24,
  CALLS_SAME = 25,
  CALLS_CALLS_SAME = 26,
  FUNCTION_COUNT
};

// Operands are left out where the decoder does not need them. "\x10" is a call.
static const test_function FUNCTIONS[FUNCTION_COUNT] = {
    [GET_TOP] = {.name = EMHEAP_SYMBOL_GET_TOP, .type = VOID_TO_I32},
    [SET_TOP] = {.name = EMHEAP_SYMBOL_SET_TOP, .type = I32_TO_VOID},
    [SET_LIMIT] = {.name = EMHEAP_SYMBOL_SET_LIMIT, .type = I32_TO_VOID},
    [CAPTURE] = {.name = EMHEAP_SYMBOL_CAPTURE, .type = I32_TO_I32},
    [CALLS_BACK] = {.name = "app_js_function"},
    [ABORT] = {.name = "abort"},
    [INVOKE] = {.name = "invoke_v", .type = I32_TO_VOID},
    [SHADOW_ENTER] = {.name = EMHEAP_SYMBOL_SHADOW_ENTER, .type = I32_TO_I32, .code = BYTES("")},
    [READ_SITE_TABLE] = {.name = EMHEAP_SYMBOL_READ_SITE_TABLE,
                         .type = THREE_TO_I32,
                         .code = BYTES("")},
    [TRACK] = {.name = "emheap_track_allocation", .code = BYTES("")},
    [TRACK_FREE] = {.name = "emheap_track_free", .code = BYTES("\x10\x0b")},
    [PROFILER_HELPER] = {.name = "static_helper", .code = BYTES("\x11\0\0")},
    [MALLOC] = {.name = "malloc", .code = BYTES("\x10\x09")},
    [FREE] = {.name = "free", .code = BYTES("\x10\x0a"), .is_exported = true},
    [MAIN] = {.name = "main", .code = BYTES("\x10\x14\x12\x15"), .is_exported = true},
    [CALLBACK] = {.name = "callback", .code = BYTES("\x10\x0c"), .is_in_table = true},
    [INDIRECT] = {.name = "calls_callback_type", .code = BYTES("\x11\0\0")},
    [OTHER_INDIRECT] = {.name = "calls_other_type", .code = BYTES("\x11\1\0")},
    [CALLS_JS] = {.name = "calls_js", .code = BYTES("\x10\x04")},
    [ABORTS] = {.name = "aborts", .code = BYTES("\x10\x05")},
    [RECURSIVE] = {.name = "recursive", .code = BYTES("\x10\x0c\x10\x14")},
    [TAIL_CALLEE] = {.name = "same_as_callback", .code = BYTES("\x10\x0c")},
    [PURE] = {.name = "pure", .code = BYTES("\x01")},
    [SAME_AS_PURE] = {.name = "same_as_pure", .code = BYTES("\x01")},
    [CALLS_PURE] = {.name = "calls_pure", .code = BYTES("\x10\x16")},
    [CALLS_SAME] = {.name = "calls_same", .code = BYTES("\x10\x17")},
    [CALLS_CALLS_SAME] = {.name = "calls_calls_same", .code = BYTES("\x10\x19")},
};

typedef struct {
  emheap_buffer wasm;
  emheap_module module;
  emheap_stamp_plan plan;
} planned;

static void plan_module(planned *result, const test_function *functions, uint32_t count) {
  result->wasm = assemble(functions, count);
  emheap_module_parse(&result->module, result->wasm.bytes, result->wasm.size);
  CHECK(!result->module.error);
  emheap_stamp_plan_build(&result->plan, &result->module);
}

static void free_planned(planned *result) {
  emheap_stamp_plan_free(&result->plan);
  emheap_module_free(&result->module);
  emheap_buffer_free(&result->wasm);
}

static void test_decisions(const emheap_stamp_plan *plan) {
  static const emheap_function_plan EXPECTED[FUNCTION_COUNT] = {
      [INVOKE] = {.thunk = FUNCTION_COUNT},
      [MALLOC] = {.is_stamped = true},
      [MAIN] = {.is_stamped = true, .thunk = FUNCTION_COUNT + 1},
      [CALLBACK] = {.is_stamped = true,
                    .checks_entry = true,
                    .restores_top = true,
                    .checks_limit = true},
      [INDIRECT] = {.is_stamped = true},
      [CALLS_JS] = {.is_stamped = true},
      [RECURSIVE] = {.is_stamped = true, .checks_limit = true},
      [TAIL_CALLEE] = {.is_stamped = true, .restores_top = true},
  };
  for (uint32_t i = 0; i < FUNCTION_COUNT; i++) {
    emheap_function_plan found = plan->functions[i];
    CHECK(found.is_stamped == EXPECTED[i].is_stamped && found.thunk == EXPECTED[i].thunk);
    CHECK(found.checks_entry == EXPECTED[i].checks_entry);
    CHECK(found.checks_limit == EXPECTED[i].checks_limit);
    CHECK(!found.is_stamped || found.restores_top == EXPECTED[i].restores_top);
  }
  CHECK(plan->roles[PROFILER_HELPER] == EMHEAP_ROLE_PROFILER);
  CHECK(!emheap_app_defines_malloc(plan->module, &plan->graph, plan->roles));
}

static uint8_t first_callee(const emheap_stamp_plan *plan, uint32_t function) {
  return plan->module
      ->bytes[emheap_call_at(&plan->graph, plan->graph.first_call[function])->offset + 1];
}

static void test_folding(planned *result) {
  const emheap_stamp_plan *plan = &result->plan;
  emheap_fold_identical_code(plan, result->wasm.bytes);
  CHECK(first_callee(plan, CALLS_SAME) == PURE);
  CHECK(first_callee(plan, CALLS_CALLS_SAME) == CALLS_PURE); // identical only after the first round
  const emheap_call *tail_call = emheap_call_at(&plan->graph, plan->graph.first_call[MAIN] + 1);
  CHECK(result->wasm.bytes[tail_call->offset + 1] == TAIL_CALLEE); // It can be in a stack.
}

// In a chain of calls, no more than EMHEAP_UNCHECKED_FRAMES in a row go without a limit check.
static void test_long_chain(void) {
  enum { TOTAL = 128 }; // so that each index is one byte
  test_function functions[TOTAL];
  char calls[TOTAL][2];
  memcpy(functions, FUNCTIONS, sizeof FUNCTIONS);
  for (int i = FUNCTION_COUNT; i < TOTAL; i++) {
    calls[i][0] = OP_CALL;
    calls[i][1] = (char)(i == FUNCTION_COUNT ? MALLOC : i - 1);
    functions[i] = (test_function){.name = "link", .code = {calls[i], 2}};
  }
  planned result;
  plan_module(&result, functions, TOTAL);
  int checks = 0;
  for (int i = FUNCTION_COUNT, unchecked = 1; i < TOTAL; i++) {
    checks += result.plan.functions[i].checks_limit;
    unchecked = result.plan.functions[i].checks_limit ? 0 : unchecked + 1;
    CHECK(unchecked <= EMHEAP_UNCHECKED_FRAMES);
  }
  CHECK(checks == (TOTAL - FUNCTION_COUNT + 1) / (EMHEAP_UNCHECKED_FRAMES + 1));
  free_planned(&result);
}

static void plan_with_change(planned *result, uint32_t index, test_function changed) {
  test_function functions[FUNCTION_COUNT];
  memcpy(functions, FUNCTIONS, sizeof FUNCTIONS);
  functions[index] = changed;
  plan_module(result, functions, FUNCTION_COUNT);
}

static void test_changed_modules(void) {
  planned result;
  plan_with_change(&result, CAPTURE, (test_function){.name = "renamed", .type = I32_TO_I32});
  CHECK(result.module.error);
  free_planned(&result);

  plan_with_change(&result, CAPTURE,
                   (test_function){.name = EMHEAP_SYMBOL_CAPTURE, .type = I32_TO_VOID});
  CHECK(result.module.error);
  free_planned(&result);

  plan_with_change(&result, MALLOC, (test_function){.name = "malloc", .code = BYTES("")});
  CHECK(emheap_app_defines_malloc(&result.module, &result.plan.graph, result.plan.roles));
  free_planned(&result);

  // After a table.set, an indirect call of any type may allocate.
  plan_with_change(&result, PURE, (test_function){.name = "sets", .code = BYTES("\x26\0")});
  CHECK(result.plan.functions[OTHER_INDIRECT].is_stamped);
  free_planned(&result);
}

static uint32_t fillers_for(planned *result, uint32_t small, uint32_t large) {
  emheap_buffer code = {0};
  emheap_append_unsigned(&code, small + large);
  for (uint32_t i = 0; i < small + large; i++) {
    emheap_append_sized(&code, (uint8_t[50]){0}, i < small ? 49 : 50);
  }
  uint32_t count = emheap_count_fillers(
      &result->plan, (emheap_reader){code.bytes, code.bytes + code.size, &result->module.error});
  emheap_buffer_free(&code);
  return count;
}

// All of the app's functions are small, so fillers bring their share to a half. The profiler's own
// small functions count for nothing, so an app with none gets no fillers.
static void test_fillers(void) {
  planned result;
  plan_module(&result, FUNCTIONS, FUNCTION_COUNT);
  CHECK(fillers_for(&result, 2, 10) == 8 && fillers_for(&result, 7, 5) == 0);
  free_planned(&result);

  static const char UNREACHABLES[50];
  test_function functions[MALLOC + 1];
  memcpy(functions, FUNCTIONS, sizeof functions);
  functions[MALLOC].code = (emheap_string){UNREACHABLES, sizeof UNREACHABLES};
  plan_module(&result, functions, MALLOC + 1);
  CHECK(!result.module.error && fillers_for(&result, 2, 10) == 0);
  free_planned(&result);
}

// A call after a loop runs once. One in a loop may repeat, also after an inner block has ended.
static void test_repeating_calls(void) {
  planned result;
  test_function loops = {.name = "loops",
                         .code = BYTES("\x03\x40\x02\x40\x03\x40\x0b\x0b\x10\x0c\x0b\x10\x0c")};
  plan_with_change(&result, PURE, loops);
  const emheap_call *calls = emheap_call_at(&result.plan.graph, result.plan.graph.first_call[PURE]);
  CHECK(calls[0].may_repeat && !calls[1].may_repeat);
  free_planned(&result);
}

int main(void) {
  test_fillers();
  test_repeating_calls();
  planned result;
  plan_module(&result, FUNCTIONS, FUNCTION_COUNT);
  CHECK(!result.module.error);
  test_decisions(&result.plan);
  test_folding(&result);
  free_planned(&result);
  test_long_chain();
  test_changed_modules();
  return 0;
}

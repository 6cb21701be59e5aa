#include "instrument/emitter.h"

#include "model/shadow_stack.h"
#include "wasm/encoder.h"

// The added globals, numbered from the end of the module's own.
enum { GLOBAL_TOP, GLOBAL_LIMIT, GLOBAL_EXPECTED_CALLEE, GLOBAL_STACK_THRESHOLD, GLOBAL_TEMPORARY };

// The added locals: the function's slot, and the top to restore on return. A function gets only
// those that it needs, because each makes its frame larger on the engine's stack, and recursion
// less deep.
enum { LOCAL_SLOT, LOCAL_ENTRY_TOP };

enum { SLOT_SIZE = sizeof(emheap_slot), SLOT_ALIGNMENT_BITS = 3 };

static bool is_memory64(const emheap_emitter *e) { return e->plan->module->memory64; }
static bool is_table64(const emheap_emitter *e) { return e->plan->module->table64; }
static uint8_t number_type(bool wide) { return wide ? TYPE_I64 : TYPE_I32; }

static void op(const emheap_emitter *e, uint8_t opcode) { emheap_append_byte(e->out, opcode); }

static void op_index(const emheap_emitter *e, uint8_t opcode, uint32_t index) {
  emheap_put_indexed(e->out, opcode, index);
}

static void op_constant(const emheap_emitter *e, bool wide, int64_t value) {
  emheap_put_constant(e->out, wide, value);
}

static void add(const emheap_emitter *e, bool wide, int64_t value) {
  if (value != 0) {
    op_constant(e, wide, value);
    op(e, wide ? OP_I64_ADD : OP_I32_ADD);
  }
}

static void local(const emheap_emitter *e, uint8_t opcode, uint32_t which) {
  op_index(e, opcode, e->first_local + which);
}

static void global(const emheap_emitter *e, uint8_t opcode, uint32_t which) {
  op_index(e, opcode, e->plan->module->global_count + which);
}

// Pops a condition that is seldom true.
static void if_unlikely(const emheap_emitter *e) {
  emheap_hint_unlikely(e->hints, e->out->size);
  op(e, OP_IF);
  op(e, TYPE_EMPTY);
}

static int64_t initial_value(const emheap_emitter *e, int which) {
  if (which == GLOBAL_STACK_THRESHOLD) {
    return is_memory64(e) ? INT64_MAX : INT32_MAX;
  }
  return which == GLOBAL_EXPECTED_CALLEE ? EMHEAP_NO_CALLEE : 0;
}

void emheap_emit_globals(const emheap_emitter *e) {
  for (int i = 0; i < EMHEAP_ADDED_GLOBALS; i++) {
    bool wide = i == GLOBAL_EXPECTED_CALLEE ? is_table64(e) : is_memory64(e);
    emheap_put_global(e->out, wide, initial_value(e, i));
  }
}

uint32_t emheap_added_locals(const emheap_function_plan *function) {
  return 1 + (function->checks_entry ? LOCAL_ENTRY_TOP : LOCAL_SLOT);
}

void emheap_emit_locals(const emheap_emitter *e, emheap_reader old, uint32_t count) {
  uint32_t groups = emheap_has_more(&old) ? emheap_read_count(&old) : 0;
  // A lone group of the same type is extended, which is shorter than adding a group.
  if (groups == 1 && old.end[-1] == number_type(is_memory64(e))) {
    count += emheap_read_u32(&old);
    groups = 0;
    old.at = old.end;
  }
  emheap_append_unsigned(e->out, groups + 1);
  emheap_append_rest(e->out, old);
  emheap_append_unsigned(e->out, count);
  op(e, number_type(is_memory64(e)));
}

static void expect_callee(const emheap_emitter *e, uint32_t callee) {
  if (e->plan->functions[callee].checks_entry) {
    emheap_put_callee_id(e->out, e->plan->module, callee);
    global(e, OP_GLOBAL_SET, GLOBAL_EXPECTED_CALLEE);
  }
}

// Pushes whether the expected callee is not this function, which means that JS has called it.
static void is_unexpected(const emheap_emitter *e, uint32_t function) {
  global(e, OP_GLOBAL_GET, GLOBAL_EXPECTED_CALLEE);
  emheap_put_callee_id(e->out, e->plan->module, function);
  op(e, is_table64(e) ? OP_I64_NE : OP_I32_NE);
}

// Pops a slot's address, and pushes whether it is at or past the limit.
static void is_at_limit(const emheap_emitter *e) {
  global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
  op(e, is_memory64(e) ? OP_I64_GE_U : OP_I32_GE_U);
}

// Pops an emheap_entry_kind.
static void call_shadow_enter(const emheap_emitter *e) {
  op_index(e, OP_CALL, e->plan->runtime.shadow_enter);
  local(e, OP_LOCAL_SET, LOCAL_ENTRY_TOP);
}

static void set_top(const emheap_emitter *e, uint32_t from_local, int64_t plus) {
  local(e, OP_LOCAL_GET, from_local);
  add(e, is_memory64(e), plus);
  global(e, OP_GLOBAL_SET, GLOBAL_TOP);
}

// entry_top = top;
// if (top >= limit || is_unexpected) entry_top = emheap_shadow_enter(is_unexpected);
// expected_callee = EMHEAP_NO_CALLEE;
static void check_entry(const emheap_emitter *e, uint32_t function) {
  global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  local(e, OP_LOCAL_TEE, LOCAL_ENTRY_TOP);
  is_at_limit(e);
  is_unexpected(e, function);
  op(e, OP_I32_OR);
  if_unlikely(e);
  is_unexpected(e, function);
  call_shadow_enter(e);
  op(e, OP_END);
  op_constant(e, is_table64(e), EMHEAP_NO_CALLEE);
  global(e, OP_GLOBAL_SET, GLOBAL_EXPECTED_CALLEE);
}

void emheap_emit_prologue(const emheap_emitter *e, uint32_t index, uint32_t only_frame) {
  const emheap_function_plan *function = &e->plan->functions[index];
  if (!function->is_stamped) {
    return;
  }
  if (function->checks_entry) {
    check_entry(e, index);
  }
  if (function->checks_limit && !function->checks_entry) {
    // top >= limit ? limit : top
    global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    is_at_limit(e);
    op(e, OP_SELECT);
  } else {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  }
  add(e, is_memory64(e), SLOT_SIZE);
  local(e, only_frame ? OP_LOCAL_TEE : OP_LOCAL_SET, LOCAL_SLOT);
  if (only_frame) {
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
    emheap_emit_stamp(e, only_frame);
  }
}

void emheap_emit_stamp(const emheap_emitter *e, uint32_t frame) {
  local(e, OP_LOCAL_GET, LOCAL_SLOT);
  op_constant(e, true, frame);
  op_index(e, OP_I64_STORE, SLOT_ALIGNMENT_BITS);
  emheap_append_unsigned(e->out, 0);
}

void emheap_emit_before_call(const emheap_emitter *e, const emheap_function_plan *caller,
                             const emheap_call *call, bool top_is_slot) {
  const emheap_module *module = e->plan->module;
  // A tail call hands the caller's slot to the callee. An import takes no slot, and returns
  // straight to the caller's caller.
  if (call->is_tail && call->target < module->import_count &&
      !e->plan->functions[call->target].thunk) {
    emheap_emit_restore_top(e, caller);
    return;
  }
  if (call->is_through_table_zero) {
    global(e, OP_GLOBAL_SET, GLOBAL_EXPECTED_CALLEE);
    global(e, OP_GLOBAL_GET, GLOBAL_EXPECTED_CALLEE);
  } else if (call->target < module->function_count) {
    expect_callee(e, call->target);
  }
  if (call->is_tail || !top_is_slot) {
    set_top(e, LOCAL_SLOT, call->is_tail ? -SLOT_SIZE : 0);
  }
}

void emheap_emit_restore_top(const emheap_emitter *e, const emheap_function_plan *function) {
  if (function->checks_entry) {
    set_top(e, LOCAL_ENTRY_TOP, 0);
  } else {
    set_top(e, LOCAL_SLOT, -SLOT_SIZE);
  }
}

bool emheap_emit_call_replacement(const emheap_emitter *e, uint32_t target) {
  const emheap_runtime_symbols *runtime = &e->plan->runtime;
  if (target == runtime->get_top) {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  } else if (target == runtime->set_top) {
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
  } else if (target == runtime->set_limit) {
    global(e, OP_GLOBAL_SET, GLOBAL_LIMIT);
  } else if (target < e->plan->module->import_count && e->plan->functions[target].thunk) {
    op_index(e, OP_CALL, e->plan->functions[target].thunk);
  } else {
    return false;
  }
  return true;
}

// Pops the lowered pointer. `get` and `index` are an instruction that pushes it again.
static void check_threshold(const emheap_emitter *e, uint8_t get, uint32_t index) {
  global(e, OP_GLOBAL_GET, GLOBAL_STACK_THRESHOLD);
  op(e, is_memory64(e) ? OP_I64_LT_S : OP_I32_LT_S);
  if_unlikely(e);
  op_index(e, get, index);
  op_index(e, OP_CALL, e->plan->runtime.stack_lowered);
  global(e, OP_GLOBAL_SET, GLOBAL_STACK_THRESHOLD);
  op(e, OP_END);
}

void emheap_emit_stack_check(const emheap_emitter *e, const emheap_stack_move *move) {
  if (move->is_switch) {
    op_constant(e, is_memory64(e), initial_value(e, GLOBAL_STACK_THRESHOLD));
    global(e, OP_GLOBAL_SET, GLOBAL_STACK_THRESHOLD);
  } else if (move->is_in_local) {
    // An operand that lived across the call would make the frame on the engine's stack larger.
    check_threshold(e, OP_LOCAL_GET, move->local);
    op_index(e, OP_LOCAL_GET, move->local);
  } else {
    // Here one must, because the call may run code that uses the temporary too.
    global(e, OP_GLOBAL_SET, GLOBAL_TEMPORARY);
    global(e, OP_GLOBAL_GET, GLOBAL_TEMPORARY);
    global(e, OP_GLOBAL_GET, GLOBAL_TEMPORARY);
    check_threshold(e, OP_GLOBAL_GET, e->plan->module->global_count + GLOBAL_TEMPORARY);
  }
}

// The first parameter of an invoke_… import is the table index that it will call.
static void expect_invoked_callee(const emheap_emitter *e, bool wide) {
  op_index(e, OP_LOCAL_GET, 0);
  if (wide != is_table64(e)) {
    op(e, wide ? OP_I32_WRAP_I64 : OP_I64_EXTEND_I32_U);
  }
  global(e, OP_GLOBAL_SET, GLOBAL_EXPECTED_CALLEE);
}

void emheap_emit_thunk(const emheap_stamp_plan *plan, emheap_buffer *out, uint32_t function) {
  const emheap_module *module = plan->module;
  const emheap_type *type =
      emheap_module_type(module, emheap_module_function(module, function)->type);
  const emheap_emitter *e =
      &(emheap_emitter){.plan = plan, .out = out, .first_local = type->parameter_count};
  bool is_invoker = function < module->import_count;
  emheap_emit_locals(e, (emheap_reader){0}, is_invoker ? 0 : 1 + LOCAL_ENTRY_TOP);
  if (is_invoker) {
    expect_invoked_callee(e, type->first_parameter == TYPE_I64);
  } else {
    op_constant(e, false, EMHEAP_ENTRY_BY_THUNK);
    call_shadow_enter(e);
    expect_callee(e, function);
  }
  for (uint32_t i = 0; i < type->parameter_count; i++) {
    op_index(e, OP_LOCAL_GET, i);
  }
  op_index(e, OP_CALL, function);
  if (!is_invoker) {
    set_top(e, LOCAL_ENTRY_TOP, 0);
  }
  op(e, OP_END);
}

void emheap_emit_site_table_reader(const emheap_stamp_plan *plan, emheap_buffer *out, size_t size) {
  const emheap_emitter *e = &(emheap_emitter){.plan = plan, .out = out};
  size_t end = out->size + size;
  emheap_append_unsigned(out, 0); // no locals
  for (uint32_t parameter = 0; parameter < 3; parameter++) {
    op_index(e, OP_LOCAL_GET, parameter);
  }
  op_index(e, OP_PREFIX_MISC, MISC_MEMORY_INIT);
  emheap_append_unsigned(out, plan->module->data_count); // The site table is the added segment.
  emheap_append_unsigned(out, 0);                        // the memory
  op_constant(e, false, 1);
  while (out->size + 1 < end) {
    op(e, OP_NOP);
  }
  op(e, OP_END);
}

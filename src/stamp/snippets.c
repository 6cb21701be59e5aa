#include "stamp/snippets.h"

#include "profile/shadow_stack.h"

enum { GLOBAL_TOP, GLOBAL_LIMIT, GLOBAL_HALF_LIMIT };
enum { LOCAL_SLOT, LOCAL_ENTRY_TOP, LOCAL_TABLE_INDEX };
enum { SLOT_SIZE = sizeof(emheap_slot), SLOT_ALIGNMENT_BITS = 3 };

static bool is64(const emheap_emitter *e) { return e->plan->module->memory64; }

static uint8_t pointer_type(const emheap_emitter *e) { return is64(e) ? TYPE_I64 : TYPE_I32; }

static void op(const emheap_emitter *e, uint8_t opcode) { emheap_append_byte(e->out, opcode); }

static void op_index(const emheap_emitter *e, uint8_t opcode, uint32_t index) {
  op(e, opcode);
  emheap_append_unsigned(e->out, index);
}

static void op_constant(const emheap_emitter *e, bool wide, int64_t value) {
  op(e, wide ? OP_I64_CONST : OP_I32_CONST);
  emheap_append_signed(e->out, value);
}

// Applies a constant to the pointer on the stack.
static void op_pointer(const emheap_emitter *e, uint8_t narrow, uint8_t wide, int64_t value) {
  op_constant(e, is64(e), value);
  op(e, is64(e) ? wide : narrow);
}

static void add(const emheap_emitter *e, int64_t value) {
  if (value != 0) {
    op_pointer(e, OP_I32_ADD, OP_I64_ADD, value);
  }
}

static void local(const emheap_emitter *e, uint8_t opcode, uint32_t which) {
  op_index(e, opcode, e->first_local + which);
}

static void global(const emheap_emitter *e, uint8_t opcode, uint32_t which) {
  op_index(e, opcode, e->plan->module->global_count + which);
}

void emheap_emit_globals(const emheap_emitter *e) {
  enum { MUTABLE = 1 };
  for (int i = 0; i < EMHEAP_ADDED_GLOBALS; i++) {
    op(e, pointer_type(e));
    op(e, MUTABLE);
    op_constant(e, is64(e), 0);
    op(e, OP_END);
  }
}

void emheap_emit_locals(const emheap_emitter *e, emheap_reader old) {
  bool is_one_type = e->plan->module->table64 == is64(e);
  uint32_t groups = emheap_has_more(&old) ? emheap_read_count(&old) : 0;
  emheap_append_unsigned(e->out, groups + (is_one_type ? 1 : 2));
  emheap_append_rest(e->out, old);
  emheap_append_unsigned(e->out, EMHEAP_ADDED_LOCALS - (is_one_type ? 0 : 1));
  op(e, pointer_type(e));
  if (!is_one_type) {
    emheap_append_unsigned(e->out, 1);
    op(e, e->plan->module->table64 ? TYPE_I64 : TYPE_I32);
  }
}

static void clear_flag(const emheap_emitter *e) {
  global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  op_pointer(e, OP_I32_AND, OP_I64_AND, ~EMHEAP_FROM_WASM);
  global(e, OP_GLOBAL_SET, GLOBAL_TOP);
}

static void enter(const emheap_emitter *e, bool from_prologue) {
  op_constant(e, false, from_prologue ? 1 : 0);
  op_index(e, OP_CALL, e->plan->runtime[RUNTIME_ENTER]);
  local(e, OP_LOCAL_SET, LOCAL_ENTRY_TOP);
}

static void set_top(const emheap_emitter *e, uint32_t from_local, int64_t plus) {
  local(e, OP_LOCAL_GET, from_local);
  add(e, plus);
  global(e, OP_GLOBAL_SET, GLOBAL_TOP);
}

// Leaves the slot beneath the function's own on the stack. Rotating a missing flag into the highest
// bit lets one comparison ask both questions.
//
//     entry_top = top ^ flag;
//     if (entry_top & flag || entry_top >= limit) { entry_top = enter(); top } else { entry_top }
static void check_entry(const emheap_emitter *e) {
  global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  op_pointer(e, OP_I32_XOR, OP_I64_XOR, EMHEAP_FROM_WASM);
  local(e, OP_LOCAL_TEE, LOCAL_ENTRY_TOP);
  op_pointer(e, OP_I32_ROTR, OP_I64_ROTR, 1);
  global(e, OP_GLOBAL_GET, GLOBAL_HALF_LIMIT);
  op(e, is64(e) ? OP_I64_LT_U : OP_I32_LT_U);
  op(e, OP_IF);
  op(e, pointer_type(e));
  local(e, OP_LOCAL_GET, LOCAL_ENTRY_TOP);
  op(e, OP_ELSE);
  enter(e, true);
  global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  op(e, OP_END);
}

static void get_top_within_limit(const emheap_emitter *e) {
  for (int i = 0; i < 2; i++) {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
  }
  op(e, is64(e) ? OP_I64_LT_U : OP_I32_LT_U);
  op(e, OP_SELECT);
}

void emheap_emit_prologue(const emheap_emitter *e, const emheap_function_plan *function,
                          uint32_t only_frame) {
  if (function->clears_flag) {
    clear_flag(e);
  }
  if (!function->stamped) {
    return;
  }
  if (function->checks_entry) {
    check_entry(e);
  } else if (function->checks_limit) {
    get_top_within_limit(e);
  } else {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  }
  add(e, SLOT_SIZE);
  if (only_frame) {
    local(e, OP_LOCAL_TEE, LOCAL_SLOT);
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
    emheap_emit_stamp(e, only_frame);
  } else if (function->checks_entry) {
    local(e, OP_LOCAL_TEE, LOCAL_SLOT);
    add(e, -SLOT_SIZE);
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
  } else {
    local(e, OP_LOCAL_SET, LOCAL_SLOT);
  }
}

void emheap_emit_stamp(const emheap_emitter *e, uint32_t frame) {
  local(e, OP_LOCAL_GET, LOCAL_SLOT);
  op_constant(e, true, frame);
  op_index(e, OP_I64_STORE, SLOT_ALIGNMENT_BITS);
  emheap_append_unsigned(e->out, 0);
}

// What was added to the table at run time is JS or another module, so it is not told "from wasm".
static void add_flag_if_ours(const emheap_emitter *e, uint32_t index_local, bool wide) {
  op_index(e, OP_LOCAL_GET, index_local);
  op_constant(e, wide, (int32_t)e->plan->module->table_size);
  op(e, wide ? OP_I64_LT_U : OP_I32_LT_U);
  if (is64(e)) {
    op(e, OP_I64_EXTEND_I32_U);
  }
  op(e, is64(e) ? OP_I64_ADD : OP_I32_ADD);
}

void emheap_emit_before_call(const emheap_emitter *e, const emheap_function_plan *caller,
                             const emheap_call *call, bool top_is_slot) {
  const emheap_module *module = e->plan->module;
  bool indirect = call->target >= module->function_count;
  // A tail call hands the caller's slot to the callee. JS gets no slot, and returns to our caller.
  if (call->is_tail && call->target < module->import_count &&
      !e->plan->functions[call->target].takes_flag) {
    emheap_emit_restore(e, caller);
    return;
  }
  int64_t plus = call->is_tail ? -SLOT_SIZE : 0;
  if (indirect && module->table_can_grow && module->table_count == 1) {
    local(e, OP_LOCAL_TEE, LOCAL_TABLE_INDEX);
    local(e, OP_LOCAL_GET, LOCAL_SLOT);
    add(e, plus);
    add_flag_if_ours(e, e->first_local + LOCAL_TABLE_INDEX, module->table64);
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
    return;
  }
  bool flag = indirect || e->plan->functions[call->target].takes_flag;
  plus += flag ? EMHEAP_FROM_WASM : 0;
  if (plus != 0 || !top_is_slot) {
    set_top(e, LOCAL_SLOT, plus);
  }
}

void emheap_emit_restore(const emheap_emitter *e, const emheap_function_plan *function) {
  if (function->checks_entry) {
    set_top(e, LOCAL_ENTRY_TOP, 0);
  } else {
    set_top(e, LOCAL_SLOT, -SLOT_SIZE);
  }
}

bool emheap_emit_in_place_of(const emheap_emitter *e, uint32_t function) {
  const uint32_t *runtime = e->plan->runtime;
  if (function == runtime[RUNTIME_GET_TOP]) {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  } else if (function == runtime[RUNTIME_SET_TOP]) {
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
  } else if (function == runtime[RUNTIME_SET_LIMIT]) {
    global(e, OP_GLOBAL_SET, GLOBAL_LIMIT);
    global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
    op_pointer(e, OP_I32_ROTR, OP_I64_ROTR, 1);
    global(e, OP_GLOBAL_SET, GLOBAL_HALF_LIMIT);
  } else if (function < e->plan->module->import_count && e->plan->functions[function].takes_flag &&
             e->plan->functions[function].thunk) {
    op_index(e, OP_CALL, e->plan->functions[function].thunk);
  } else {
    return false;
  }
  return true;
}

void emheap_emit_thunk(const emheap_plan *plan, emheap_buffer *out, uint32_t function) {
  const emheap_module *module = plan->module;
  const emheap_type *type =
      emheap_module_type(module, emheap_module_function(module, function)->type);
  uint32_t parameters = type->parameter_count;
  const emheap_emitter *e = &(emheap_emitter){plan, out, parameters};
  bool to_js = function < module->import_count;
  emheap_emit_locals(e, (emheap_reader){0});
  if (to_js) {
    clear_flag(e);
  } else {
    enter(e, false);
  }
  if (plan->functions[function].takes_flag) {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    if (to_js && parameters > 0) {
      add_flag_if_ours(e, 0, type->first_parameter == TYPE_I64);
    } else {
      add(e, EMHEAP_FROM_WASM);
    }
    global(e, OP_GLOBAL_SET, GLOBAL_TOP);
  }
  for (uint32_t i = 0; i < parameters; i++) {
    op_index(e, OP_LOCAL_GET, i);
  }
  op_index(e, OP_CALL, function);
  if (!to_js) {
    set_top(e, LOCAL_ENTRY_TOP, 0);
  }
  op(e, OP_END);
}

void emheap_emit_table_reader(const emheap_plan *plan, emheap_buffer *out, size_t size) {
  const emheap_emitter *e = &(emheap_emitter){plan, out, 0};
  size_t end = out->size + size;
  emheap_append_unsigned(out, 0);
  for (uint32_t parameter = 0; parameter < 3; parameter++) {
    op_index(e, OP_LOCAL_GET, parameter);
  }
  op_index(e, OP_PREFIX_MISC, MISC_MEMORY_INIT);
  emheap_append_unsigned(out, plan->module->data_count);
  emheap_append_unsigned(out, 0);
  op_constant(e, false, 1);
  while (out->size + 1 < end) {
    op(e, OP_NOP);
  }
  op(e, OP_END);
}

#include "instrument/snippets.h"

#include "model/shadow_stack.h"

enum { GLOBAL_TOP, GLOBAL_LIMIT, GLOBAL_TICKET };
enum { VOID_TICKET = -1 };
enum { LOCAL_SLOT, LOCAL_ENTRY_TOP, LOCAL_TABLE_INDEX };
enum { SLOT_SIZE = sizeof(emheap_slot), SLOT_ALIGNMENT_BITS = 3 };

static bool is64(const emheap_emitter *e) { return e->plan->module->memory64; }

static bool is_table64(const emheap_emitter *e) { return e->plan->module->table64; }
static uint8_t number_type(bool wide) { return wide ? TYPE_I64 : TYPE_I32; }

static void op(const emheap_emitter *e, uint8_t opcode) { emheap_append_byte(e->out, opcode); }

static void op_index(const emheap_emitter *e, uint8_t opcode, uint32_t index) {
  op(e, opcode);
  emheap_append_unsigned(e->out, index);
}

static void op_constant(const emheap_emitter *e, bool wide, int64_t value) {
  op(e, wide ? OP_I64_CONST : OP_I32_CONST);
  emheap_append_signed(e->out, value);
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

void emheap_emit_globals(const emheap_emitter *e) {
  enum { MUTABLE = 1 };
  for (int i = 0; i < EMHEAP_ADDED_GLOBALS; i++) {
    bool wide = i == GLOBAL_TICKET ? is_table64(e) : is64(e);
    op(e, number_type(wide));
    op(e, MUTABLE);
    op_constant(e, wide, i == GLOBAL_TICKET ? VOID_TICKET : 0);
    op(e, OP_END);
  }
}

void emheap_emit_locals(const emheap_emitter *e, emheap_reader old) {
  bool is_one_type = is_table64(e) == is64(e);
  uint32_t pointers = EMHEAP_ADDED_LOCALS - (is_one_type ? 0 : 1);
  uint32_t groups = emheap_has_more(&old) ? emheap_read_count(&old) : 0;
  if (groups == 1 && old.end[-1] == number_type(is64(e))) {
    pointers += emheap_read_u32(&old);
    groups = 0;
    old.at = old.end;
  }
  emheap_append_unsigned(e->out, groups + (is_one_type ? 1 : 2));
  emheap_append_rest(e->out, old);
  emheap_append_unsigned(e->out, pointers);
  op(e, number_type(is64(e)));
  if (!is_one_type) {
    emheap_append_unsigned(e->out, 1);
    op(e, number_type(is_table64(e)));
  }
}

// A function whose place in the table is not known gets a ticket that no indirect call can have.
static void push_ticket(const emheap_emitter *e, uint32_t function) {
  emheap_table_offset offset = e->plan->module->table_offset;
  int64_t place = emheap_module_function(e->plan->module, function)->table_place;
  if (place == 0) {
    op_constant(e, is_table64(e), VOID_TICKET - 1 - (int64_t)function);
  } else if (offset.opcode == OP_GLOBAL_GET) {
    op_index(e, OP_GLOBAL_GET, offset.value);
    add(e, is_table64(e), place - 1);
  } else {
    op_constant(e, is_table64(e), offset.value + place - 1);
  }
}

static void give_ticket(const emheap_emitter *e, uint32_t callee) {
  if (e->plan->functions[callee].checks_entry) {
    push_ticket(e, callee);
    global(e, OP_GLOBAL_SET, GLOBAL_TICKET);
  }
}

static void lacks_ticket(const emheap_emitter *e, uint32_t function) {
  global(e, OP_GLOBAL_GET, GLOBAL_TICKET);
  push_ticket(e, function);
  op(e, is_table64(e) ? OP_I64_NE : OP_I32_NE);
}

static void is_at_limit(const emheap_emitter *e) {
  global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
  op(e, is64(e) ? OP_I64_GE_U : OP_I32_GE_U);
}

// Takes an emheap_entry_kind from the stack.
static void enter(const emheap_emitter *e) {
  op_index(e, OP_CALL, e->plan->runtime[RUNTIME_ENTER]);
  local(e, OP_LOCAL_SET, LOCAL_ENTRY_TOP);
}

static void set_top(const emheap_emitter *e, uint32_t from_local, int64_t plus) {
  local(e, OP_LOCAL_GET, from_local);
  add(e, is64(e), plus);
  global(e, OP_GLOBAL_SET, GLOBAL_TOP);
}

// entry_top = top;
// if (top >= limit || lacks_ticket) entry_top = enter(lacks_ticket);
// ticket = void;
static void check_entry(const emheap_emitter *e, uint32_t function) {
  global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  local(e, OP_LOCAL_TEE, LOCAL_ENTRY_TOP);
  is_at_limit(e);
  lacks_ticket(e, function);
  op(e, OP_I32_OR);
  op(e, OP_IF);
  op(e, TYPE_EMPTY);
  lacks_ticket(e, function);
  enter(e);
  op(e, OP_END);
  op_constant(e, is_table64(e), VOID_TICKET);
  global(e, OP_GLOBAL_SET, GLOBAL_TICKET);
}

void emheap_emit_prologue(const emheap_emitter *e, uint32_t index, uint32_t only_frame) {
  const emheap_function_plan *function = &e->plan->functions[index];
  if (!function->stamped) {
    return;
  }
  if (function->checks_entry) {
    check_entry(e, index);
  }
  if (function->checks_limit && !function->checks_entry) {
    global(e, OP_GLOBAL_GET, GLOBAL_LIMIT);
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
    is_at_limit(e);
    op(e, OP_SELECT);
  } else {
    global(e, OP_GLOBAL_GET, GLOBAL_TOP);
  }
  add(e, is64(e), SLOT_SIZE);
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
  // A tail call hands the caller's slot to the callee. JS gets no slot, and returns to our caller.
  if (call->is_tail && call->target < module->import_count &&
      !e->plan->functions[call->target].thunk) {
    emheap_emit_restore(e, caller);
    return;
  }
  if (call->is_by_first_table) {
    local(e, OP_LOCAL_TEE, LOCAL_TABLE_INDEX);
    global(e, OP_GLOBAL_SET, GLOBAL_TICKET);
    local(e, OP_LOCAL_GET, LOCAL_TABLE_INDEX);
  } else if (call->target < module->function_count) {
    give_ticket(e, call->target);
  }
  if (call->is_tail || !top_is_slot) {
    set_top(e, LOCAL_SLOT, call->is_tail ? -SLOT_SIZE : 0);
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
  } else if (function < e->plan->module->import_count && e->plan->functions[function].thunk) {
    op_index(e, OP_CALL, e->plan->functions[function].thunk);
  } else {
    return false;
  }
  return true;
}

// An invoker's first parameter is the table index that it will call.
static void give_invokers_ticket(const emheap_emitter *e, bool wide) {
  op_index(e, OP_LOCAL_GET, 0);
  if (wide != is_table64(e)) {
    op(e, wide ? OP_I32_WRAP_I64 : OP_I64_EXTEND_I32_U);
  }
  global(e, OP_GLOBAL_SET, GLOBAL_TICKET);
}

void emheap_emit_thunk(const emheap_plan *plan, emheap_buffer *out, uint32_t function) {
  const emheap_module *module = plan->module;
  const emheap_type *type =
      emheap_module_type(module, emheap_module_function(module, function)->type);
  const emheap_emitter *e = &(emheap_emitter){plan, out, type->parameter_count};
  bool is_invoker = function < module->import_count;
  emheap_emit_locals(e, (emheap_reader){0});
  if (is_invoker) {
    give_invokers_ticket(e, type->first_parameter == TYPE_I64);
  } else {
    op_constant(e, false, EMHEAP_ENTRY_BY_THUNK);
    enter(e);
    give_ticket(e, function);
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

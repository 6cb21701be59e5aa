#include "attach/hooked_code.h"

#include "model/call_context.h"
#include "wasm/encoder.h"

// The added locals. The context is an i64, and only the allocator's functions have the last two.
enum { LOCAL_CONTEXT, LOCAL_ENTRY, LOCAL_ADDRESS, LOCAL_VALUE };

typedef struct {
  const emheap_hook_plan *plan;
  emheap_buffer *out;
  uint32_t index;       // of the function being written
  uint32_t first_local; // that is added to it
} body_writer;

static void op(const body_writer *w, uint8_t opcode) { emheap_append_byte(w->out, opcode); }

static void constant(const body_writer *w, int64_t value) {
  emheap_put_constant(w->out, false, value);
}

static void local(const body_writer *w, uint8_t opcode, uint32_t which) {
  emheap_put_indexed(w->out, opcode, w->first_local + which);
}

static void global(const body_writer *w, uint8_t opcode, uint32_t which) {
  emheap_put_indexed(w->out, opcode, w->plan->module->global_count + which);
}

// Whether JavaScript may call the function, which must then find out if it has.
static bool checks_entry(const emheap_hook_plan *plan, uint32_t index) {
  const emheap_wasm_function *function = emheap_module_function(plan->module, index);
  return function->is_exported || function->is_in_table;
}

static void check_entry(const body_writer *w) {
  global(w, OP_GLOBAL_GET, EMHEAP_GLOBAL_EXPECTED_CALLEE);
  emheap_put_callee_id(w->out, w->plan->module, w->index);
  op(w, OP_I32_NE);
  op(w, OP_IF);
  op(w, TYPE_EMPTY);
  emheap_put_constant(w->out, true, 0);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_CONTEXT);
  global(w, OP_GLOBAL_GET, EMHEAP_GLOBAL_ENTRIES);
  constant(w, 1);
  op(w, OP_I32_ADD);
  local(w, OP_LOCAL_TEE, LOCAL_ENTRY);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_ENTRIES);
  local(w, OP_LOCAL_GET, LOCAL_ENTRY);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_ENTRY);
  op(w, OP_END);
  constant(w, EMHEAP_NO_CALLEE);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_EXPECTED_CALLEE);
}

// Does what emheap_callee_context does.
static void write_prologue(const body_writer *w) {
  if (checks_entry(w->plan, w->index)) {
    check_entry(w);
  }
  global(w, OP_GLOBAL_GET, EMHEAP_GLOBAL_CONTEXT);
  emheap_put_constant(w->out, true, EMHEAP_CONTEXT_ROTATION);
  op(w, OP_I64_ROTL);
  emheap_put_constant(w->out, true, (int64_t)w->index + 1);
  op(w, OP_I64_ADD);
  emheap_put_constant(w->out, true, (int64_t)EMHEAP_CONTEXT_FACTOR);
  op(w, OP_I64_MUL);
  local(w, OP_LOCAL_SET, LOCAL_CONTEXT);
  global(w, OP_GLOBAL_GET, EMHEAP_GLOBAL_ENTRY);
  local(w, OP_LOCAL_SET, LOCAL_ENTRY);
}

static void write_before_call(const body_writer *w, const emheap_call *call) {
  if (call->is_through_table_zero) {
    global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_EXPECTED_CALLEE);
    global(w, OP_GLOBAL_GET, EMHEAP_GLOBAL_EXPECTED_CALLEE);
  } else if (call->target < w->plan->module->function_count &&
             checks_entry(w->plan, call->target)) {
    emheap_put_callee_id(w->out, w->plan->module, call->target);
    global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_EXPECTED_CALLEE);
  }
  local(w, OP_LOCAL_GET, LOCAL_CONTEXT);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_CONTEXT);
  local(w, OP_LOCAL_GET, LOCAL_ENTRY);
  global(w, OP_GLOBAL_SET, EMHEAP_GLOBAL_ENTRY);
}

// Pops the hook's two numbers.
static void call_hook(const body_writer *w, emheap_hook_slot slot) {
  local(w, OP_LOCAL_GET, LOCAL_CONTEXT);
  local(w, OP_LOCAL_GET, LOCAL_ENTRY);
  constant(w, slot);
  emheap_put_indexed(w->out, OP_CALL_INDIRECT, w->plan->module->type_count + EMHEAP_HOOK_TYPE);
  emheap_append_unsigned(w->out, w->plan->module->table_count);
}

// Reads the declarations of locals from `body`, and writes them with the added ones.
static void write_locals(body_writer *w, emheap_reader *body) {
  const emheap_module *module = w->plan->module;
  uint32_t type = emheap_module_function(module, w->index)->type;
  emheap_reader declarations = *body;
  w->first_local =
      (uint32_t)(emheap_module_type(module, type)->parameter_count + emheap_read_locals(body));
  declarations.end = body->at;
  emheap_extend_list(w->out, declarations, 2);
  emheap_append_unsigned(w->out, 1);
  op(w, TYPE_I64);
  emheap_append_unsigned(w->out, w->plan->allocator.parts[w->index] ? LOCAL_VALUE : LOCAL_ENTRY);
  op(w, TYPE_I32);
}

static void write_malloc_wrapper(body_writer *w) {
  static const uint8_t NO_LOCALS = 0;
  write_locals(w, &(emheap_reader){&NO_LOCALS, &NO_LOCALS + 1, &w->plan->module->error});
  write_prologue(w);
  emheap_put_indexed(w->out, OP_LOCAL_GET, 0);
  emheap_put_indexed(w->out, OP_CALL, w->plan->module->function_count + EMHEAP_ADDED_REAL_MALLOC);
  local(w, OP_LOCAL_TEE, LOCAL_ADDRESS);
  emheap_put_indexed(w->out, OP_LOCAL_GET, 0);
  call_hook(w, EMHEAP_SLOT_ALLOCATED);
  local(w, OP_LOCAL_GET, LOCAL_ADDRESS);
  op(w, OP_END);
}

// realloc can grow a block with no call at all, and is often inlined. What shows in every form of
// it is the store to the chunk's header.
static void write_hooked_store(const body_writer *w, emheap_reader store, uint32_t offset) {
  local(w, OP_LOCAL_SET, LOCAL_VALUE);
  local(w, OP_LOCAL_TEE, LOCAL_ADDRESS);
  local(w, OP_LOCAL_GET, LOCAL_VALUE);
  emheap_append_rest(w->out, store);
  local(w, OP_LOCAL_GET, LOCAL_ADDRESS);
  constant(w, (int32_t)offset);
  op(w, OP_I32_ADD);
  local(w, OP_LOCAL_GET, LOCAL_VALUE);
  call_hook(w, EMHEAP_SLOT_STORED);
}

// Copies `body` up to `end`, and moves it there.
static void copy_up_to(const body_writer *w, emheap_reader *body, const uint8_t *end) {
  emheap_reader part = emheap_read_part(body, (size_t)(end - body->at));
  const uint8_t *copied = part.at;
  while (w->plan->allocator.parts[w->index] == EMHEAP_PART_RESIZER && emheap_has_more(&part)) {
    const uint8_t *start = part.at;
    emheap_instruction instruction = emheap_read_instruction(&part);
    if (instruction.opcode == OP_I32_STORE) {
      emheap_append(w->out, copied, (size_t)(start - copied));
      write_hooked_store(w, (emheap_reader){start, part.at, part.error}, instruction.index);
      copied = part.at;
    }
  }
  emheap_append(w->out, copied, (size_t)(part.end - copied));
}

static void write_body(body_writer *w, emheap_reader body) {
  const emheap_hook_plan *plan = w->plan;
  emheap_allocator_part part = plan->allocator.parts[w->index];
  write_locals(w, &body);
  if (plan->can_allocate[w->index]) {
    write_prologue(w);
  }
  if (part == EMHEAP_PART_FREE || part == EMHEAP_PART_DISPOSE) {
    emheap_put_indexed(w->out, OP_LOCAL_GET, 0);
    emheap_put_indexed(w->out, OP_LOCAL_GET, part == EMHEAP_PART_DISPOSE);
    call_hook(w, part == EMHEAP_PART_FREE ? EMHEAP_SLOT_FREEING : EMHEAP_SLOT_DISPOSING);
  }
  const uint32_t *first_call = plan->graph.first_call;
  for (uint32_t i = first_call[w->index]; i < first_call[w->index + 1]; i++) {
    const emheap_call *call = emheap_call_at(&plan->graph, i);
    if (plan->can_allocate[call->target]) {
      copy_up_to(w, &body, plan->module->bytes + call->offset);
      write_before_call(w, call);
    }
  }
  copy_up_to(w, &body, body.end);
}

static void write_added_function(const body_writer *w, emheap_added_function which) {
  const emheap_allocator *allocator = &w->plan->allocator;
  if (which == EMHEAP_ADDED_REAL_MALLOC) {
    emheap_append_rest(w->out,
                       emheap_module_function(w->plan->module, allocator->malloc_function)->body);
    return;
  }
  emheap_append_unsigned(w->out, 0); // no locals
  if (which == EMHEAP_ADDED_LOAD) {
    emheap_put_indexed(w->out, OP_LOCAL_GET, 0);
    emheap_put_indexed(w->out, OP_I32_LOAD, 0);
    emheap_append_unsigned(w->out, 0);
  } else if (which == EMHEAP_ADDED_PAGES) {
    emheap_put_indexed(w->out, OP_MEMORY_SIZE, 0);
  } else if (which == EMHEAP_ADDED_STATE) {
    constant(w, (int32_t)allocator->state.offset);
    if (allocator->state.origin == EMHEAP_FROM_GLOBAL) {
      emheap_put_indexed(w->out, OP_GLOBAL_GET, allocator->state.global);
      op(w, OP_I32_ADD);
    }
  }
  op(w, OP_END);
}

void emheap_write_hooked_code(const emheap_hook_plan *plan, emheap_buffer *out) {
  const emheap_module *module = plan->module;
  uint32_t count = module->function_count + EMHEAP_ADDED_FUNCTIONS;
  emheap_buffer body = {0};
  emheap_append_unsigned(out, count - module->import_count);
  for (uint32_t i = module->import_count; i < count; i++, body.size = 0) {
    body_writer writer = {.plan = plan, .out = &body, .index = i};
    if (i >= module->function_count) {
      write_added_function(&writer, (emheap_added_function)(i - module->function_count));
    } else if (i == plan->allocator.malloc_function) {
      write_malloc_wrapper(&writer);
    } else if (plan->can_allocate[i] || plan->allocator.parts[i]) {
      write_body(&writer, emheap_module_function(module, i)->body);
    } else {
      emheap_append_rest(&body, emheap_module_function(module, i)->body);
    }
    emheap_append_sized(out, body.bytes, body.size);
  }
  emheap_buffer_free(&body);
}

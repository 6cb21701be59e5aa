#include "instrument/code.h"

#include "instrument/moves.h"
#include "instrument/snippets.h"

enum { ENGINE_LOCAL_LIMIT = 50000, ENGINE_BODY_LIMIT = 7654321 };

typedef enum {
  AT_EACH_CALL,
  // All of its calls have one frame. This is less code, and the slot keeps knowing its node.
  IN_PROLOGUE,
  // It has one call, which runs once at most, and perhaps seldom. The prologue waits for that.
  AT_ONLY_CALL,
} stamping;

typedef struct {
  emheap_emitter emitter;
  const emheap_sites *sites;
  const emheap_function_plan *function;
  emheap_buffer *moves;
  const uint8_t *copied; // how far the old body has been copied
  uint32_t next_call;
  uint32_t depth;
  uint32_t index;
  stamping stamping;
  bool has_moved_top; // on some path to here, since the prologue
} rewriting;

static void copy_up_to(rewriting *state, const uint8_t *end) {
  emheap_append(state->emitter.out, state->copied, (size_t)(end - state->copied));
  state->copied = end;
}

static void note_move(rewriting *state) {
  emheap_moves_add(state->moves, (size_t)(state->copied - state->emitter.plan->module->bytes),
                   state->emitter.out->size);
}

// Sets `*frame` to that of the last call that has one.
static stamping choose_stamping(const emheap_plan *plan, const emheap_sites *sites, uint32_t index,
                                uint32_t *frame) {
  stamping chosen = AT_EACH_CALL;
  for (uint32_t i = plan->graph.first_call[index]; i < plan->graph.first_call[index + 1]; i++) {
    const emheap_call *call = emheap_call_at(&plan->graph, i);
    if (!sites->frames[i]) {
      continue;
    }
    if (*frame && sites->frames[i] != *frame) {
      return AT_EACH_CALL;
    }
    bool can_wait = !call->follows_loop && !call->is_tail && !plan->functions[index].restores_top;
    chosen = *frame ? IN_PROLOGUE : can_wait ? AT_ONLY_CALL : AT_EACH_CALL;
    *frame = sites->frames[i];
  }
  return chosen;
}

static void rewrite_call(rewriting *state, const uint8_t *start, const uint8_t *end) {
  const emheap_emitter *emitter = &state->emitter;
  uint32_t frame = state->sites->frames[state->next_call];
  const emheap_call *call = emheap_call_at(&emitter->plan->graph, state->next_call++);
  copy_up_to(state, start);
  size_t size = emitter->out->size;
  if (frame) {
    if (state->stamping == AT_ONLY_CALL) {
      emheap_emit_prologue(emitter, state->index, frame);
    } else if (state->stamping == AT_EACH_CALL && !call->is_tail) {
      emheap_emit_stamp(emitter, frame);
    }
    bool top_is_slot =
        state->stamping != AT_EACH_CALL && !state->has_moved_top && !call->follows_loop;
    emheap_emit_before_call(emitter, state->function, call, top_is_slot);
    state->has_moved_top |= !call->never_returns;
  } else if (call->is_tail && state->function->stamped && state->function->restores_top) {
    emheap_emit_restore(emitter, state->function);
  }
  if (emitter->out->size != size) {
    note_move(state);
  }
  if (emheap_emit_in_place_of(emitter, call->target)) {
    if (call->is_tail) {
      emheap_append_byte(emitter->out, OP_RETURN);
    }
    state->copied = end;
    note_move(state);
  }
}

// Follows the nesting of blocks, and says whether this instruction may leave the function.
static bool may_return(rewriting *state, emheap_instruction instruction) {
  switch (instruction.opcode) {
  case OP_BLOCK:
  case OP_LOOP:
  case OP_IF:
  case OP_TRY:
  case OP_TRY_TABLE:
    state->depth++;
    return false;
  case OP_END:
  case OP_DELEGATE:
    return state->depth-- == 0;
  case OP_BR:
  case OP_BR_IF:
  case OP_BR_TABLE:
    return instruction.index == state->depth;
  default:
    return instruction.opcode == OP_RETURN;
  }
}

static void rewrite_locals(rewriting *state, emheap_reader *body, uint32_t parameters) {
  emheap_reader declarations = *body;
  uint64_t count = parameters + emheap_read_locals(body);
  declarations.end = body->at;
  if (state->function->stamped) {
    if (count + EMHEAP_ADDED_LOCALS > ENGINE_LOCAL_LIMIT) {
      emheap_reject(body, "a function has too many locals to take more");
    }
    emheap_emit_locals(&state->emitter, declarations);
    state->copied = body->at;
  }
  copy_up_to(state, body->at);
  state->emitter.first_local = (uint32_t)count;
}

static void rewrite_body(const emheap_plan *plan, const emheap_sites *sites, uint32_t index,
                         emheap_buffer *out, emheap_buffer *moves) {
  const emheap_wasm_function *function = emheap_module_function(plan->module, index);
  emheap_reader body = function->body;
  rewriting state = {.emitter = {.plan = plan, .out = out},
                     .sites = sites,
                     .function = &plan->functions[index],
                     .moves = moves,
                     .index = index,
                     .copied = body.at,
                     .next_call = plan->graph.first_call[index]};
  note_move(&state);
  rewrite_locals(&state, &body, emheap_module_type(plan->module, function->type)->parameter_count);
  uint32_t frame = 0;
  state.stamping = choose_stamping(plan, sites, index, &frame);
  if (state.stamping != AT_ONLY_CALL) {
    emheap_emit_prologue(&state.emitter, index, state.stamping == IN_PROLOGUE ? frame : 0);
  }
  note_move(&state);

  bool restores = state.function->stamped && state.function->restores_top;
  while (emheap_has_more(&body)) {
    emheap_skip_plain_instructions(&body);
    const uint8_t *start = body.at;
    emheap_instruction instruction = emheap_read_instruction(&body);
    if (emheap_is_direct_call(instruction) || emheap_is_indirect_call(instruction)) {
      rewrite_call(&state, start, body.at);
    } else if (restores && may_return(&state, instruction)) {
      copy_up_to(&state, start);
      emheap_emit_restore(&state.emitter, state.function);
      note_move(&state);
      state.has_moved_top = true; // The branch may not be taken.
    }
  }
  copy_up_to(&state, body.end);
  if (out->size > ENGINE_BODY_LIMIT) {
    emheap_reject(&body, "a function would be too large with stamps");
  }
}

static void write_table_reader(const emheap_plan *plan, emheap_buffer *out) {
  emheap_reader stub =
      emheap_module_function(plan->module, plan->runtime[RUNTIME_READ_TABLE])->body;
  size_t end = out->size + (size_t)(stub.end - stub.at);
  emheap_emit_table_reader(plan, out, end - out->size);
  if (out->size != end) {
    emheap_reject(&stub, "emheap's own functions were changed after linking");
  }
}

static void write_unmoved(const emheap_plan *plan, emheap_reader old, emheap_buffer *out,
                          emheap_buffer *moves) {
  emheap_reader stub =
      emheap_module_function(plan->module, plan->runtime[RUNTIME_READ_TABLE])->body;
  emheap_moves_add(moves, (size_t)(old.at - plan->module->bytes), 0);
  emheap_append(out, old.at, (size_t)(stub.at - old.at));
  write_table_reader(plan, out);
  emheap_append(out, stub.end, (size_t)(old.end - stub.end));
}

void emheap_write_code(const emheap_plan *plan, const emheap_sites *sites, bool stamps,
                       emheap_reader old, emheap_buffer *out, emheap_buffer *moves) {
  if (!stamps) {
    write_unmoved(plan, old, out, moves);
    return;
  }
  const emheap_module *module = plan->module;
  emheap_append_unsigned(out, module->function_count - module->import_count + plan->thunk_count);
  emheap_buffer body = {0};
  for (uint32_t i = module->import_count; i < module->function_count && !module->error; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    emheap_moves_add(moves, (size_t)(function->start - module->bytes), out->size);
    uint32_t first_move = EMHEAP_COUNT(emheap_move, *moves);
    body.size = 0;
    if (i == plan->runtime[RUNTIME_READ_TABLE]) {
      write_table_reader(plan, &body);
    } else {
      rewrite_body(plan, sites, i, &body, moves);
    }
    emheap_append_sized(out, body.bytes, body.size);
    emheap_moves_shift(moves, first_move, out->size - body.size);
  }
  emheap_moves_add(moves, (size_t)(old.end - module->bytes), out->size);
  for (uint32_t i = 0; i < module->function_count; i++) {
    if (plan->functions[i].thunk) {
      body.size = 0;
      emheap_emit_thunk(plan, &body, i);
      emheap_append_sized(out, body.bytes, body.size);
    }
  }
  emheap_buffer_free(&body);
}

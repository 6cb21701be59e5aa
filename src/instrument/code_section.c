#include "instrument/code_section.h"

#include "instrument/emitter.h"

// The limits that JS engines put on one function.
enum { MAX_LOCALS = 50000, MAX_BODY_SIZE = 7654321 };

// Where a function's stamps go.
typedef enum {
  AT_EACH_CALL,
  // For a function whose calls all have one frame. This is less code, and the slot keeps its node
  // from one call to the next.
  IN_PROLOGUE,
  // For a function with one call that can allocate, which runs once at most. The whole prologue
  // goes there, so a path that skips the call pays nothing.
  AT_ONLY_CALL,
} stamp_placement;

// The state of rewriting one function. Its old body is copied in runs, between the insertions.
typedef struct {
  emheap_emitter emitter;
  const uint32_t *call_frames;
  const emheap_function_plan *function;
  emheap_offset_map *offsets;
  const uint8_t *copied; // how far the old body has been copied
  uint32_t next_call;    // its number in the call graph
  uint32_t depth;        // of open blocks
  uint32_t index;        // of the function
  stamp_placement placement;
  bool has_moved_top; // whether some path from the prologue to here leaves the top off the slot
  emheap_buffer stack_moves; // emheap_stack_move
  uint32_t next_stack_move;
} body_rewriter;

static void copy_unchanged(body_rewriter *state, const uint8_t *end) {
  emheap_append(state->emitter.out, state->copied, (size_t)(end - state->copied));
  state->copied = end;
}

// Call after each insertion: the next old byte will go to the end of the output.
static void map_offset(body_rewriter *state) {
  emheap_offset_map_add(state->offsets,
                        emheap_module_offset(state->emitter.plan->module, state->copied),
                        state->emitter.out->size);
}

// Copies the old body, and adds a check wherever it moves the C stack pointer.
static void copy_up_to(body_rewriter *state, const uint8_t *end) {
  const emheap_stack_move *moves = EMHEAP_ITEMS(emheap_stack_move, state->stack_moves);
  uint32_t count = EMHEAP_COUNT(emheap_stack_move, state->stack_moves);
  while (state->next_stack_move < count && moves[state->next_stack_move].at < end) {
    const emheap_stack_move *move = &moves[state->next_stack_move++];
    copy_unchanged(state, move->at);
    emheap_emit_stack_check(&state->emitter, move);
    map_offset(state);
  }
  copy_unchanged(state, end);
}

// `*frame` starts as 0. Unless the result is AT_EACH_CALL, it ends as the function's only frame.
static stamp_placement choose_placement(const emheap_stamp_plan *plan, const uint32_t *call_frames,
                                        uint32_t index, uint32_t *frame) {
  stamp_placement chosen = AT_EACH_CALL;
  for (uint32_t i = plan->graph.first_call[index]; i < plan->graph.first_call[index + 1]; i++) {
    const emheap_call *call = emheap_call_at(&plan->graph, i);
    if (!call_frames[i]) {
      continue;
    }
    if (*frame && call_frames[i] != *frame) {
      return AT_EACH_CALL;
    }
    bool can_wait = !call->may_repeat && !call->is_tail && !plan->functions[index].restores_top;
    chosen = *frame ? IN_PROLOGUE : can_wait ? AT_ONLY_CALL : AT_EACH_CALL;
    *frame = call_frames[i];
  }
  return chosen;
}

static void rewrite_call(body_rewriter *state, const uint8_t *start, const uint8_t *end) {
  const emheap_emitter *emitter = &state->emitter;
  uint32_t frame = state->call_frames[state->next_call];
  const emheap_call *call = emheap_call_at(&emitter->plan->graph, state->next_call++);
  copy_up_to(state, start);
  size_t size = emitter->out->size;
  if (frame) {
    if (state->placement == AT_ONLY_CALL) {
      emheap_emit_prologue(emitter, state->index, frame);
    } else if (state->placement == AT_EACH_CALL && !call->is_tail) {
      emheap_emit_stamp(emitter, frame);
    }
    bool top_is_slot =
        state->placement != AT_EACH_CALL && !state->has_moved_top && !call->may_repeat;
    emheap_emit_before_call(emitter, state->function, call, top_is_slot);
    state->has_moved_top |= !call->never_returns;
  } else if (call->is_tail && state->function->is_stamped && state->function->restores_top) {
    emheap_emit_restore_top(emitter, state->function);
  }
  if (emitter->out->size != size) {
    map_offset(state);
  }
  if (emheap_emit_call_replacement(emitter, call->target)) {
    if (call->is_tail) {
      emheap_append_byte(emitter->out, OP_RETURN);
    }
    state->copied = end;
    map_offset(state);
  }
}

// Follows the nesting of blocks, and says whether this instruction may leave the function.
static bool may_return(body_rewriter *state, emheap_instruction instruction) {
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
  default:
    return instruction.opcode == OP_RETURN ||
           (instruction.is_branch && instruction.index == state->depth);
  }
}

static void rewrite_locals(body_rewriter *state, emheap_reader *body, uint32_t parameters) {
  emheap_reader declarations = *body;
  uint64_t count = parameters + emheap_read_locals(body);
  declarations.end = body->at;
  if (state->function->is_stamped) {
    uint32_t added = emheap_added_locals(state->function);
    if (count + added > MAX_LOCALS) {
      emheap_reject(body, "a function has too many locals to take more");
    }
    emheap_emit_locals(&state->emitter, declarations, added);
    state->copied = body->at;
  }
  copy_up_to(state, body->at);
  state->emitter.first_local = (uint32_t)count;
}

static void rewrite_body(const emheap_stamp_plan *plan, const uint32_t *call_frames, uint32_t index,
                         emheap_buffer *out, emheap_offset_map *offsets,
                         emheap_branch_hints *hints) {
  const emheap_wasm_function *function = emheap_module_function(plan->module, index);
  emheap_reader body = function->body;
  body_rewriter state = {.emitter = {.plan = plan, .out = out, .hints = hints},
                         .call_frames = call_frames,
                         .function = &plan->functions[index],
                         .offsets = offsets,
                         .index = index,
                         .copied = body.at,
                         .next_call = plan->graph.first_call[index]};
  map_offset(&state);
  rewrite_locals(&state, &body, emheap_module_type(plan->module, function->type)->parameter_count);
  if (plan->roles[index] != EMHEAP_ROLE_PROFILER) {
    emheap_find_stack_moves(body, plan->runtime.stack_pointer, &state.stack_moves);
  }
  uint32_t frame = 0;
  state.placement = choose_placement(plan, call_frames, index, &frame);
  if (state.placement != AT_ONLY_CALL) {
    emheap_emit_prologue(&state.emitter, index, state.placement == IN_PROLOGUE ? frame : 0);
  }
  map_offset(&state);

  bool restores = state.function->is_stamped && state.function->restores_top;
  while (emheap_has_more(&body)) {
    emheap_skip_plain_instructions(&body);
    const uint8_t *start = body.at;
    emheap_instruction instruction = emheap_read_instruction(&body);
    if (emheap_is_direct_call(instruction) || emheap_is_indirect_call(instruction)) {
      rewrite_call(&state, start, body.at);
    } else if (restores && may_return(&state, instruction)) {
      copy_up_to(&state, start);
      emheap_emit_restore_top(&state.emitter, state.function);
      map_offset(&state);
      state.has_moved_top = true; // The branch may not be taken.
    }
  }
  copy_up_to(&state, body.end);
  emheap_end_function_hints(hints, index);
  emheap_buffer_free(&state.stack_moves);
  if (out->size > MAX_BODY_SIZE) {
    emheap_reject(&body, "a function would be too large with stamps");
  }
}

static emheap_reader site_table_stub(const emheap_stamp_plan *plan) {
  return emheap_module_function(plan->module, plan->runtime.read_site_table)->body;
}

// The new body is as long as the stub's, so that the code after it need not move.
static void write_site_table_reader(const emheap_stamp_plan *plan, emheap_buffer *out) {
  emheap_reader stub = site_table_stub(plan);
  size_t end = out->size + (size_t)(stub.end - stub.at);
  emheap_emit_site_table_reader(plan, out, end - out->size);
  if (out->size != end) {
    emheap_reject(&stub, "emheap's own functions were changed after linking");
  }
}

void emheap_write_unstamped_code(const emheap_stamp_plan *plan, emheap_buffer *out,
                                 emheap_offset_map *offsets) {
  emheap_reader old = emheap_module_section(plan->module, SECTION_CODE)->content;
  emheap_reader stub = site_table_stub(plan);
  emheap_offset_map_add(offsets, emheap_module_offset(plan->module, old.at), out->size);
  emheap_append(out, old.at, (size_t)(stub.at - old.at));
  write_site_table_reader(plan, out);
  emheap_append(out, stub.end, (size_t)(old.end - stub.end));
}

void emheap_write_stamped_code(const emheap_stamp_plan *plan, const uint32_t *call_frames,
                               emheap_buffer *out, emheap_offset_map *offsets,
                               emheap_branch_hints *hints) {
  const emheap_module *module = plan->module;
  emheap_append_unsigned(out, module->function_count - module->import_count + plan->thunk_count);
  emheap_buffer body = {0};
  for (uint32_t i = module->import_count; i < module->function_count && !module->error; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    emheap_offset_map_add(offsets, emheap_module_offset(module, function->start), out->size);
    uint32_t first_point = emheap_offset_map_count(offsets);
    body.size = 0;
    if (i == plan->runtime.read_site_table) {
      write_site_table_reader(plan, &body);
    } else {
      rewrite_body(plan, call_frames, i, &body, offsets, hints);
    }
    emheap_append_sized(out, body.bytes, body.size);
    emheap_offset_map_shift(offsets, first_point, out->size - body.size);
  }
  const uint8_t *old_end = emheap_module_section(module, SECTION_CODE)->content.end;
  emheap_offset_map_add(offsets, emheap_module_offset(module, old_end), out->size);
  for (uint32_t i = 0; i < module->function_count; i++) {
    if (plan->functions[i].thunk) {
      body.size = 0;
      emheap_emit_thunk(plan, &body, i);
      emheap_append_sized(out, body.bytes, body.size);
    }
  }
  emheap_buffer_free(&body);
}

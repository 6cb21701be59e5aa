#include "attach/code_traits.h"

#include "wasm/instruction.h"

enum { FOLLOWED_LOCALS = 64, FOLLOWED_OPERANDS = 8 };

// The operands are the innermost few. An instruction that is not followed forgets them all.
typedef struct {
  emheap_value locals[FOLLOWED_LOCALS];
  emheap_value operands[FOLLOWED_OPERANDS];
  uint32_t operand_count;
} machine;

static const emheap_value UNKNOWN = {0};

static void push(machine *state, emheap_value value) {
  state->operand_count %= FOLLOWED_OPERANDS;
  state->operands[state->operand_count++] = value;
}

static emheap_value pop(machine *state) {
  return state->operand_count > 0 ? state->operands[--state->operand_count] : UNKNOWN;
}

static emheap_value plus(emheap_value value, uint32_t offset) {
  value.offset += offset;
  return value;
}

static emheap_value sum_of(emheap_value left, emheap_value right, bool subtracts) {
  if (right.origin == EMHEAP_FROM_ZERO) {
    return plus(left, subtracts ? 0 - right.offset : right.offset);
  }
  return left.origin == EMHEAP_FROM_ZERO && !subtracts ? plus(right, left.offset) : UNKNOWN;
}

static void note_comparison(emheap_code_traits *traits, machine *state, uint8_t opcode) {
  emheap_value right = pop(state);
  emheap_value left = pop(state);
  if (left.origin == EMHEAP_FROM_FIRST_PARAMETER && left.offset == 0 &&
      right.origin == EMHEAP_FROM_ZERO && !traits->parameter_limit && traits->loads.size == 0) {
    traits->parameter_limit = right.offset - (opcode == OP_I32_LT_U || opcode == OP_I32_GE_U);
  }
  push(state, UNKNOWN);
}

static void follow(emheap_code_traits *traits, machine *state, emheap_instruction instruction) {
  emheap_value value = UNKNOWN;
  emheap_value *local =
      instruction.index < FOLLOWED_LOCALS ? &state->locals[instruction.index] : &value;
  switch (instruction.opcode) {
  case OP_I32_CONST:
    push(state, (emheap_value){.origin = EMHEAP_FROM_ZERO, .offset = instruction.index});
    break;
  case OP_GLOBAL_GET:
    push(state, (emheap_value){.origin = EMHEAP_FROM_GLOBAL, .global = instruction.index});
    break;
  case OP_LOCAL_GET:
    push(state, *local);
    break;
  case OP_LOCAL_SET:
    *local = pop(state);
    break;
  case OP_LOCAL_TEE:
    *local = pop(state);
    push(state, *local);
    break;
  case OP_I32_ADD:
  case OP_I32_SUB:
    value = pop(state);
    push(state, sum_of(pop(state), value, instruction.opcode == OP_I32_SUB));
    break;
  case OP_I32_LOAD:
    value = plus(pop(state), instruction.index);
    emheap_append(&traits->loads, &value, sizeof value);
    push(state, UNKNOWN);
    break;
  case OP_I32_LT_U:
  case OP_I32_GT_U:
  case OP_I32_LE_U:
  case OP_I32_GE_U:
    note_comparison(traits, state, instruction.opcode);
    break;
  default:
    state->operand_count = 0;
  }
}

emheap_code_traits emheap_read_traits(const emheap_module *module, uint32_t function) {
  emheap_code_traits traits = {0};
  machine state = {.locals[0].origin = EMHEAP_FROM_FIRST_PARAMETER};
  emheap_reader body = emheap_module_function(module, function)->body;
  emheap_read_locals(&body);
  while (emheap_has_more(&body)) {
    follow(&traits, &state, emheap_read_instruction(&body));
  }
  return traits;
}

void emheap_traits_free(emheap_code_traits *traits) { emheap_buffer_free(&traits->loads); }

bool emheap_loads_from(const emheap_code_traits *traits, emheap_value base, uint32_t offset) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_value, traits->loads); i++) {
    emheap_value load = EMHEAP_ITEMS(emheap_value, traits->loads)[i];
    if (load.origin == base.origin && load.global == base.global &&
        load.offset == base.offset + offset) {
      return true;
    }
  }
  return false;
}

bool emheap_first_loads_from_parameter(const emheap_code_traits *traits, int32_t offset) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_value, traits->loads); i++) {
    emheap_value load = EMHEAP_ITEMS(emheap_value, traits->loads)[i];
    if (load.origin == EMHEAP_FROM_FIRST_PARAMETER) {
      return load.offset == (uint32_t)offset;
    }
  }
  return false;
}

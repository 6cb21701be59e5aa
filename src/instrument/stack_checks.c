#include "instrument/stack_checks.h"

#include <string.h>

#include "wasm/instruction.h"

// What is known of a value: that it is a negative constant, or has been made smaller than another.
typedef enum { UNKNOWN, NEGATIVE, LOWERED } value_kind;

// Unoptimised code passes each value through a local of its own, but uses it soon afterwards.
enum { TRACKED_LOCALS = 16 };

// Follows values through straight-line arithmetic, and forgets them at any other instruction.
typedef struct {
  uint64_t operands; // two bits for each value_kind, with the top of the operand stack lowest
  struct {
    uint32_t index;
    value_kind kind;
  } locals[TRACKED_LOCALS];
} value_tracker;

static void push(value_tracker *tracker, value_kind kind) {
  tracker->operands = tracker->operands << 2 | kind;
}

static value_kind pop(value_tracker *tracker) {
  value_kind kind = (value_kind)(tracker->operands & 3);
  tracker->operands >>= 2;
  return kind;
}

// The sign of a signed LEB128 is in its last byte.
static bool is_negative(const uint8_t *end) { return end[-1] & 0x40; }

static void track_arithmetic(value_tracker *tracker, uint8_t opcode) {
  value_kind right = pop(tracker);
  value_kind left = pop(tracker);
  bool is_lowered = left == LOWERED || right == LOWERED; // An `and` rounds down to an alignment.
  if (opcode == OP_I32_SUB || opcode == OP_I64_SUB) {
    is_lowered = right != NEGATIVE;
  } else if (opcode == OP_I32_ADD || opcode == OP_I64_ADD) {
    is_lowered = right == NEGATIVE;
  }
  push(tracker, is_lowered ? LOWERED : UNKNOWN);
}

// `end` is where the instruction ends.
static void track(value_tracker *tracker, emheap_instruction instruction, const uint8_t *end) {
  uint32_t slot = instruction.index % TRACKED_LOCALS;
  switch (instruction.opcode) {
  case OP_I32_CONST:
  case OP_I64_CONST:
    push(tracker, is_negative(end) ? NEGATIVE : UNKNOWN);
    break;
  case OP_LOCAL_GET:
    push(tracker,
         tracker->locals[slot].index == instruction.index ? tracker->locals[slot].kind : UNKNOWN);
    break;
  case OP_LOCAL_SET:
  case OP_LOCAL_TEE:
    tracker->locals[slot].index = instruction.index;
    tracker->locals[slot].kind = pop(tracker);
    if (instruction.opcode == OP_LOCAL_TEE) {
      push(tracker, tracker->locals[slot].kind);
    }
    break;
  case OP_I32_ADD:
  case OP_I32_SUB:
  case OP_I32_AND:
  case OP_I64_ADD:
  case OP_I64_SUB:
  case OP_I64_AND:
    track_arithmetic(tracker, instruction.opcode);
    break;
  default:
    tracker->operands = 0;
  }
}

void emheap_find_stack_moves(emheap_reader code, uint32_t stack_pointer, emheap_buffer *moves) {
  if (!memchr(code.at, OP_GLOBAL_SET, (size_t)(code.end - code.at))) {
    return;
  }
  value_tracker tracker = {0};
  bool has_read = false;
  for (emheap_instruction previous = {0}; emheap_has_more(&code);) {
    const uint8_t *at = code.at;
    emheap_instruction instruction = emheap_read_instruction(&code);
    has_read |= instruction.opcode == OP_GLOBAL_GET && instruction.index == stack_pointer;
    if (instruction.opcode == OP_GLOBAL_SET && instruction.index == stack_pointer) {
      bool is_in_local = previous.opcode == OP_LOCAL_GET || previous.opcode == OP_LOCAL_TEE;
      if (!has_read || pop(&tracker) == LOWERED) {
        emheap_stack_move move = {
            .at = at, .is_switch = !has_read, .is_in_local = is_in_local, .local = previous.index};
        emheap_append(moves, &move, sizeof move);
      }
      // The same local is set back later, after an alloca or a catch, and that lowers nothing.
      tracker = (value_tracker){0};
    }
    track(&tracker, instruction, code.at);
    previous = instruction;
  }
}

// Decodes the instructions that Emscripten emits: the core set, SIMD, fp16, atomics with or without
// an ordering, bulk memory, both encodings of exceptions, reference types, GC, tail calls and
// memory64. Any other is rejected.
#ifndef EMHEAP_WASM_INSTRUCTION_H
#define EMHEAP_WASM_INSTRUCTION_H

#include "base/bytes.h"

// The opcodes that emheap looks for or emits.
enum {
  OP_UNREACHABLE = 0x00,
  OP_NOP = 0x01,
  OP_BLOCK = 0x02,
  OP_LOOP = 0x03,
  OP_IF = 0x04,
  OP_TRY = 0x06,
  OP_END = 0x0b,
  OP_RETURN = 0x0f,
  OP_CALL = 0x10,
  OP_CALL_INDIRECT = 0x11,
  OP_RETURN_CALL = 0x12,
  OP_RETURN_CALL_INDIRECT = 0x13,
  OP_CALL_REF = 0x14,
  OP_RETURN_CALL_REF = 0x15,
  OP_DELEGATE = 0x18,
  OP_SELECT = 0x1b,
  OP_TRY_TABLE = 0x1f,
  OP_LOCAL_GET = 0x20,
  OP_LOCAL_SET = 0x21,
  OP_LOCAL_TEE = 0x22,
  OP_GLOBAL_GET = 0x23,
  OP_GLOBAL_SET = 0x24,
  OP_TABLE_SET = 0x26,
  OP_I32_LOAD = 0x28,
  OP_I32_STORE = 0x36,
  OP_I64_STORE = 0x37,
  OP_MEMORY_SIZE = 0x3f,
  OP_I32_CONST = 0x41,
  OP_I64_CONST = 0x42,
  OP_I32_NE = 0x47,
  OP_I32_LT_S = 0x48,
  OP_I32_LT_U = 0x49,
  OP_I32_GT_U = 0x4b,
  OP_I32_LE_U = 0x4d,
  OP_I32_GE_U = 0x4f,
  OP_I64_NE = 0x52,
  OP_I64_LT_S = 0x53,
  OP_I64_GE_U = 0x5a,
  OP_I32_ADD = 0x6a,
  OP_I32_SUB = 0x6b,
  OP_I32_AND = 0x71,
  OP_I32_OR = 0x72,
  OP_I32_ROTL = 0x77,
  OP_I64_ADD = 0x7c,
  OP_I64_SUB = 0x7d,
  OP_I64_MUL = 0x7e,
  OP_I64_AND = 0x83,
  OP_I64_ROTL = 0x89,
  OP_I32_WRAP_I64 = 0xa7,
  OP_I64_EXTEND_I32_U = 0xad,
  OP_REF_FUNC = 0xd2,
  OP_PREFIX_GC = 0xfb,
  OP_PREFIX_MISC = 0xfc,
  MISC_MEMORY_INIT = 8,
};

// Value types, the type of a block that has no result, and what a function's type starts with.
enum {
  TYPE_EMPTY = 0x40,
  TYPE_FUNCTION = 0x60,
  TYPE_REFERENCE = 0x64,
  TYPE_FUNCREF = 0x70,
  TYPE_I64 = 0x7e,
  TYPE_I32 = 0x7f
};

#define EMHEAP_UNKNOWN_TYPE "it has a type that the rewriter does not know"

typedef struct {
  uint8_t opcode; // the first byte
  bool is_branch; // br or one of its conditional forms
  // A function, type, local or global; the outermost label of a branch; or the low 32 bits of an
  // integer constant or of a memory offset.
  uint32_t index;
  uint32_t table; // of a call_indirect
} emheap_instruction;

// Reads one instruction with all of its immediates.
emheap_instruction emheap_read_instruction(emheap_reader *reader);

// A fast path for scanning code. Skips instructions that are short and of no interest, and stops at
// or before the next control instruction, call, ref.func or table.set. Never skips the last byte.
void emheap_skip_plain_instructions(emheap_reader *reader);

// Reads a value type. A reference of any kind gives TYPE_REFERENCE.
uint8_t emheap_read_value_type(emheap_reader *reader);

// Skips a body's declarations of locals, and returns how many locals they declare.
uint64_t emheap_read_locals(emheap_reader *reader);

// These count tail calls as calls.
static inline bool emheap_is_direct_call(emheap_instruction instruction) {
  return instruction.opcode == OP_CALL || instruction.opcode == OP_RETURN_CALL;
}

static inline bool emheap_is_reference_call(emheap_instruction instruction) {
  return instruction.opcode == OP_CALL_REF || instruction.opcode == OP_RETURN_CALL_REF;
}

// Through a table or through a reference.
static inline bool emheap_is_indirect_call(emheap_instruction instruction) {
  return instruction.opcode == OP_CALL_INDIRECT || instruction.opcode == OP_RETURN_CALL_INDIRECT ||
         emheap_is_reference_call(instruction);
}

static inline bool emheap_is_tail_call(emheap_instruction instruction) {
  return instruction.opcode == OP_RETURN_CALL || instruction.opcode == OP_RETURN_CALL_INDIRECT ||
         instruction.opcode == OP_RETURN_CALL_REF;
}

#endif

// The ways in which compilers move the C stack pointer, which is global 1 here.
#include "instrument/stack_checks.h"
#include "unit.h"
#include "wasm/instruction.h"

#define READ OP_GLOBAL_GET, 1
#define WRITE OP_GLOBAL_SET, 1
#define GET(local) OP_LOCAL_GET, local
#define SET(local) OP_LOCAL_SET, local
#define TEE(local) OP_LOCAL_TEE, local
#define CONSTANT(number) OP_I32_CONST, (number) & 0x7f

// Each move is spelled as the digit of its local, as '-' if it has none, or as 's' for a switch.
#define EXPECT(moves, ...)                                                                         \
  CHECK(has_moves(moves, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})))

static bool has_moves(const char *expected, const uint8_t *code, size_t size) {
  const char *error = NULL;
  emheap_buffer list = {0};
  emheap_find_stack_moves((emheap_reader){code, code + size, &error}, 1, &list);
  const emheap_stack_move *moves = EMHEAP_ITEMS(emheap_stack_move, list);
  bool is_same = !error && EMHEAP_COUNT(emheap_stack_move, list) == strlen(expected);
  for (size_t i = 0; is_same && expected[i]; i++) {
    char local = moves[i].is_in_local ? (char)('0' + moves[i].local) : (char)'-';
    is_same = *moves[i].at == OP_GLOBAL_SET && expected[i] == (moves[i].is_switch ? 's' : local);
  }
  emheap_buffer_free(&list);
  return is_same;
}

int main(void) {
  // A prologue and its epilogue, also with the signs swapped, unoptimised, and with 64 bits.
  EXPECT("2", READ, CONSTANT(16), OP_I32_SUB, TEE(2), WRITE, GET(2), CONSTANT(16), OP_I32_ADD,
         WRITE);
  EXPECT("2", READ, CONSTANT(-64), OP_I32_ADD, TEE(2), WRITE, GET(2), CONSTANT(-64), OP_I32_SUB,
         TEE(3), WRITE);
  EXPECT("4", READ, SET(2), CONSTANT(16), SET(3), GET(2), GET(3), OP_I32_SUB, SET(4), GET(4), WRITE,
         GET(4), GET(3), OP_I32_ADD, SET(5), GET(5), WRITE);
  EXPECT("2", READ, OP_I64_CONST, 16, OP_I64_SUB, TEE(2), WRITE);
  // An aligned frame, and then an alloca, after which the pointer is set back.
  EXPECT("23", READ, CONSTANT(32), OP_I32_SUB, CONSTANT(-32), OP_I32_AND, TEE(2), WRITE, GET(2),
         GET(0), OP_I32_SUB, TEE(3), WRITE, GET(2), WRITE);
  // A frame whose address is never used.
  EXPECT("-", READ, TEE(2), CONSTANT(32), OP_I32_SUB, WRITE, GET(2), WRITE);
  // stackRestore, a switch to the aligned end of some buffer, and another global.
  EXPECT("s", GET(0), WRITE);
  EXPECT("", READ, SET(2), GET(0), GET(1), OP_I32_ADD, CONSTANT(-16), OP_I32_AND, TEE(3), WRITE);
  EXPECT("", READ, CONSTANT(16), OP_I32_SUB, TEE(2), OP_GLOBAL_SET, 0);
  return 0;
}

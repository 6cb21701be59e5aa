#include "wasm/instruction.h"

// The immediates that follow each opcode, as one letter, sixteen opcodes to a line:
//   .  nothing       i  an index        I  two indexes     n  a signed number   b  a block type
//   m  a memarg      l  memarg, lane    1  one byte        4, 8, v  that many bytes (v: 16)
//   r  a value type  R  a list of them  L  a list of labels, and one more       T  try_table's
//   P  a second opcode                  ?  unknown
static const char CORE_IMMEDIATES[] = "..bbb.biii..iiL."  // 0x00
                                      "iIiI????i...R??T"  // 0x10
                                      "iiiiiii?mmmmmmmm"  // 0x20
                                      "mmmmmmmmmmmmmmmi"  // 0x30
                                      "inn48..........."  // 0x40
                                      "................"  // 0x50
                                      "................"  // 0x60
                                      "................"  // 0x70
                                      "................"  // 0x80
                                      "................"  // 0x90
                                      "................"  // 0xa0
                                      "................"  // 0xb0
                                      ".....???????????"  // 0xc0
                                      "r.i?????????????"  // 0xd0
                                      "????????????????"  // 0xe0
                                      "????????????PPP?"; // 0xf0

static char misc_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "........IiIiIiIiii?....";
  return opcode < sizeof IMMEDIATES - 1 ? IMMEDIATES[opcode] : (char)'?';
}

static char simd_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "mmmmmmmmmmmmvv.." // 0x00
                                   ".....11111111111" // 0x10
                                   "111............." // 0x20
                                   "................" // 0x30
                                   "................" // 0x40
                                   "....llllllllmm";  // 0x50
  enum { LAST_RELAXED = 0x113 };
  if (opcode < sizeof IMMEDIATES - 1) {
    return IMMEDIATES[opcode];
  }
  return (char)(opcode <= LAST_RELAXED ? '.' : '?');
}

static char atomic_immediates(uint32_t opcode) {
  enum { FENCE = 0x03, FIRST_ACCESS = 0x10, LAST_ACCESS = 0x4e };
  if (opcode == FENCE) {
    return '1';
  }
  return (char)(opcode < FENCE || (opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS) ? 'm' : '?');
}

// Reads the second opcode of an instruction that has one.
static char immediates_of(uint8_t opcode, emheap_reader *reader) {
  if (CORE_IMMEDIATES[opcode] != 'P') {
    return CORE_IMMEDIATES[opcode];
  }
  static char (*const BY_PREFIX[])(uint32_t) = {misc_immediates, simd_immediates,
                                                atomic_immediates};
  return BY_PREFIX[opcode - OP_PREFIX_MISC](emheap_read_u32(reader));
}

uint8_t emheap_read_value_type(emheap_reader *reader) {
  enum { V128 = 0x7b, FUNCREF = 0x70, EXTERNREF = 0x6f, EXNREF = 0x69, NULL_EXNREF = 0x74 };
  uint8_t type = emheap_read_byte(reader);
  if (!(type >= V128 && type <= TYPE_I32) && type != FUNCREF && type != EXTERNREF &&
      type != EXNREF && type != NULL_EXNREF) {
    emheap_reject(reader, "it has a type that the rewriter does not know");
  }
  return type;
}

uint64_t emheap_read_locals(emheap_reader *reader) {
  uint64_t count = 0;
  for (uint32_t groups = emheap_read_count(reader); groups > 0; groups--) {
    count += emheap_read_u32(reader);
    emheap_read_value_type(reader);
  }
  return count;
}

static void skip_block_type(emheap_reader *reader) {
  if (emheap_has_more(reader) && *reader->at > TYPE_EMPTY && *reader->at < 0x80) {
    emheap_read_value_type(reader);
  } else {
    emheap_read_u64(reader);
  }
}

static void skip_memarg(emheap_reader *reader) {
  enum { HAS_MEMORY_INDEX = 0x40 };
  uint32_t flags = emheap_read_index(reader, 2 * HAS_MEMORY_INDEX);
  if (flags & HAS_MEMORY_INDEX) {
    emheap_read_u32(reader);
  }
  emheap_read_u64(reader);
}

static uint32_t read_outermost_label(emheap_reader *reader) {
  uint32_t outermost = 0;
  for (uint32_t left = emheap_read_count(reader) + 1; left > 0; left--) {
    uint32_t label = emheap_read_u32(reader);
    outermost = label > outermost ? label : outermost;
  }
  return outermost;
}

static void skip_catches(emheap_reader *reader) {
  enum { KINDS_WITH_A_TAG = 2, KINDS = 4 };
  for (uint32_t left = emheap_read_count(reader); left > 0; left--) {
    if (emheap_read_index(reader, KINDS) < KINDS_WITH_A_TAG) {
      emheap_read_u32(reader);
    }
    emheap_read_u32(reader);
  }
}

// Most instructions are an opcode and up to two one-byte numbers.
void emheap_skip_plain_instructions(emheap_reader *reader) {
  enum { LONGEST = 3, ONE_BYTE = 0x80, HAS_MEMORY_INDEX = 0x40 };
  const uint8_t *at = reader->at;
  while (reader->end - at > LONGEST && *at >= OP_LOCAL_GET && *at != OP_TABLE_SET) {
    char immediates = CORE_IMMEDIATES[*at];
    if (immediates == '.') {
      at += 1;
    } else if ((immediates == 'n' || (immediates == 'i' && *at != OP_REF_FUNC)) &&
               at[1] < ONE_BYTE) {
      at += 2;
    } else if (immediates == 'm' && at[1] < HAS_MEMORY_INDEX && at[2] < ONE_BYTE) {
      at += 3;
    } else {
      break;
    }
  }
  reader->at = at;
}

emheap_instruction emheap_read_instruction(emheap_reader *reader) {
  emheap_instruction instruction = {.opcode = emheap_read_byte(reader)};
  char immediates = immediates_of(instruction.opcode, reader);
  switch (immediates) {
  case '.':
    break;
  case 'i':
    instruction.index = emheap_read_u32(reader);
    break;
  case 'I':
    instruction.index = emheap_read_u32(reader);
    instruction.table = emheap_read_u32(reader);
    break;
  case 'n':
    emheap_read_u64(reader);
    break;
  case 'b':
    skip_block_type(reader);
    break;
  case 'm':
  case 'l':
    skip_memarg(reader);
    emheap_read_part(reader, immediates == 'l');
    break;
  case '1':
  case '4':
  case '8':
    emheap_read_part(reader, (size_t)(immediates - '0'));
    break;
  case 'v':
    emheap_read_part(reader, 16);
    break;
  case 'r':
  case 'R':
    for (uint32_t left = immediates == 'R' ? emheap_read_count(reader) : 1; left > 0; left--) {
      emheap_read_value_type(reader);
    }
    break;
  case 'L':
    instruction.index = read_outermost_label(reader);
    break;
  case 'T':
    skip_block_type(reader);
    skip_catches(reader);
    break;
  default:
    emheap_reject(reader, "it has an instruction that the rewriter does not know");
  }
  return instruction;
}

#include "instrument/instruction.h"

static const char UNKNOWN[] = "it has an instruction that the rewriter does not know";

// What follows each opcode, sixteen to a line:
//   .  nothing       i  an index        I  two indexes     n  a signed number   b  a block type
//   m  an address    l  address, lane   1  one byte        4, 8, v  that many bytes (v: 16)
//   r  a value type  R  a list of them  L  a list of labels, and one more       T  try_table's
//   P  a second opcode                  ?  unknown
static const char CORE[] = "..bbb.biii..iiL."  // 0x00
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

static char misc_shape(uint32_t opcode) {
  static const char SHAPES[] = "........IiIiIiIiii?....";
  return opcode < sizeof SHAPES - 1 ? SHAPES[opcode] : (char)'?';
}

static char simd_shape(uint32_t opcode) {
  static const char SHAPES[] = "mmmmmmmmmmmmvv.." // 0x00
                               ".....11111111111" // 0x10
                               "111............." // 0x20
                               "................" // 0x30
                               "................" // 0x40
                               "....llllllllmm";  // 0x50
  enum { LAST_RELAXED = 0x113 };
  if (opcode < sizeof SHAPES - 1) {
    return SHAPES[opcode];
  }
  return (char)(opcode <= LAST_RELAXED ? '.' : '?');
}

static char atomic_shape(uint32_t opcode) {
  enum { FENCE = 0x03, FIRST_ACCESS = 0x10, LAST_ACCESS = 0x4e };
  if (opcode == FENCE) {
    return '1';
  }
  return (char)(opcode < FENCE || (opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS) ? 'm' : '?');
}

static char shape_of(uint8_t opcode, emheap_reader *reader) {
  if (CORE[opcode] != 'P') {
    return CORE[opcode];
  }
  static char (*const SECOND[])(uint32_t) = {misc_shape, simd_shape, atomic_shape};
  return SECOND[opcode - OP_PREFIX_MISC](emheap_read_u32(reader));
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

static void skip_address(emheap_reader *reader) {
  enum { NAMES_A_MEMORY = 0x40 };
  uint32_t flags = emheap_read_index(reader, 2 * NAMES_A_MEMORY);
  if (flags & NAMES_A_MEMORY) {
    emheap_read_u32(reader);
  }
  emheap_read_u64(reader);
}

static uint32_t read_farthest_label(emheap_reader *reader) {
  uint32_t farthest = 0;
  for (uint32_t left = emheap_read_count(reader) + 1; left > 0; left--) {
    uint32_t label = emheap_read_u32(reader);
    farthest = label > farthest ? label : farthest;
  }
  return farthest;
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

// Most instructions are an opcode and up to two numbers, of which the rewriter needs nothing.
void emheap_skip_plain_instructions(emheap_reader *reader) {
  enum { LONGEST = 3, ONE_BYTE = 0x80, NAMES_NO_MEMORY = 0x40 };
  const uint8_t *at = reader->at;
  while (reader->end - at > LONGEST && *at >= OP_LOCAL_GET && *at != OP_TABLE_SET) {
    char shape = CORE[*at];
    if (shape == '.') {
      at += 1;
    } else if ((shape == 'n' || (shape == 'i' && *at != OP_REF_FUNC)) && at[1] < ONE_BYTE) {
      at += 2;
    } else if (shape == 'm' && at[1] < NAMES_NO_MEMORY && at[2] < ONE_BYTE) {
      at += 3;
    } else {
      break;
    }
  }
  reader->at = at;
}

emheap_instruction emheap_read_instruction(emheap_reader *reader) {
  emheap_instruction instruction = {.opcode = emheap_read_byte(reader)};
  char shape = shape_of(instruction.opcode, reader);
  switch (shape) {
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
    skip_address(reader);
    emheap_read_part(reader, shape == 'l');
    break;
  case '1':
  case '4':
  case '8':
    emheap_read_part(reader, (size_t)(shape - '0'));
    break;
  case 'v':
    emheap_read_part(reader, 16);
    break;
  case 'r':
  case 'R':
    for (uint32_t left = shape == 'R' ? emheap_read_count(reader) : 1; left > 0; left--) {
      emheap_read_value_type(reader);
    }
    break;
  case 'L':
    instruction.index = read_farthest_label(reader);
    break;
  case 'T':
    skip_block_type(reader);
    skip_catches(reader);
    break;
  default:
    emheap_reject(reader, UNKNOWN);
  }
  return instruction;
}

#include "wasm/instruction.h"

static const char UNKNOWN_INSTRUCTION[] = "it has an instruction that the rewriter does not know";

// The immediates that follow each opcode, as one letter, sixteen opcodes to a line:
//   .  nothing       i  an index        I  two indexes     n  a signed number   b  a block type
//   m  a memarg      l  memarg, lane    1  one byte        4, 8, v  that many bytes (v: 16)
//   R  a list of value types            L  a list of labels, and one more       T  try_table's
//   j  a label       h  a heap type     c  br_on_cast's    a  a memarg that may have an ordering
//   P  a second opcode                  ?  unknown
static const char CORE_IMMEDIATES[] = "..bbb.biii..jjL."  // 0x00
                                      "iIiIii??i...R??T"  // 0x10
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
                                      "h.i..jj?????????"  // 0xd0
                                      "????????????????"  // 0xe0
                                      "???????????PPPP?"; // 0xf0

static char gc_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "iiIIIIiiIIIiiii." // 0x00
                                   "iIIIhhhhcc....."; // 0x10
  return opcode < sizeof IMMEDIATES - 1 ? IMMEDIATES[opcode] : (char)'?';
}

static char misc_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "........IiIiIiIi" // 0x00
                                   "ii?....?????????" // 0x10
                                   "????????????????" // 0x20
                                   "mm";              // 0x30: fp16's load and store
  return opcode < sizeof IMMEDIATES - 1 ? IMMEDIATES[opcode] : (char)'?';
}

static char simd_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "mmmmmmmmmmmmvv.."       // 0x00
                                   ".....11111111111"       // 0x10
                                   "111............."       // 0x20
                                   "................"       // 0x30
                                   "................"       // 0x40
                                   "....llllllllmm";        // 0x50
  static const char FP16_IMMEDIATES[] = ".11?????????????"  // 0x120
                                        "................"  // 0x130
                                        "................"; // 0x140
  enum { LAST_RELAXED = 0x113, FIRST_FP16 = 0x120 };
  if (opcode < sizeof IMMEDIATES - 1) {
    return IMMEDIATES[opcode];
  }
  if (opcode >= FIRST_FP16 && opcode - FIRST_FP16 < sizeof FP16_IMMEDIATES - 1) {
    return FP16_IMMEDIATES[opcode - FIRST_FP16];
  }
  return (char)(opcode <= LAST_RELAXED ? '.' : '?');
}

static char atomic_immediates(uint32_t opcode) {
  static const char IMMEDIATES[] = "mmm1."; // notify, two waits, fence, pause
  enum { FIRST_ACCESS = 0x10, LAST_ACCESS = 0x4e };
  if (opcode < sizeof IMMEDIATES - 1) {
    return IMMEDIATES[opcode];
  }
  return (char)(opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS ? 'a' : '?');
}

// Reads the second opcode of an instruction that has one.
static char immediates_of(uint8_t opcode, emheap_reader *reader) {
  if (CORE_IMMEDIATES[opcode] != 'P') {
    return CORE_IMMEDIATES[opcode];
  }
  static char (*const BY_PREFIX[])(uint32_t) = {gc_immediates, misc_immediates, simd_immediates,
                                                atomic_immediates};
  return BY_PREFIX[opcode - OP_PREFIX_GC](emheap_read_u32(reader));
}

// Whether a byte is by itself a negative LEB128 number. Where a type's index may stand, that is how
// a built-in type differs from one.
static bool is_built_in(uint8_t byte) { return byte >= 0x40 && byte < 0x80; }

// func, extern, exn, and those of wasm GC. Each byte is also the nullable reference to that type.
static bool is_abstract_heap_type(uint8_t byte) {
  enum { EXN = 0x69, NO_EXN = 0x74 };
  return byte >= EXN && byte <= NO_EXN;
}

static void skip_heap_type(emheap_reader *reader) {
  if (emheap_has_more(reader) && is_built_in(*reader->at) && !is_abstract_heap_type(*reader->at)) {
    emheap_reject(reader, EMHEAP_UNKNOWN_TYPE);
  }
  emheap_read_u64(reader);
}

uint8_t emheap_read_value_type(emheap_reader *reader) {
  enum { V128 = 0x7b, NULLABLE_REFERENCE = 0x63 };
  uint8_t type = emheap_read_byte(reader);
  if (type >= V128 && type <= TYPE_I32) {
    return type;
  }
  if (type == TYPE_REFERENCE || type == NULLABLE_REFERENCE) {
    skip_heap_type(reader);
  } else if (!is_abstract_heap_type(type)) {
    emheap_reject(reader, EMHEAP_UNKNOWN_TYPE);
  }
  return TYPE_REFERENCE;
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
  if (emheap_has_more(reader) && is_built_in(*reader->at) && *reader->at != TYPE_EMPTY) {
    emheap_read_value_type(reader);
  } else {
    emheap_read_u64(reader);
  }
}

// A memarg's first number: the logarithm of the alignment, and flags that announce more fields.
// LLVM 23 announces an ordering with 0x20, and Binaryen 131 with 0x10.
enum { MAX_ALIGNMENT = 4, HAS_ORDERING = 0x10 | 0x20, HAS_MEMORY_INDEX = 0x40 };

// Returns the offset. An unknown flag may announce a field too, after which nothing would be
// decoded rightly.
static uint32_t read_memarg(emheap_reader *reader, bool is_atomic) {
  uint32_t known_flags = HAS_MEMORY_INDEX | (is_atomic ? HAS_ORDERING : 0);
  uint32_t flags = emheap_read_u32(reader);
  if ((flags & ~known_flags) > MAX_ALIGNMENT) {
    emheap_reject(reader, UNKNOWN_INSTRUCTION);
  }
  if (flags & HAS_MEMORY_INDEX) {
    emheap_read_u32(reader);
  }
  if (flags & HAS_ORDERING) {
    emheap_read_byte(reader);
  }
  return (uint32_t)emheap_read_u64(reader);
}

static uint32_t read_signed(emheap_reader *reader) {
  enum { SIGN = 0x40 };
  const uint8_t *start = reader->at;
  uint32_t value = (uint32_t)emheap_read_u64(reader);
  size_t bits = 7 * (size_t)(reader->at - start);
  return bits > 0 && bits < 32 && reader->at[-1] & SIGN ? value | UINT32_MAX << bits : value;
}

static uint32_t read_cast_label(emheap_reader *reader) {
  enum { KNOWN_FLAGS = 3 }; // whether each of the two types is nullable
  if (emheap_read_byte(reader) > KNOWN_FLAGS) {
    emheap_reject(reader, UNKNOWN_INSTRUCTION);
  }
  uint32_t label = emheap_read_u32(reader);
  skip_heap_type(reader);
  skip_heap_type(reader);
  return label;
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
  enum { LONGEST = 3, ONE_BYTE = 0x80 };
  const uint8_t *at = reader->at;
  while (reader->end - at > LONGEST && *at >= OP_LOCAL_GET && *at != OP_TABLE_SET) {
    char immediates = CORE_IMMEDIATES[*at];
    if (immediates == '.') {
      at += 1;
    } else if ((immediates == 'n' || (immediates == 'i' && *at != OP_REF_FUNC)) &&
               at[1] < ONE_BYTE) {
      at += 2;
    } else if (immediates == 'm' && at[1] <= MAX_ALIGNMENT && at[2] < ONE_BYTE) {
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
  instruction.is_branch = immediates == 'j' || immediates == 'L' || immediates == 'c';
  switch (immediates) {
  case '.':
    break;
  case 'i':
  case 'j':
    instruction.index = emheap_read_u32(reader);
    break;
  case 'I':
    instruction.index = emheap_read_u32(reader);
    instruction.table = emheap_read_u32(reader);
    break;
  case 'n':
    instruction.index = read_signed(reader);
    break;
  case 'b':
    skip_block_type(reader);
    break;
  case 'h':
    skip_heap_type(reader);
    break;
  case 'c':
    instruction.index = read_cast_label(reader);
    break;
  case 'a':
  case 'm':
  case 'l':
    instruction.index = read_memarg(reader, immediates == 'a');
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
  case 'R':
    for (uint32_t left = emheap_read_count(reader); left > 0; left--) {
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
    emheap_reject(reader, UNKNOWN_INSTRUCTION);
  }
  return instruction;
}

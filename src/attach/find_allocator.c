#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem
#include "attach/find_allocator.h"

#include <string.h>

#include "model/dlmalloc.h"
#include "wasm/instruction.h"

// No form of malloc or free is near this size. The search for the state is quadratic in it.
enum { LARGEST_PART = 64 * 1024 };

static const char NO_DLMALLOC[] =
    "it has no malloc that is plainly Emscripten's dlmalloc. It may use emmalloc, mimalloc or "
    "SAFE_HEAP, or come from another toolchain or a very old Emscripten";
static const char INLINED[] = "its malloc or free has been inlined into other code";

static emheap_string body_of(const emheap_module *module, uint32_t function) {
  emheap_reader body = emheap_module_function(module, function)->body;
  return (emheap_string){(const char *)body.at, (size_t)(body.end - body.at)};
}

// A quick test that spares reading most functions. Taking a chunk out of a bin may clear the bin's
// bit in a map, which compiles to a rotation of -2.
static bool may_clear_a_bit(emheap_string body) {
  static const uint8_t MINUS_TWO[] = {OP_I32_CONST, 0x7e};
  return memchr(body.bytes, OP_I32_ROTL, body.size) &&
         memmem(body.bytes, body.size, MINUS_TWO, sizeof MINUS_TWO);
}

static bool has_type(const emheap_module *module, uint32_t function, emheap_string encoding) {
  uint32_t type = emheap_module_function(module, function)->type;
  return emheap_string_equals(emheap_module_type(module, type)->encoding, encoding);
}

// Each is a list of parameters and a list of results.
static const emheap_string MALLOC_TYPE = {"\1\x7f\1\x7f", 4};
static const emheap_string FREE_TYPE = {"\1\x7f\0", 3};
static const emheap_string DISPOSE_TYPE = {"\2\x7f\x7f\0", 4};

// Only malloc reads all of these fields.
static bool allocates_from(const emheap_code_traits *traits, emheap_value state) {
  static const uint32_t FIELDS[] = {DLMALLOC_FOOTPRINT, DLMALLOC_SEGMENT,  DLMALLOC_SMALL_MAP,
                                    DLMALLOC_TREE_MAP,  DLMALLOC_TOP_SIZE, DLMALLOC_TOP};
  bool reads_all = state.origin == EMHEAP_FROM_ZERO || state.origin == EMHEAP_FROM_GLOBAL;
  for (size_t i = 0; reads_all && i < sizeof FIELDS / sizeof *FIELDS; i++) {
    reads_all = emheap_loads_from(traits, state, FIELDS[i]);
  }
  return reads_all;
}

static bool find_state(const emheap_code_traits *traits, emheap_value *state) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_value, traits->loads); i++) {
    if (allocates_from(traits, EMHEAP_ITEMS(emheap_value, traits->loads)[i])) {
      *state = EMHEAP_ITEMS(emheap_value, traits->loads)[i];
      return true;
    }
  }
  return false;
}

static bool is_named_malloc(const emheap_wasm_function *function) {
  static const char *const NAMES[] = {"malloc", "_malloc", "dlmalloc", "emscripten_builtin_malloc",
                                      NULL};
  return emheap_name_matches(function->name, NAMES) ||
         emheap_name_matches(function->export_name, NAMES);
}

static const char *find_malloc(const emheap_module *module, emheap_allocator *allocator) {
  uint32_t found = 0;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_string body = body_of(module, i);
    if (body.size > LARGEST_PART ||
        !(is_named_malloc(emheap_module_function(module, i)) || may_clear_a_bit(body))) {
      continue;
    }
    emheap_code_traits traits = emheap_read_traits(module, i);
    emheap_value state;
    if (has_type(module, i, MALLOC_TYPE) &&
        traits.parameter_limit == DLMALLOC_LARGEST_SMALL_REQUEST && find_state(&traits, &state)) {
      found++;
      allocator->malloc_function = i;
      allocator->state = state;
    }
    emheap_traits_free(&traits);
  }
  return found == 1 ? NULL : found ? "it has several copies of malloc" : NO_DLMALLOC;
}

static emheap_allocator_part part_of(emheap_module *module, uint32_t function, emheap_value state) {
  emheap_code_traits traits = emheap_read_traits(module, function);
  emheap_allocator_part part = EMHEAP_PART_NONE;
  if (allocates_from(&traits, state)) {
    module->error = INLINED;
  } else if (emheap_loads_from(&traits, state, DLMALLOC_RELEASE_CHECKS)) {
    part = EMHEAP_PART_FREE;
    if (!has_type(module, function, FREE_TYPE) ||
        !emheap_first_loads_from_parameter(&traits, DLMALLOC_HEADER - DLMALLOC_BLOCK)) {
      module->error = INLINED;
    }
  } else if (emheap_loads_from(&traits, state, DLMALLOC_TOP)) {
    // realloc reads the header of its chunk first too, but has a result.
    part = has_type(module, function, DISPOSE_TYPE) &&
                   emheap_first_loads_from_parameter(&traits, DLMALLOC_HEADER)
               ? EMHEAP_PART_DISPOSE
               : EMHEAP_PART_RESIZER;
  }
  emheap_traits_free(&traits);
  return part;
}

emheap_allocator emheap_find_allocator(emheap_module *module) {
  emheap_allocator allocator = {
      .parts = emheap_new_array(module->function_count, sizeof *allocator.parts)};
  const char *failure = find_malloc(module, &allocator);
  module->error = module->error ? module->error : failure;
  // A malloc that only its name has given away comes from a compiler that has no such rotation.
  bool reads_all = !module->error && !may_clear_a_bit(body_of(module, allocator.malloc_function));
  for (uint32_t i = module->import_count; i < module->function_count && !module->error; i++) {
    if (i == allocator.malloc_function) {
      allocator.parts[i] = EMHEAP_PART_MALLOC;
    } else if (reads_all || may_clear_a_bit(body_of(module, i))) {
      allocator.parts[i] = part_of(module, i, allocator.state);
    }
  }
  return allocator;
}

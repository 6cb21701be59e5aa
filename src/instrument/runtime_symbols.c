#include "instrument/runtime_symbols.h"

#include "wasm/instruction.h"

// `pattern` spells a type as the binary format does: the number of parameters, the parameters, the
// number of results, the results. 'p' is a pointer and 'i' an i32, so "1i1p" is void *(int).
static bool has_type(const emheap_module *module, uint32_t function, const char *pattern) {
  emheap_string type =
      emheap_module_type(module, emheap_module_function(module, function)->type)->encoding;
  size_t i = 0;
  for (; pattern[i] && i < type.size; i++) {
    int number_type = pattern[i] == 'p' && module->memory64 ? TYPE_I64 : TYPE_I32;
    if (type.bytes[i] != (pattern[i] <= '9' ? pattern[i] - '0' : number_type)) {
      return false;
    }
  }
  return !pattern[i] && i == type.size;
}

typedef enum { IMPORTED, DEFINED } function_kind;

static uint32_t find(emheap_module *module, function_kind kind, const char *name,
                     const char *type) {
  if (module->error) {
    return 0;
  }
  emheap_string wanted = emheap_string_of(name);
  uint32_t i = kind == IMPORTED ? 0 : module->import_count;
  uint32_t end = kind == IMPORTED ? module->import_count : module->function_count;
  while (i < end && !emheap_string_equals(emheap_module_function(module, i)->name, wanted)) {
    i++;
  }
  if (i == end) {
    module->error = "its function names were stripped, or emheap's own functions were removed";
  } else if (!has_type(module, i, type)) {
    module->error = "the types of emheap's own functions were changed after linking";
  }
  return i;
}

// Globals need not have names, but this function of Emscripten's does nothing else than read it.
static uint32_t find_stack_pointer(const emheap_module *module) {
  emheap_string wanted = emheap_string_of("emscripten_stack_get_current");
  for (uint32_t i = module->import_count; i < module->function_count && !module->error; i++) {
    if (emheap_string_equals(emheap_module_function(module, i)->name, wanted)) {
      emheap_reader body = emheap_module_function(module, i)->body;
      emheap_read_locals(&body);
      emheap_instruction first = emheap_read_instruction(&body);
      return first.opcode == OP_GLOBAL_GET ? first.index : EMHEAP_NO_GLOBAL;
    }
  }
  return EMHEAP_NO_GLOBAL;
}

emheap_runtime_symbols emheap_find_runtime_symbols(emheap_module *module) {
  emheap_runtime_symbols found;
  found.get_top = find(module, IMPORTED, EMHEAP_SYMBOL_GET_TOP, "01p");
  found.set_top = find(module, IMPORTED, EMHEAP_SYMBOL_SET_TOP, "1p0");
  found.set_limit = find(module, IMPORTED, EMHEAP_SYMBOL_SET_LIMIT, "1p0");
  found.capture = find(module, IMPORTED, EMHEAP_SYMBOL_CAPTURE, "1i1i");
  found.shadow_enter = find(module, DEFINED, EMHEAP_SYMBOL_SHADOW_ENTER, "1i1p");
  found.read_site_table = find(module, DEFINED, EMHEAP_SYMBOL_READ_SITE_TABLE, "3pii1i");
  found.stack_pointer = find_stack_pointer(module);
  found.stack_lowered = found.stack_pointer == EMHEAP_NO_GLOBAL
                            ? 0
                            : find(module, DEFINED, EMHEAP_SYMBOL_STACK_LOWERED, "1p1p");
  return found;
}

// A wasm module, parsed as far as the rewriter needs. It points into the module's bytes.
#ifndef EMHEAP_INSTRUMENT_MODULE_H
#define EMHEAP_INSTRUMENT_MODULE_H

#include "base/bytes.h"

enum {
  SECTION_CUSTOM,
  SECTION_TYPE,
  SECTION_IMPORT,
  SECTION_FUNCTION,
  SECTION_TABLE,
  SECTION_MEMORY,
  SECTION_GLOBAL,
  SECTION_EXPORT,
  SECTION_START,
  SECTION_ELEMENT,
  SECTION_CODE,
  SECTION_DATA,
  SECTION_DATA_COUNT,
  SECTION_TAG,
  SECTION_KINDS
};

enum { WASM_HEADER_SIZE = 8, NAMES_OF_FUNCTIONS = 1 };

typedef struct {
  uint8_t id;
  const uint8_t *start;  // of its header
  emheap_string name;    // of a custom section
  emheap_reader content; // after the name
} emheap_section;

typedef struct {
  uint32_t signature; // the same for equal types; from 1 up to the number of types
  uint32_t parameter_count;
  uint8_t first_parameter;
  emheap_string encoding;
} emheap_type;

typedef struct {
  uint32_t type;
  emheap_string name;
  const uint8_t *start; // of the body's size
  emheap_reader body;   // empty for an import
  bool exported;
  bool in_table;
  uint32_t table_place; // from 1, in the segment at `table_offset`; 0 if it is not there
} emheap_wasm_function;

// A place in the export or element section where a function's index stands.
typedef struct {
  uint8_t section;
  uint32_t function;
  const uint8_t *start;
  const uint8_t *end;
} emheap_reference;

// Where the first table's first segment goes: at a number, or at the value of a global.
typedef struct {
  uint8_t opcode; // 0 if there is no such segment
  uint32_t value;
} emheap_table_offset;

typedef struct {
  const uint8_t *bytes;
  const char *error;
  emheap_buffer sections;   // emheap_section
  emheap_buffer types;      // emheap_type
  emheap_buffer functions;  // emheap_wasm_function, imports first
  emheap_buffer references; // emheap_reference
  uint32_t type_count;
  uint32_t function_count;
  uint32_t import_count; // of functions
  uint32_t global_count;
  uint32_t data_count;
  uint32_t table_count;
  emheap_table_offset table_offset;
  bool table_can_grow;
  bool table_is_imported;
  bool table64;
  bool memory64;
} emheap_module;

// Check `module->error` afterwards, and free the module either way. It must not be moved.
void emheap_module_parse(emheap_module *module, const uint8_t *bytes, size_t size);
void emheap_module_free(emheap_module *module);

// NULL when there is none.
const emheap_section *emheap_module_section(const emheap_module *module, uint8_t id);
bool emheap_is_name_section(const emheap_section *section);
void emheap_copy_section(const emheap_section *section, emheap_buffer *out);

static inline emheap_wasm_function *emheap_module_function(const emheap_module *module,
                                                           uint32_t index) {
  return &EMHEAP_ITEMS(emheap_wasm_function, module->functions)[index];
}

static inline const emheap_type *emheap_module_type(const emheap_module *module, uint32_t index) {
  return &EMHEAP_ITEMS(emheap_type, module->types)[index];
}

#endif

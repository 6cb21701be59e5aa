// Decodes the structure of a wasm module: its sections, types, functions and their names. Function
// bodies are only located; wasm/instruction.h decodes them. Any bytes are safe to decode, but a
// module that decodes is not necessarily valid.
#ifndef EMHEAP_WASM_MODULE_H
#define EMHEAP_WASM_MODULE_H

#include "wasm/type_section.h"

// Section ids, as the binary format numbers them.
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

// The kinds of import and export.
enum { KIND_FUNCTION, KIND_TABLE, KIND_MEMORY, KIND_GLOBAL, KIND_TAG, KINDS };

enum {
  WASM_HEADER_SIZE = 8,          // the magic number and the version
  FUNCTION_NAMES_SUBSECTION = 1, // its id in the name section
};

typedef struct {
  uint8_t id;
  const uint8_t *start;  // where the id is
  emheap_string name;    // empty unless this is a custom section
  emheap_reader content; // what follows the id, the size and the name
} emheap_section;

typedef struct {
  uint32_t type;             // an index into the module's types
  emheap_string name;        // from the name section, or else an import's field name, or else empty
  emheap_string export_name; // empty unless it is exported exactly once
  const uint8_t *start;      // where the body's size is
  emheap_reader body;        // the locals and the instructions; empty for an import
  bool is_exported;
  bool
      is_in_table; // or may be put there, or is the start function: it has callers that are unknown
  uint32_t element_position; // from 1, in the element segment at `table_offset`; 0 if not in it
} emheap_wasm_function;

// A function's index outside the code section: in an export, an element segment, the initial
// value of a global or a table, or the start section.
typedef struct {
  uint8_t section;
  uint32_t function;
  const uint8_t *start; // the index is encoded from here to `end`
  const uint8_t *end;
} emheap_function_reference;

// Where the first element segment of table 0 is placed: at a constant, or at a global's value.
typedef struct {
  uint8_t opcode; // OP_I32_CONST, OP_I64_CONST or OP_GLOBAL_GET; 0 if there is no such segment
  uint32_t value; // the constant, or the global's index
} emheap_table_offset;

typedef struct {
  const uint8_t *bytes;     // the caller's, which every pointer above points into
  const char *error;        // why the module is rejected, or NULL. Each of its readers sets this.
  emheap_buffer sections;   // emheap_section
  emheap_buffer types;      // emheap_type
  emheap_buffer functions;  // emheap_wasm_function, imports first
  emheap_buffer references; // emheap_function_reference, in the module's order
  uint32_t type_count;
  uint32_t function_count; // with the imports
  uint32_t import_count;   // of functions
  uint32_t global_count;   // with the imports
  uint32_t data_count;     // of data segments
  uint32_t table_count;
  emheap_table_offset table_offset;
  bool table_can_grow;    // of table 0
  bool table_is_imported; // of any table
  bool table64;           // whether table 0 has 64-bit indexes
  bool memory64;
  bool memory_is_shared;
} emheap_module;

// Decodes `bytes`, which must outlive the module. Check `module->error` afterwards, and free the
// module either way. Its readers point at `module->error`, so the struct must not be copied.
void emheap_module_parse(emheap_module *module, const uint8_t *bytes, size_t size);

// Frees the lists. `module->error` stays readable.
void emheap_module_free(emheap_module *module);

// The first section with this id, or NULL.
const emheap_section *emheap_module_section(const emheap_module *module, uint8_t id);

// Whether this is the custom section called "name".
bool emheap_is_name_section(const emheap_section *section);

// Appends the whole section, unchanged.
void emheap_copy_section(const emheap_section *section, emheap_buffer *out);

// `index` must be below `function_count`.
static inline emheap_wasm_function *emheap_module_function(const emheap_module *module,
                                                           uint32_t index) {
  return &EMHEAP_ITEMS(emheap_wasm_function, module->functions)[index];
}

// `index` must be below `type_count`.
static inline const emheap_type *emheap_module_type(const emheap_module *module, uint32_t index) {
  return &EMHEAP_ITEMS(emheap_type, module->types)[index];
}

// The file offset of a pointer into the module's bytes.
static inline uint32_t emheap_module_offset(const emheap_module *module, const uint8_t *at) {
  return (uint32_t)(at - module->bytes);
}

// The file offset of the code section's content, or 0 if there is none.
static inline uint32_t emheap_module_code_offset(const emheap_module *module) {
  const emheap_section *code = emheap_module_section(module, SECTION_CODE);
  return code ? emheap_module_offset(module, code->content.at) : 0;
}

#endif

#include "wasm/module.h"

#include <string.h>

#include "wasm/instruction.h"
#include "wasm/type_section.h"

typedef struct {
  uint64_t size;
  bool can_grow;
  bool is64;
  bool is_shared;
} limits;

static limits read_limits(emheap_reader *reader) {
  enum { HAS_MAXIMUM = 1, IS_SHARED = 2, IS_64 = 4, ALL_FLAGS = 8 };
  uint32_t flags = emheap_read_index(reader, ALL_FLAGS);
  limits result = {
      .size = emheap_read_u64(reader), .is64 = flags & IS_64, .is_shared = flags & IS_SHARED};
  result.can_grow = !(flags & HAS_MAXIMUM) || emheap_read_u64(reader) > result.size;
  return result;
}

static void read_table(emheap_module *module, emheap_reader *reader) {
  emheap_read_value_type(reader);
  limits table = read_limits(reader);
  if (module->table_count++ == 0) {
    module->table_can_grow = table.can_grow;
    module->table64 = table.is64;
  }
}

static void read_memory(emheap_module *module, emheap_reader *reader) {
  limits memory = read_limits(reader);
  module->memory64 = memory.is64;
  module->memory_is_shared = memory.is_shared;
}

static void read_global_type(emheap_module *module, emheap_reader *reader) {
  emheap_read_value_type(reader);
  emheap_read_byte(reader);
  module->global_count++;
}

static void add_function(emheap_module *module, emheap_reader *reader, emheap_string name) {
  emheap_wasm_function function = {.type = emheap_read_index(reader, module->type_count),
                                   .name = name,
                                   .body = {.error = &module->error}};
  emheap_append(&module->functions, &function, sizeof function);
  module->function_count++;
}

static void read_function(emheap_module *module, emheap_reader *reader) {
  add_function(module, reader, emheap_string_of(""));
}

static void read_types(emheap_module *module, emheap_reader *reader) {
  emheap_read_type_section(reader, &module->types);
  module->type_count = EMHEAP_COUNT(emheap_type, module->types);
}

static void read_import(emheap_module *module, emheap_reader *reader) {
  emheap_read_string(reader);
  emheap_string name = emheap_read_string(reader);
  switch (emheap_read_index(reader, KINDS)) {
  case KIND_FUNCTION:
    add_function(module, reader, name);
    module->import_count++;
    break;
  case KIND_TABLE:
    module->table_is_imported = true;
    read_table(module, reader);
    break;
  case KIND_MEMORY:
    read_memory(module, reader);
    break;
  case KIND_GLOBAL:
    read_global_type(module, reader);
    break;
  default: // KIND_TAG
    emheap_read_byte(reader);
    emheap_read_u32(reader);
  }
}

static uint32_t read_reference(emheap_module *module, emheap_reader *reader, uint8_t section) {
  emheap_function_reference reference = {.section = section, .start = reader->at};
  reference.function = emheap_read_index(reader, module->function_count);
  reference.end = reader->at;
  if (!module->error) {
    emheap_wasm_function *function = emheap_module_function(module, reference.function);
    *(section == SECTION_EXPORT ? &function->is_exported : &function->is_in_table) = true;
    emheap_append(&module->references, &reference, sizeof reference);
  }
  return reference.function;
}

static void read_constant_expression(emheap_module *module, emheap_reader *reader,
                                     uint8_t section) {
  while (!module->error) {
    if (emheap_has_more(reader) && *reader->at == OP_REF_FUNC) {
      emheap_read_byte(reader);
      read_reference(module, reader, section);
    } else if (emheap_read_instruction(reader).opcode == OP_END) {
      return;
    }
  }
}

static void read_global(emheap_module *module, emheap_reader *reader) {
  read_global_type(module, reader);
  read_constant_expression(module, reader, SECTION_GLOBAL);
}

static void read_own_table(emheap_module *module, emheap_reader *reader) {
  enum { HAS_INITIAL_VALUE = 0x40 }; // and a reserved byte follows
  bool has_initial_value = emheap_has_more(reader) && *reader->at == HAS_INITIAL_VALUE;
  emheap_read_part(reader, has_initial_value ? 2 : 0);
  read_table(module, reader);
  if (has_initial_value) {
    read_constant_expression(module, reader, SECTION_TABLE);
  }
}

static void read_export(emheap_module *module, emheap_reader *reader) {
  emheap_string name = emheap_read_string(reader);
  if (emheap_read_index(reader, KINDS) == KIND_FUNCTION) {
    uint32_t index = read_reference(module, reader, SECTION_EXPORT);
    if (!module->error) {
      // The optimiser may have merged several exports' functions, and then no name is right.
      emheap_wasm_function *function = emheap_module_function(module, index);
      function->export_name = function->export_name.bytes ? (emheap_string){name.bytes, 0} : name;
    }
  } else {
    emheap_read_u32(reader);
  }
}

// Keeps a segment's offset expression as the module's `table_offset`. Returns false if there is one
// already, or if the expression is not the single instruction that wasm-ld writes.
static bool set_table_offset(emheap_module *module, emheap_reader offset) {
  uint8_t opcode = emheap_read_byte(&offset);
  if (module->table_offset.opcode ||
      (opcode != OP_I32_CONST && opcode != OP_I64_CONST && opcode != OP_GLOBAL_GET)) {
    return false;
  }
  uint64_t value = emheap_read_u64(&offset);
  bool is_simple = value <= INT32_MAX / 2 && emheap_read_byte(&offset) == OP_END;
  module->table_offset = (emheap_table_offset){is_simple ? opcode : 0, (uint32_t)value};
  return is_simple;
}

static void read_element_segment(emheap_module *module, emheap_reader *reader) {
  enum { NOT_ACTIVE = 1, HAS_TABLE_INDEX = 2, EXPRESSIONS = 4, ALL_FLAGS = 8 };
  uint32_t flags = emheap_read_index(reader, ALL_FLAGS);
  bool has_positions = false;
  if (!(flags & NOT_ACTIVE)) {
    uint32_t table = flags & HAS_TABLE_INDEX ? emheap_read_u32(reader) : 0;
    has_positions = table == 0 && !(flags & EXPRESSIONS) && set_table_offset(module, *reader);
    read_constant_expression(module, reader, SECTION_ELEMENT);
  }
  bool has_type = flags & (NOT_ACTIVE | HAS_TABLE_INDEX);
  if (has_type && (flags & EXPRESSIONS)) {
    emheap_read_value_type(reader);
  } else if (has_type) {
    emheap_read_byte(reader);
  }
  for (uint32_t position = 1, count = emheap_read_count(reader); position <= count; position++) {
    if (flags & EXPRESSIONS) {
      read_constant_expression(module, reader, SECTION_ELEMENT);
      continue;
    }
    uint32_t function = read_reference(module, reader, SECTION_ELEMENT);
    if (has_positions && !module->error) {
      emheap_module_function(module, function)->element_position = position;
    }
  }
}

// The JS engine calls the start function, as it may call any function in the table.
static void read_start(emheap_module *module, emheap_reader *reader) {
  read_reference(module, reader, SECTION_START);
}

static void read_code(emheap_module *module, emheap_reader *reader) {
  if (emheap_read_count(reader) != module->function_count - module->import_count) {
    emheap_reject(reader, "its functions and their bodies differ in number");
  }
  for (uint32_t i = module->import_count; i < module->function_count && !module->error; i++) {
    emheap_module_function(module, i)->start = reader->at;
    emheap_module_function(module, i)->body = emheap_read_sized(reader);
  }
}

static void read_data(emheap_module *module, emheap_reader *reader) {
  module->data_count = emheap_read_count(reader);
  reader->at = reader->end;
}

static void read_names(emheap_module *module, emheap_reader *reader) {
  while (emheap_has_more(reader)) {
    uint8_t id = emheap_read_byte(reader);
    emheap_reader subsection = emheap_read_sized(reader);
    for (uint32_t left = id == FUNCTION_NAMES_SUBSECTION ? emheap_read_count(&subsection) : 0; left;
         left--) {
      uint32_t index = emheap_read_index(&subsection, module->function_count);
      emheap_string name = emheap_read_string(&subsection);
      if (!module->error) {
        emheap_module_function(module, index)->name = name;
      }
    }
  }
}

typedef void item_reader(emheap_module *module, emheap_reader *reader);

static const struct {
  int order;         // sections must come in this order, which is not that of their ids
  bool is_list;      // whether `read` takes one item of a counted list, or else the whole content
  item_reader *read; // NULL if nothing in the section is needed
} SECTIONS[SECTION_KINDS] = {
    [SECTION_TYPE] = {1, false, read_types},
    [SECTION_IMPORT] = {2, true, read_import},
    [SECTION_FUNCTION] = {3, true, read_function},
    [SECTION_TABLE] = {4, true, read_own_table},
    [SECTION_MEMORY] = {5, true, read_memory},
    [SECTION_TAG] = {6, false, NULL},
    [SECTION_GLOBAL] = {7, true, read_global},
    [SECTION_EXPORT] = {8, true, read_export},
    [SECTION_START] = {9, false, read_start},
    [SECTION_ELEMENT] = {10, true, read_element_segment},
    [SECTION_DATA_COUNT] = {11, false, NULL},
    [SECTION_CODE] = {12, false, read_code},
    [SECTION_DATA] = {13, false, read_data},
};

bool emheap_is_name_section(const emheap_section *section) {
  return emheap_string_equals(section->name, emheap_string_of("name"));
}

void emheap_copy_section(const emheap_section *section, emheap_buffer *out) {
  emheap_append(out, section->start, (size_t)(section->content.end - section->start));
}

static void read_content(emheap_module *module, const emheap_section *section) {
  emheap_reader reader = section->content;
  item_reader *read = emheap_is_name_section(section) ? read_names : SECTIONS[section->id].read;
  if (!read) {
    return;
  }
  uint32_t left = SECTIONS[section->id].is_list ? emheap_read_count(&reader) : 1;
  for (; left > 0 && !module->error; left--) {
    read(module, &reader);
  }
  if (emheap_has_more(&reader)) {
    emheap_reject(&reader, "a section is longer than its content");
  }
}

void emheap_module_parse(emheap_module *module, const uint8_t *bytes, size_t size) {
  static const char MAGIC[WASM_HEADER_SIZE] = {0, 'a', 's', 'm', 1, 0, 0, 0};
  *module = (emheap_module){.bytes = bytes};
  if (size < sizeof MAGIC || size > INT32_MAX || memcmp(bytes, MAGIC, sizeof MAGIC) != 0) {
    module->error = "it is not a wasm module";
    return;
  }
  emheap_reader reader = {bytes + sizeof MAGIC, bytes + size, &module->error};
  int order = 0;
  while (emheap_has_more(&reader)) {
    emheap_section section = {.start = reader.at};
    section.id = (uint8_t)emheap_read_index(&reader, SECTION_KINDS);
    section.content = emheap_read_sized(&reader);
    if (section.id == SECTION_CUSTOM) {
      section.name = emheap_read_string(&section.content);
    } else if (SECTIONS[section.id].order > order) {
      order = SECTIONS[section.id].order;
    } else {
      emheap_reject(&reader, "its sections are out of order");
    }
    read_content(module, &section);
    emheap_append(&module->sections, &section, sizeof section);
  }
  if (!emheap_module_section(module, SECTION_CODE) ||
      !emheap_module_section(module, SECTION_FUNCTION)) {
    emheap_reject(&reader, "it has no code");
  }
}

const emheap_section *emheap_module_section(const emheap_module *module, uint8_t id) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    if (EMHEAP_ITEMS(emheap_section, module->sections)[i].id == id) {
      return &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    }
  }
  return NULL;
}

void emheap_module_free(emheap_module *module) {
  emheap_buffer_free(&module->sections);
  emheap_buffer_free(&module->types);
  emheap_buffer_free(&module->functions);
  emheap_buffer_free(&module->references);
}

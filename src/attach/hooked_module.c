#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem
#include "attach/hooked_module.h"

#include <stdio.h>
#include <string.h>

#include "attach/hooked_code.h"
#include "model/call_context.h"
#include "model/names.h"
#include "wasm/encoder.h"

typedef void section_writer(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out);

static void write_types(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  static const uint8_t HOOK[] = {TYPE_FUNCTION, 4, TYPE_I32, TYPE_I32, TYPE_I64, TYPE_I32, 0};
  (void)plan;
  emheap_extend_list(out, old, EMHEAP_ADDED_TYPES);
  emheap_append(out, HOOK, sizeof HOOK);
}

// All but the hook take a number and return one, as malloc does.
static void write_functions(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  const emheap_module *module = plan->module;
  emheap_extend_list(out, old, EMHEAP_ADDED_FUNCTIONS);
  for (int i = 0; i < EMHEAP_ADDED_FUNCTIONS; i++) {
    emheap_append_unsigned(
        out, i == EMHEAP_ADDED_IDLE_HOOK
                 ? module->type_count + EMHEAP_HOOK_TYPE
                 : emheap_module_function(module, plan->allocator.malloc_function)->type);
  }
}

static void write_tables(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  enum { HAS_MAXIMUM = 1 };
  static const uint8_t TABLE[] = {TYPE_FUNCREF, HAS_MAXIMUM, EMHEAP_SLOT_COUNT, EMHEAP_SLOT_COUNT};
  (void)plan;
  emheap_extend_list(out, old, 1);
  emheap_append(out, TABLE, sizeof TABLE);
}

static void write_globals(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  (void)plan;
  emheap_extend_list(out, old, EMHEAP_CONTEXT_GLOBALS);
  for (int i = 0; i < EMHEAP_CONTEXT_GLOBALS; i++) {
    emheap_put_global(out, i == EMHEAP_GLOBAL_CONTEXT,
                      i == EMHEAP_GLOBAL_EXPECTED_CALLEE ? EMHEAP_NO_CALLEE : 0);
  }
}

static void write_exports(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  emheap_extend_list(out, old, 1);
  emheap_append_sized(out, EMHEAP_HOOK_TABLE_NAMES[0], strlen(EMHEAP_HOOK_TABLE_NAMES[0]));
  emheap_put_indexed(out, KIND_TABLE, plan->module->table_count);
}

static void write_elements(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  enum { ACTIVE_IN_TABLE = 2, OF_FUNCTIONS = 0 };
  emheap_extend_list(out, old, 1);
  emheap_put_indexed(out, ACTIVE_IN_TABLE, plan->module->table_count);
  emheap_put_constant(out, false, 0);
  emheap_append_byte(out, OP_END);
  emheap_put_indexed(out, OF_FUNCTIONS, EMHEAP_SLOT_COUNT);
  for (uint32_t slot = 0; slot < EMHEAP_SLOT_COUNT; slot++) {
    uint32_t added = slot < EMHEAP_HOOK_COUNT ? EMHEAP_ADDED_IDLE_HOOK
                                              : EMHEAP_ADDED_LOAD + slot - EMHEAP_SLOT_LOAD;
    emheap_append_unsigned(out, plan->module->function_count + added);
  }
}

static void write_code(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  emheap_make_room(out, (size_t)(old.end - old.at) / 2 * 3);
  emheap_write_hooked_code(plan, out);
}

static void append_number(emheap_buffer *out, uint32_t number, char end) {
  char text[16];
  emheap_append(out, text, (size_t)snprintf(text, sizeof text, "%u%c", number, end));
}

// emcc's minifier gives an export a name of up to three letters, and does so to all of them.
static bool has_minified_exports(const emheap_module *module) {
  enum { LONGEST_MINIFIED = 3 };
  uint32_t short_names = 0;
  uint32_t long_names = 0;
  for (uint32_t i = 0; i < module->function_count; i++) {
    size_t size = emheap_module_function(module, i)->export_name.size;
    short_names += size > 0 && size <= LONGEST_MINIFIED;
    long_names += size > LONGEST_MINIFIED;
  }
  return short_names > long_names;
}

static emheap_string name_of(const emheap_hook_plan *plan, uint32_t index, bool names_exports) {
  const emheap_wasm_function *function = emheap_module_function(plan->module, index);
  emheap_allocator_part part = plan->allocator.parts[index];
  if (part == EMHEAP_PART_MALLOC || part == EMHEAP_PART_FREE) {
    return emheap_string_of(part == EMHEAP_PART_MALLOC ? "malloc" : "free");
  }
  return function->name.size > 0 || !names_exports ? function->name : function->export_name;
}

static void write_names(const emheap_hook_plan *plan, emheap_reader old, emheap_buffer *out) {
  const emheap_module *module = plan->module;
  bool names_exports = !has_minified_exports(module);
  (void)old;
  emheap_append_sized(out, EMHEAP_NAME_SECTION_NAMES[0], strlen(EMHEAP_NAME_SECTION_NAMES[0]));
  append_number(out, module->function_count, '\n');
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_string name = name_of(plan, i, names_exports);
    if (name.size > 0 && !memchr(name.bytes, '\n', name.size)) {
      append_number(out, i, ':');
      emheap_append(out, name.bytes, name.size);
      emheap_append_byte(out, '\n');
    }
  }
}

// In the order that a module has them. Those without a writer are copied, if the module has them.
static const struct {
  uint8_t id;
  section_writer *write;
} SECTIONS[] = {
    {SECTION_TYPE, write_types},
    {SECTION_IMPORT, NULL},
    {SECTION_FUNCTION, write_functions},
    {SECTION_TABLE, write_tables},
    {SECTION_MEMORY, NULL},
    {SECTION_TAG, NULL},
    {SECTION_GLOBAL, write_globals},
    {SECTION_EXPORT, write_exports},
    {SECTION_START, NULL},
    {SECTION_ELEMENT, write_elements},
    {SECTION_DATA_COUNT, NULL},
    {SECTION_CODE, write_code},
    {SECTION_DATA, NULL},
    {SECTION_CUSTOM, write_names},
};

// Copies the custom sections that come before all others, as "dylink.0" must, or else the rest.
static void copy_custom_sections(const emheap_module *module, bool leading, emheap_buffer *out) {
  bool is_leading = true;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    is_leading &= section->id == SECTION_CUSTOM;
    if (section->id == SECTION_CUSTOM && is_leading == leading &&
        !emheap_has_code_offsets(section) &&
        !emheap_string_equals(section->name, emheap_string_of("sourceMappingURL"))) {
      emheap_copy_section(section, out);
    }
  }
}

static void write_module(const emheap_hook_plan *plan, emheap_buffer *out) {
  emheap_module *module = plan->module;
  emheap_buffer content = {0};
  emheap_append(out, module->bytes, WASM_HEADER_SIZE);
  copy_custom_sections(module, true, out);
  for (size_t i = 0; i < sizeof SECTIONS / sizeof *SECTIONS; i++, content.size = 0) {
    const emheap_section *old = emheap_module_section(module, SECTIONS[i].id);
    if (SECTIONS[i].write) {
      SECTIONS[i].write(plan, old ? old->content : (emheap_reader){.error = &module->error},
                        &content);
      emheap_append_byte(out, SECTIONS[i].id);
      emheap_append_sized(out, content.bytes, content.size);
    } else if (old) {
      emheap_copy_section(old, out);
    }
  }
  copy_custom_sections(module, false, out);
  emheap_buffer_free(&content);
}

// Every release's runtime has this text in its data, whatever became of its names.
static bool has_emheap(const emheap_module *module) {
  const emheap_section *data = emheap_module_section(module, SECTION_DATA);
  return data && memmem(data->content.at, (size_t)(data->content.end - data->content.at),
                        EMHEAP_NOT_RECORDED_NAME, sizeof EMHEAP_NOT_RECORDED_NAME - 1);
}

static const char *why_unsuitable(const emheap_module *module) {
  if (has_emheap(module)) {
    return "";
  }
  if (module->memory_is_shared) {
    return "it uses threads, and only the link flag can profile those";
  }
  return module->memory64 || module->table64
             ? "it has 64-bit pointers, and only the link flag can profile those"
             : NULL;
}

static bool is_dynamically_linked(const emheap_module *module) {
  return module->sections.size > 0 &&
         emheap_string_starts_with(EMHEAP_ITEMS(emheap_section, module->sections)->name, "dylink");
}

const char *emheap_add_hooks(const uint8_t *bytes, size_t size, emheap_buffer *out) {
  emheap_module module;
  emheap_hook_plan plan = {0};
  emheap_module_parse(&module, bytes, size);
  module.error = module.error ? module.error : why_unsuitable(&module);
  if (!module.error) {
    emheap_hook_plan_build(&plan, &module);
    if (module.error && !plan.allocator.malloc_function && is_dynamically_linked(&module)) {
      module.error =
          "it has no dlmalloc of its own. A side module's blocks count in its main module";
    }
  }
  if (!module.error) {
    write_module(&plan, out);
  }
  emheap_hook_plan_free(&plan);
  emheap_module_free(&module);
  return module.error;
}

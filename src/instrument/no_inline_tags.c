#include "instrument/no_inline_tags.h"

#include <stdio.h>

#include "instrument/code_folding.h"
#include "instrument/name_section.h"
#include "model/names.h"

static void marked(const void *context, uint32_t index, emheap_buffer *name) {
  const emheap_plan *plan = context;
  emheap_string old = emheap_module_function(plan->module, index)->name;
  if (plan->reaches[index] && index >= plan->module->import_count &&
      emheap_role_of(old) != EMHEAP_ROLE_PROFILER && !emheap_is_library_detail(old)) {
    char text[sizeof EMHEAP_MARK + 10];
    emheap_append(name, text, (size_t)snprintf(text, sizeof text, EMHEAP_MARK "%u", index));
  } else {
    emheap_append(name, old.bytes, old.size);
  }
}

// The context is two modules: the marked one, and the one from before.
static void restored(const void *context, uint32_t index, emheap_buffer *name) {
  const emheap_module *modules = context;
  emheap_string text = emheap_module_function(&modules[0], index)->name;
  if (emheap_string_starts_with(text, EMHEAP_MARK)) {
    size_t at = sizeof EMHEAP_MARK - 1;
    uint32_t number = emheap_parse_decimal(text, &at);
    if (number < modules[1].function_count) {
      text = emheap_module_function(&modules[1], number)->name;
    }
  }
  emheap_append(name, text.bytes, text.size);
}

static void copy_renamed(const emheap_module *module, const emheap_naming *naming,
                         emheap_buffer *out) {
  emheap_append(out, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    if (emheap_is_name_section(section)) {
      emheap_write_name_section(section, naming, out);
    } else {
      emheap_copy_section(section, out);
    }
  }
}

static void add_marks(const emheap_plan *plan, emheap_buffer *out) {
  emheap_merge_twins(plan, (uint8_t *)plan->module->bytes);
  copy_renamed(plan->module, &(emheap_naming){plan->module->function_count, marked, plan}, out);
}

const char *emheap_add_marks(emheap_buffer *wasm, emheap_buffer *out) {
  return emheap_with_plan(wasm, add_marks, out);
}

const char *emheap_remove_marks(const emheap_buffer *wasm, const emheap_buffer *unmarked,
                                emheap_buffer *out) {
  emheap_module modules[2];
  emheap_module_parse(&modules[0], wasm->bytes, wasm->size);
  emheap_module_parse(&modules[1], unmarked->bytes, unmarked->size);
  const char *error = modules[0].error ? modules[0].error : modules[1].error;
  if (!error) {
    copy_renamed(modules, &(emheap_naming){modules[0].function_count, restored, modules}, out);
  }
  emheap_module_free(&modules[0]);
  emheap_module_free(&modules[1]);
  return error;
}

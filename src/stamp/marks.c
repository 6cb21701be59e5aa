#include "stamp/marks.h"

#include "stamp/name_section.h"
#include "stamp/plan.h"

static void marked(const void *context, uint32_t index, emheap_buffer *name) {
  const emheap_plan *plan = context;
  emheap_string old = emheap_module_function(plan->module, index)->name;
  bool needed = plan->reaches[index] || emheap_role_of(old) == EMHEAP_ROLE_PROFILER;
  if (needed && index >= plan->module->import_count) {
    emheap_append(name, EMHEAP_MARK, sizeof EMHEAP_MARK - 1);
  }
  emheap_append(name, old.bytes, old.size);
}

static void unmarked(const void *module, uint32_t index, emheap_buffer *name) {
  emheap_string old = emheap_module_function(module, index)->name;
  size_t mark = emheap_string_starts_with(old, EMHEAP_MARK) ? sizeof EMHEAP_MARK - 1 : 0;
  emheap_append(name, old.bytes + mark, old.size - mark);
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

const char *emheap_add_marks(const emheap_buffer *wasm, emheap_buffer *out) {
  emheap_module module;
  emheap_module_parse(&module, wasm->bytes, wasm->size);
  emheap_plan plan;
  emheap_plan_build(&plan, &module);
  if (!module.error) {
    copy_renamed(&module, &(emheap_naming){module.function_count, marked, &plan}, out);
  }
  emheap_plan_free(&plan);
  emheap_module_free(&module);
  return module.error;
}

const char *emheap_remove_marks(const emheap_buffer *wasm, emheap_buffer *out) {
  emheap_module module;
  emheap_module_parse(&module, wasm->bytes, wasm->size);
  if (!module.error) {
    copy_renamed(&module, &(emheap_naming){module.function_count, unmarked, &module}, out);
  }
  emheap_module_free(&module);
  return module.error;
}

#include "instrument/no_inline_tags.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/interner.h"
#include "model/names.h"
#include "wasm/name_section.h"

#define TAG_PREFIX "emheap.frame$"

// This includes `free`, for a second reason: its hook has many locals, which would enlarge the
// frame of a recursive caller, and so make the engine's stack overflow sooner.
static bool must_stay_a_function(const emheap_stamp_plan *plan, uint32_t index) {
  emheap_string name = emheap_module_function(plan->module, index)->name;
  return emheap_names_a_free(plan, index) ||
         (plan->can_allocate[index] && emheap_role_of(name) != EMHEAP_ROLE_PROFILER &&
          !emheap_is_library_detail(name));
}

// By function: whether an earlier one has its name. The caller frees the array.
static bool *find_repeated_names(const emheap_module *module) {
  bool *is_repeated = emheap_new_array(module->function_count, sizeof *is_repeated);
  emheap_interner seen = {0};
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_string name = emheap_module_function(module, i)->name;
    uint32_t known = seen.count;
    is_repeated[i] = name.size > 0 && emheap_intern(&seen, name.bytes, name.size) <= known;
  }
  emheap_interner_free(&seen);
  return is_repeated;
}

// Numbers a repeated name as Binaryen would have, had it seen the names in place of the tags.
static void append_own_name(const emheap_module *module, const bool *is_repeated, uint32_t index,
                            emheap_buffer *name) {
  emheap_string own = emheap_module_function(module, index)->name;
  emheap_append(name, own.bytes, own.size);
  if (is_repeated[index]) {
    char number[sizeof "_4294967295"];
    emheap_append(name, number, (size_t)snprintf(number, sizeof number, "_%u", index));
  }
}

typedef struct {
  const emheap_stamp_plan *plan;
  bool *is_repeated;
  bool has_lines;
} tagging;

static void append_tagged_name(const void *context, uint32_t index, emheap_buffer *name) {
  const tagging *state = context;
  const emheap_stamp_plan *plan = state->plan;
  bool would_lose_lines = state->has_lines && plan->functions[index].has_frames &&
                          !emheap_is_called_once(&plan->graph, plan->module, index);
  if (index >= plan->module->import_count &&
      (would_lose_lines || must_stay_a_function(plan, index))) {
    char tag[sizeof TAG_PREFIX "4294967295"];
    emheap_append(name, tag, (size_t)snprintf(tag, sizeof tag, TAG_PREFIX "%u", index));
  } else {
    append_own_name(plan->module, state->is_repeated, index, name);
  }
}

typedef struct {
  const emheap_module *tagged;
  const emheap_module *untagged;
  bool *is_repeated; // in `untagged`
} module_pair;

static void append_untagged_name(const void *context, uint32_t index, emheap_buffer *name) {
  const module_pair *modules = context;
  emheap_string text = emheap_module_function(modules->tagged, index)->name;
  if (emheap_string_starts_with(text, TAG_PREFIX)) {
    size_t at = sizeof TAG_PREFIX - 1;
    uint32_t old_index = emheap_parse_decimal(text, &at);
    if (old_index < modules->untagged->function_count) {
      append_own_name(modules->untagged, modules->is_repeated, old_index, name);
      return;
    }
  }
  emheap_append(name, text.bytes, text.size);
}

static void copy_renamed(const emheap_module *module, const emheap_name_source *names,
                         emheap_buffer *out) {
  emheap_append(out, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    if (emheap_is_name_section(section)) {
      emheap_write_name_section(section, names, out);
    } else {
      emheap_copy_section(section, out);
    }
  }
}

void emheap_add_no_inline_tags(const emheap_stamp_plan *plan, bool has_lines, emheap_buffer *out) {
  tagging state = {plan, find_repeated_names(plan->module), has_lines};
  emheap_name_source names = {plan->module->function_count, append_tagged_name, &state};
  copy_renamed(plan->module, &names, out);
  free(state.is_repeated);
}

void emheap_remove_no_inline_tags(const emheap_module *tagged, const emheap_module *untagged,
                                  emheap_buffer *out) {
  module_pair modules = {tagged, untagged, find_repeated_names(untagged)};
  emheap_name_source names = {tagged->function_count, append_untagged_name, &modules};
  copy_renamed(tagged, &names, out);
  free(modules.is_repeated);
}

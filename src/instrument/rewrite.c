#include "instrument/rewrite.h"

#include "instrument/code.h"
#include "instrument/moves.h"
#include "instrument/name_section.h"
#include "instrument/snippets.h"
#include "symbolize/link_map.h"

// Custom sections that hold offsets into the code.
static const char *const STALE_SECTIONS[] = {".debug_*", "external_debug_info", "metadata.code.*",
                                             NULL};

typedef struct {
  const emheap_module *module;
  const emheap_plan *plan;
  emheap_sites *sites;
  bool stamps;
  emheap_rewrite_output *output;
  emheap_buffer content; // of the section being written
} assembly;

static void finish_section(assembly *state, uint8_t id) {
  emheap_append_byte(&state->output->wasm, id);
  emheap_append_sized(&state->output->wasm, state->content.bytes, state->content.size);
  state->content.size = 0;
}

// Copies a list, with a count that leaves room for `added` more items.
static void extend_list(emheap_buffer *out, emheap_reader list, uint32_t added) {
  uint32_t count = emheap_has_more(&list) ? emheap_read_count(&list) : 0;
  emheap_append_unsigned(out, count + added);
  emheap_append_rest(out, list);
}

static void write_functions(assembly *state, emheap_reader old) {
  extend_list(&state->content, old, state->plan->thunk_count);
  for (uint32_t i = 0; i < state->module->function_count; i++) {
    if (state->plan->functions[i].thunk) {
      emheap_append_unsigned(&state->content, emheap_module_function(state->module, i)->type);
    }
  }
  finish_section(state, SECTION_FUNCTION);
}

static void write_globals(assembly *state, emheap_reader old) {
  extend_list(&state->content, old, EMHEAP_ADDED_GLOBALS);
  emheap_emit_globals(&(emheap_emitter){.plan = state->plan, .out = &state->content});
  finish_section(state, SECTION_GLOBAL);
}

static void write_exports(assembly *state, emheap_reader old) {
  const emheap_module *module = state->module;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_reference, module->references); i++) {
    const emheap_reference *reference = &EMHEAP_ITEMS(emheap_reference, module->references)[i];
    uint32_t thunk = state->plan->functions[reference->function].thunk;
    if (thunk && reference->section == SECTION_EXPORT &&
        reference->function >= module->import_count) {
      emheap_append(&state->content, old.at, (size_t)(reference->start - old.at));
      emheap_append_unsigned(&state->content, thunk);
      old.at = reference->end;
    }
  }
  emheap_append_rest(&state->content, old);
  finish_section(state, SECTION_EXPORT);
}

static void write_code(assembly *state, emheap_reader old) {
  emheap_append_unsigned(&state->content, state->module->data_count + 1);
  finish_section(state, SECTION_DATA_COUNT);

  emheap_rewrite_output *output = state->output;
  emheap_write_code(state->plan, state->sites, state->stamps, old, &state->content, &output->moves);
  size_t size = state->content.size;
  finish_section(state, SECTION_CODE);
  emheap_moves_shift(&output->moves, 0, output->wasm.size - size);
  emheap_sites_add_ranges(state->sites, state->plan, &output->moves);
}

static void write_data(assembly *state, emheap_reader old) {
  enum { PASSIVE = 1 };
  emheap_buffer table = {0};
  emheap_table_write(&state->sites->table, &table);
  extend_list(&state->content, old, 1);
  emheap_append_byte(&state->content, PASSIVE);
  emheap_append_sized(&state->content, table.bytes, table.size);
  emheap_buffer_free(&table);
  finish_section(state, SECTION_DATA);
}

static void append_name(const void *context, uint32_t index, emheap_buffer *out) {
  const emheap_module *module = context;
  emheap_string name = index < module->function_count ? emheap_module_function(module, index)->name
                                                      : emheap_string_of("emheap_thunk");
  emheap_append(out, name.bytes, name.size);
}

// Whether stamps change this section, in which case it has been dealt with.
static bool write_for_stamps(assembly *state, const emheap_section *section) {
  emheap_reader nothing = {.error = section->content.error};
  if (section->id == SECTION_EXPORT && !emheap_module_section(state->module, SECTION_GLOBAL)) {
    write_globals(state, nothing);
  }
  if (section->id == SECTION_FUNCTION) {
    write_functions(state, section->content);
  } else if (section->id == SECTION_GLOBAL) {
    write_globals(state, section->content);
  } else if (section->id == SECTION_EXPORT) {
    write_exports(state, section->content);
  } else if (emheap_is_name_section(section)) {
    uint32_t count = state->module->function_count + state->plan->thunk_count;
    emheap_write_name_section(section, &(emheap_naming){count, append_name, state->module},
                              &state->output->wasm);
  } else {
    return emheap_name_matches(section->name, STALE_SECTIONS);
  }
  return true;
}

static void write_section(assembly *state, const emheap_section *section) {
  if (section->id == SECTION_CODE) {
    write_code(state, section->content);
    if (!emheap_module_section(state->module, SECTION_DATA)) {
      write_data(state, (emheap_reader){.error = section->content.error});
    }
  } else if (section->id == SECTION_DATA) {
    write_data(state, section->content);
  } else if (section->id != SECTION_DATA_COUNT &&
             !(state->stamps && write_for_stamps(state, section))) {
    emheap_copy_section(section, &state->output->wasm);
  }
}

static void assemble(const emheap_plan *plan, const emheap_rewrite_input *input,
                     emheap_rewrite_output *output) {
  const emheap_module *module = plan->module;
  emheap_module linked;
  emheap_module_parse(&linked, input->linked.bytes, input->linked.size);
  emheap_sites sites;
  emheap_sites_build(&sites, plan, linked.error ? NULL : &linked, &input->debug);
  emheap_module_free(&linked);
  emheap_read_link_map(&input->map, &sites.table);

  assembly state = {
      .module = module, .plan = plan, .sites = &sites, .stamps = input->stamps, .output = output};
  emheap_make_room(&output->wasm, input->wasm.size + input->wasm.size / 2);
  emheap_make_room(&state.content, input->wasm.size + input->wasm.size / 2);
  emheap_append(&output->wasm, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections) && !module->error; i++) {
    write_section(&state, &EMHEAP_ITEMS(emheap_section, module->sections)[i]);
  }
  emheap_buffer_free(&state.content);
  emheap_sites_free(&sites);
  if (emheap_plan_has_foreign_malloc(plan)) {
    output->warning = "the app defines its own malloc. Its blocks are seen only if it passes them "
                      "on to emscripten_builtin_malloc and emscripten_builtin_free.";
  }
}

const char *emheap_rewrite(const emheap_rewrite_input *input, emheap_rewrite_output *output) {
  *output = (emheap_rewrite_output){0};
  emheap_module module;
  emheap_module_parse(&module, input->wasm.bytes, input->wasm.size);
  if (!module.error && !emheap_module_section(&module, SECTION_EXPORT)) {
    module.error = "it has no exports";
  }
  emheap_plan plan;
  emheap_plan_build(&plan, &module);
  if (!module.error) {
    assemble(&plan, input, output);
  }
  emheap_plan_free(&plan);
  emheap_module_free(&module);
  return module.error;
}

void emheap_rewrite_output_free(emheap_rewrite_output *output) {
  emheap_buffer_free(&output->wasm);
  emheap_buffer_free(&output->moves);
}

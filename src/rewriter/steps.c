#include "rewriter/steps.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/code_folding.h"
#include "instrument/no_inline_tags.h"
#include "instrument/reachability.h"
#include "instrument/rewrite.h"
#include "symbolize/call_numbers.h"
#include "symbolize/dwarf_module.h"
#include "symbolize/external_symbols.h"
#include "symbolize/link_map.h"
#include "symbolize/site_frames.h"

// A module, and if a step needs them, its plan and that plan's call sites.
typedef struct {
  emheap_module module;
  emheap_stamp_plan plan;
  emheap_call_sites sites;
  bool *has_frames; // by function
} planned_module;

// What a step works with. A step leaves any failure in `current.module.error`.
typedef struct {
  emheap_step_input *input;
  emheap_step_output *output;
  planned_module current;
  planned_module original;
  emheap_buffer mappings; // emheap_mapping
} step_state;

// Records the first failure, if `error` is one. Returns whether the step can go on.
static bool check(step_state *state, const char *error) {
  emheap_module *module = &state->current.module;
  module->error = module->error ? module->error : error;
  return !module->error;
}

// The same functions get frames with stamps and without.
static bool make_plan(step_state *state, planned_module *planned) {
  emheap_stamp_plan *plan = &planned->plan;
  emheap_stamp_plan_build(plan, &planned->module);
  if (!check(state, planned->module.error)) {
    return false;
  }
  planned->has_frames = emheap_new_array(planned->module.function_count, sizeof(bool));
  for (uint32_t i = 0; i < planned->module.function_count; i++) {
    planned->has_frames[i] = plan->functions[i].has_frames;
  }
  planned->sites = (emheap_call_sites){.module = plan->module,
                                       .graph = &plan->graph,
                                       .roles = plan->roles,
                                       .has_frames = planned->has_frames,
                                       .uses_heap = plan->uses_heap,
                                       .capture_function = plan->runtime.capture};
  return true;
}

static void free_planned(planned_module *planned) {
  free(planned->has_frames);
  emheap_stamp_plan_free(&planned->plan);
  emheap_module_free(&planned->module);
}

static void list_calls(step_state *state) {
  if (make_plan(state, &state->current)) {
    emheap_write_dwarf_addresses(&state->current.sites, &state->output->call_sites);
    emheap_write_dwarf_module(&state->current.module, &state->output->dwarf_wasm);
  }
}

static void number_calls(step_state *state) {
  if (!make_plan(state, &state->original)) {
    return;
  }
  const emheap_call_sites *linked = &state->original.sites;
  emheap_buffer numbered = {0};
  emheap_add_call_numbers(linked, emheap_module_code_offset(&state->current.module),
                          &state->mappings, &numbered);
  emheap_write_mappings(&numbered, &(emheap_offset_map){0}, &state->output->mappings);
  emheap_buffer_free(&numbered);
}

static void number_calls_and_drop_dwarf(step_state *state) {
  number_calls(state);
  emheap_drop_dwarf(&state->current.module, &state->output->wasm);
}

static void add_no_inline_tags(step_state *state) {
  if (make_plan(state, &state->current)) {
    bool has_lines = state->input->numbered_mappings.size > 0;
    emheap_fold_identical_code(&state->current.plan, state->input->wasm.bytes);
    emheap_add_no_inline_tags(&state->current.plan, has_lines, &state->output->wasm);
  }
}

static void remove_no_inline_tags(step_state *state) {
  if (check(state, state->original.module.error)) {
    emheap_remove_no_inline_tags(&state->current.module, &state->original.module,
                                 &state->output->wasm);
  }
}

// A site table that has all but its ranges by file offset, which wait for the new code.
typedef struct {
  const emheap_call_sites *sites;
  emheap_site_table_builder builder;
  uint32_t *call_frames;
  const step_state *state;
} site_table;

static emheap_string text_of(const emheap_buffer *buffer) {
  return (emheap_string){(const char *)buffer->bytes, buffer->size};
}

static site_table start_site_table(const step_state *state) {
  const emheap_step_input *input = state->input;
  const planned_module *linked = &state->original;
  site_table table = {.sites = &state->current.sites, .state = state};
  table.builder.code_hash = emheap_hash_bytes(0, text_of(&input->wasm).bytes, input->wasm.size);
  emheap_function_names names;
  emheap_function_names_init(&names, linked->module.error ? NULL : &linked->module,
                             &input->link_map);
  emheap_call_lines lines;
  emheap_call_lines_init(
      &lines, (emheap_line_input){.sites = table.sites,
                                  .mappings = &state->mappings,
                                  .sources = text_of(&input->sources),
                                  .linked = linked->sites.module ? &linked->sites : NULL,
                                  .has_linked_code = linked->sites.graph == table.sites->graph,
                                  .dwarf_lines = text_of(&input->dwarf_lines),
                                  .names = &names});
  table.call_frames = emheap_add_call_site_frames(table.sites, &lines, &names, &table.builder);
  emheap_call_lines_free(&lines);
  emheap_function_names_free(&names);
  emheap_read_link_map(&input->link_map, &table.builder);
  return table;
}

static void finish_site_table(void *context, const emheap_offset_map *offsets, emheap_buffer *out) {
  site_table *table = context;
  emheap_add_call_site_ranges(table->sites, table->call_frames, offsets, &table->builder);
  emheap_string raw = text_of(&table->state->input->raw_table);
  if (raw.size == 0) {
    emheap_site_table_write(&table->builder, out);
    return;
  }
  emheap_write_raw_table(&table->builder,
                         emheap_string_equals(raw, emheap_string_of(EMHEAP_RAW_FRAMES_AND_DATA)),
                         out);
  emheap_write_symbols_file(&table->builder, &table->state->output->symbols);
}

// By call: its frame if it can lead to an allocation, or else 0. The caller frees the array.
static uint32_t *frames_to_stamp(const emheap_stamp_plan *plan, const uint32_t *call_frames) {
  uint32_t count = EMHEAP_COUNT(emheap_call, plan->graph.calls);
  uint32_t *frames = emheap_new_array(count, sizeof *frames);
  for (uint32_t i = 0; i < count; i++) {
    frames[i] = plan->can_allocate[emheap_call_at(&plan->graph, i)->target] ? call_frames[i] : 0;
  }
  return frames;
}

static void write_final_mappings(step_state *state, const emheap_offset_map *offsets) {
  emheap_buffer numbered = {0};
  if (check(state, emheap_read_mappings(&state->input->numbered_mappings, &numbered))) {
    emheap_remove_call_numbers(&state->mappings, &numbered);
    emheap_write_mappings(&state->mappings, offsets, &state->output->mappings);
  }
  emheap_buffer_free(&numbered);
}

static emheap_string code_of(const emheap_module *module) {
  emheap_reader code = emheap_module_section(module, SECTION_CODE)->content;
  return (emheap_string){(const char *)code.at, (size_t)(code.end - code.at)};
}

// Finds the call sites that llvm-symbolizer's answers are for. If they have no numbers, Binaryen
// has not run, and they are the finished wasm's own.
static bool find_linked_sites(step_state *state) {
  const emheap_module *finished = &state->current.module;
  planned_module *linked = &state->original;
  if (state->input->numbered_mappings.size > 0) {
    return make_plan(state, linked);
  }
  if (!linked->module.error && linked->module.function_count == finished->function_count &&
      linked->module.import_count == finished->import_count &&
      emheap_string_equals(code_of(&linked->module), code_of(finished))) {
    linked->sites = state->current.sites;
    linked->sites.module = &linked->module;
  }
  return true;
}

static void instrument(step_state *state, bool with_stamps) {
  if (!make_plan(state, &state->current) ||
      (state->input->dwarf_lines.size > 0 && !find_linked_sites(state))) {
    return;
  }
  const emheap_stamp_plan *plan = &state->current.plan;
  emheap_step_output *output = state->output;
  site_table table = start_site_table(state);
  uint32_t *stamps = with_stamps ? frames_to_stamp(plan, table.call_frames) : NULL;
  emheap_rewrite_options options = {
      .call_frames = stamps, .write_site_table = finish_site_table, .context = &table};
  emheap_offset_map offsets = {0};
  emheap_rewrite(plan, &options, &output->wasm, &offsets);
  write_final_mappings(state, &offsets);
  if (emheap_app_defines_malloc(plan->module, &plan->graph, plan->roles)) {
    output->warning = "the app defines its own malloc. Its blocks are seen only if it passes them "
                      "on to emscripten_builtin_malloc and emscripten_builtin_free.";
  }
  emheap_offset_map_free(&offsets);
  emheap_site_table_builder_free(&table.builder);
  free(table.call_frames);
  free(stamps);
}

static void add_stamps(step_state *state) { instrument(state, true); }
static void add_site_table(step_state *state) { instrument(state, false); }

// These sections come after the code, so no offset in the site table changes.
static void strip(step_state *state) {
  static const char *const DROPPED[] = {"name", ".debug_*", NULL};
  const emheap_module *module = &state->current.module;
  emheap_append(&state->output->wasm, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    if (!emheap_name_matches(section->name, DROPPED)) {
      emheap_copy_section(section, &state->output->wasm);
    }
  }
}

typedef struct {
  const char *name;
  void (*run)(step_state *state);
} step;

static const step STEPS[] = {
    {EMHEAP_STEP_LIST_CALLS, list_calls},
    {EMHEAP_STEP_NUMBER_CALLS, number_calls},
    {EMHEAP_STEP_NUMBER_CALLS_AND_DROP_DWARF, number_calls_and_drop_dwarf},
    {EMHEAP_STEP_ADD_NO_INLINE_TAGS, add_no_inline_tags},
    {EMHEAP_STEP_REMOVE_NO_INLINE_TAGS, remove_no_inline_tags},
    {EMHEAP_STEP_ADD_STAMPS, add_stamps},
    {EMHEAP_STEP_ADD_SITE_TABLE, add_site_table},
    {EMHEAP_STEP_STRIP, strip},
};

static const step *step_named(const char *name) {
  for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
    if (strcmp(STEPS[i].name, name) == 0) {
      return &STEPS[i];
    }
  }
  return NULL;
}

const char *emheap_run_step(const char *name, emheap_step_input *input,
                            emheap_step_output *output) {
  *output = (emheap_step_output){0};
  const step *chosen = step_named(name);
  if (!chosen) {
    return "the rewriter has no such step";
  }
  step_state state = {.input = input, .output = output};
  emheap_module_parse(&state.current.module, input->wasm.bytes, input->wasm.size);
  emheap_module_parse(&state.original.module, input->original_wasm.bytes,
                      input->original_wasm.size);
  if (check(&state, emheap_read_mappings(&input->mappings, &state.mappings))) {
    chosen->run(&state);
  }
  emheap_buffer_free(&state.mappings);
  free_planned(&state.original);
  free_planned(&state.current);
  if (state.current.module.error) {
    emheap_step_output_free(output);
  }
  return state.current.module.error;
}

void emheap_step_output_free(emheap_step_output *output) {
  emheap_buffer_free(&output->wasm);
  emheap_buffer_free(&output->mappings);
  emheap_buffer_free(&output->call_sites);
  emheap_buffer_free(&output->dwarf_wasm);
  emheap_buffer_free(&output->symbols);
  output->warning = NULL;
}

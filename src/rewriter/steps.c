#include "rewriter/steps.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/code_folding.h"
#include "instrument/no_inline_tags.h"
#include "instrument/reachability.h"
#include "instrument/rewrite.h"
#include "symbolize/call_sites.h"
#include "symbolize/link_map.h"
#include "symbolize/source_map.h"

// What a step works with. A step leaves any failure in `module.error`.
typedef struct {
  emheap_step_input *input;
  emheap_step_output *output;
  emheap_module module;
  emheap_stamp_plan plan;  // if the step needs one
  emheap_call_sites sites; // of that plan
} step_state;

static void add_no_inline_tags(step_state *state) {
  emheap_fold_identical_code(&state->plan, state->input->wasm.bytes);
  emheap_add_no_inline_tags(&state->plan, &state->output->wasm);
}

static void remove_no_inline_tags(step_state *state) {
  emheap_module untagged;
  emheap_module_parse(&untagged, state->input->original_wasm.bytes,
                      state->input->original_wasm.size);
  state->module.error = untagged.error;
  if (!untagged.error) {
    emheap_remove_no_inline_tags(&state->module, &untagged, &state->output->wasm);
  }
  emheap_module_free(&untagged);
}

static void list_call_sites(step_state *state) {
  emheap_list_call_sites(&state->sites, &state->output->text);
}

// A site table that has all but its ranges by file offset, which wait for the new code.
typedef struct {
  const emheap_call_sites *sites;
  emheap_site_table_builder builder;
  uint32_t *call_frames;
} site_table;

static site_table start_site_table(const emheap_call_sites *sites, const emheap_step_input *input) {
  site_table table = {.sites = sites};
  emheap_module linked;
  emheap_module_parse(&linked, input->original_wasm.bytes, input->original_wasm.size);
  table.call_frames = emheap_add_call_site_frames(sites, linked.error ? NULL : &linked,
                                                  &input->debug, &table.builder);
  emheap_module_free(&linked);
  emheap_read_link_map(&input->link_map, &table.builder);
  return table;
}

static void finish_site_table(void *context, const emheap_offset_map *offsets, emheap_buffer *out) {
  site_table *table = context;
  emheap_add_call_site_ranges(table->sites, table->call_frames, offsets, &table->builder);
  emheap_site_table_write(&table->builder, out);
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

static void instrument(step_state *state, bool with_stamps) {
  const emheap_stamp_plan *plan = &state->plan;
  emheap_step_output *output = state->output;
  site_table table = start_site_table(&state->sites, state->input);
  uint32_t *stamps = with_stamps ? frames_to_stamp(plan, table.call_frames) : NULL;
  emheap_rewrite_options options = {
      .call_frames = stamps, .write_site_table = finish_site_table, .context = &table};
  emheap_offset_map offsets = {0};
  emheap_rewrite(plan, &options, &output->wasm, &offsets);
  if (!state->module.error) {
    state->module.error =
        emheap_relocate_mappings(&state->input->debug.mappings, &offsets, &output->text);
  }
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

typedef void step_function(step_state *state);

// The same functions get frames with stamps and without.
static void run_with_plan(step_function *run, step_state *state) {
  emheap_stamp_plan *plan = &state->plan;
  emheap_stamp_plan_build(plan, &state->module);
  if (!state->module.error) {
    bool *has_frames = emheap_new_array(state->module.function_count, sizeof *has_frames);
    for (uint32_t i = 0; i < state->module.function_count; i++) {
      has_frames[i] = plan->functions[i].has_frames;
    }
    state->sites = (emheap_call_sites){.module = plan->module,
                                       .graph = &plan->graph,
                                       .roles = plan->roles,
                                       .has_frames = has_frames,
                                       .uses_heap = plan->uses_heap,
                                       .capture_function = plan->runtime.capture};
    run(state);
    free(has_frames);
  }
  emheap_stamp_plan_free(plan);
}

typedef struct {
  const char *name;
  step_function *run;
  bool needs_plan;
} step;

static const step STEPS[] = {
    {EMHEAP_STEP_ADD_NO_INLINE_TAGS, add_no_inline_tags, true},
    {EMHEAP_STEP_REMOVE_NO_INLINE_TAGS, remove_no_inline_tags, false},
    {EMHEAP_STEP_LIST_CALL_SITES, list_call_sites, true},
    {EMHEAP_STEP_ADD_STAMPS, add_stamps, true},
    {EMHEAP_STEP_ADD_SITE_TABLE, add_site_table, true},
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
  emheap_module_parse(&state.module, input->wasm.bytes, input->wasm.size);
  if (chosen->needs_plan) {
    run_with_plan(chosen->run, &state);
  } else if (!state.module.error) {
    chosen->run(&state);
  }
  emheap_module_free(&state.module);
  if (state.module.error) {
    emheap_step_output_free(output);
  }
  return state.module.error;
}

void emheap_step_output_free(emheap_step_output *output) {
  emheap_buffer_free(&output->wasm);
  emheap_buffer_free(&output->text);
  output->warning = NULL;
}

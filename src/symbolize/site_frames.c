#include "symbolize/site_frames.h"

#include "symbolize/qualifiers.h"

// The frame for the code of a function that has no frames of its own.
static uint32_t default_frame(emheap_role role) {
  return emheap_role_is_shown(role) ? 0 : EMHEAP_FRAME_HIDDEN;
}

// Adds a frame for each location, from the outermost in, and returns the innermost. `outermost` is
// the table's number for the wasm function. With no locations, its frame has no line.
static uint32_t add_frames(emheap_site_table_builder *table, uint32_t outermost,
                           const emheap_buffer *locations) {
  uint32_t frame = 0;
  for (uint32_t i = EMHEAP_COUNT(emheap_source_location, *locations); i-- > 0;) {
    const emheap_source_location *location = &EMHEAP_ITEMS(emheap_source_location, *locations)[i];
    uint32_t function = outermost;
    if (frame) {
      // With -gline-tables-only, DWARF does not say where a function is defined.
      emheap_string file = location->function_file;
      function = emheap_site_table_add_function(
          table, emheap_source_name(location->function), file.size > 0 ? file : location->file,
          emheap_role_of(location->function), (emheap_function_home){.path = file});
    }
    frame = emheap_site_table_add_frame(table, function, location->file, location->line, frame);
  }
  return frame ? frame : emheap_site_table_add_frame(table, outermost, emheap_string_of(""), 0, 0);
}

typedef struct {
  const emheap_call_sites *sites;
  emheap_call_lines *lines;
  emheap_function_names *names;
  emheap_site_table_builder *table;
  uint32_t *call_frames;
} frame_builder;

// Adds a wasm function and the frames of its call sites. Returns the function's frame with no line.
static uint32_t add_function(frame_builder *state, uint32_t index) {
  const emheap_call_sites *sites = state->sites;
  emheap_string file = emheap_call_lines_function_file(state->lines, index);
  emheap_string wasm_name = emheap_module_function(sites->module, index)->name;
  emheap_function_home home = file.size > 0
                                  ? (emheap_function_home){.path = file}
                                  : emheap_function_names_home(state->names, sites->module, index);
  emheap_string name = emheap_function_names_restore(state->names, wasm_name);
  uint32_t function =
      emheap_site_table_add_function(state->table, name, file, sites->roles[index], home);
  const uint32_t *first_call = sites->graph->first_call;
  for (uint32_t call = first_call[index]; call < first_call[index + 1]; call++) {
    if (emheap_is_call_site(sites, index, call)) {
      state->call_frames[call] =
          add_frames(state->table, function, emheap_call_lines_find(state->lines, index, call));
    }
  }
  return add_frames(state->table, function, &(emheap_buffer){0});
}

uint32_t *emheap_add_call_site_frames(const emheap_call_sites *sites, emheap_call_lines *lines,
                                      emheap_function_names *names,
                                      emheap_site_table_builder *table) {
  const emheap_module *module = sites->module;
  uint32_t call_count = EMHEAP_COUNT(emheap_call, sites->graph->calls);
  frame_builder state = {.sites = sites,
                         .lines = lines,
                         .names = names,
                         .table = table,
                         .call_frames = emheap_new_array(call_count, sizeof(uint32_t))};
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    uint32_t frame =
        sites->has_frames[i] ? add_function(&state, i) : default_frame(sites->roles[i]);
    emheap_site_table_add_range(table, EMHEAP_BY_FUNCTION_INDEX, i, frame);
    uint32_t name = frame ? emheap_site_name_hash(emheap_module_function(module, i)->name) : 0;
    emheap_site_table_add_range(table, EMHEAP_NAME_BY_FUNCTION_INDEX, i, name);
  }
  // Any function past the module's own is a thunk or a filler that the rewriter has added.
  emheap_site_table_add_range(table, EMHEAP_BY_FUNCTION_INDEX, module->function_count,
                              EMHEAP_FRAME_HIDDEN);
  emheap_add_qualifiers(table);
  return state.call_frames;
}

static void add_range(emheap_site_table_builder *table, const emheap_offset_map *offsets,
                      uint32_t old_offset, uint32_t frame) {
  emheap_site_table_add_range(table, EMHEAP_BY_OFFSET,
                              emheap_offset_map_lookup(offsets, old_offset), frame);
}

// V8 may inline the usual target of an indirect call. When that call then goes elsewhere, Node 26
// reports one frame too many: the inlined function, at its last reachable instruction. That is as a
// rule in its last two bytes, where no call can start.
static void hide_false_frame(const emheap_module *module, uint32_t index,
                             const emheap_offset_map *offsets, emheap_site_table_builder *table) {
  enum { LARGEST_INLINED = 500 };
  const emheap_wasm_function *function = emheap_module_function(module, index);
  if (function->is_in_table && function->body.end - function->body.at <= LARGEST_INLINED) {
    add_range(table, offsets, emheap_module_offset(module, function->body.end) - 2,
              EMHEAP_FRAME_HIDDEN);
  }
}

void emheap_add_call_site_ranges(const emheap_call_sites *sites, const uint32_t *call_frames,
                                 const emheap_offset_map *offsets,
                                 emheap_site_table_builder *table) {
  const emheap_module *module = sites->module;
  const emheap_call_graph *graph = sites->graph;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    uint32_t start = emheap_module_offset(module, emheap_module_function(module, i)->start);
    if (!sites->has_frames[i]) {
      add_range(table, offsets, start, default_frame(sites->roles[i]));
    }
    // The first call site's range begins with the function, so that it covers the prologue too.
    bool is_first = true;
    for (uint32_t at = graph->first_call[i]; at < graph->first_call[i + 1]; at++) {
      const emheap_call *call = emheap_call_at(graph, at);
      if (call->target == sites->capture_function) {
        table->capture_offset = emheap_offset_map_lookup(offsets, call->offset);
        table->capture_caller = i;
      }
      if (call_frames[at]) {
        add_range(table, offsets, is_first ? start : call->offset, call_frames[at]);
        is_first = false;
      }
    }
    hide_false_frame(module, i, offsets, table);
  }
  const uint8_t *thunks = emheap_module_section(module, SECTION_CODE)->content.end;
  add_range(table, offsets, emheap_module_offset(module, thunks), EMHEAP_FRAME_HIDDEN);
}

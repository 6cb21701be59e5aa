#include "symbolize/call_sites.h"

#include <stdio.h>

#include "symbolize/function_names.h"

static bool is_call_site(const emheap_call_sites *sites, uint32_t caller, uint32_t call) {
  return sites->has_frames[caller] && sites->uses_heap[emheap_call_at(sites->graph, call)->target];
}

void emheap_list_call_sites(const emheap_call_sites *sites, emheap_buffer *out) {
  const emheap_module *module = sites->module;
  const emheap_call_graph *graph = sites->graph;
  uint32_t code =
      emheap_module_offset(module, emheap_module_section(module, SECTION_CODE)->content.at);
  for (uint32_t i = 0; i < module->function_count; i++) {
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      if (is_call_site(sites, i, call)) {
        char line[32];
        uint32_t offset = emheap_call_at(graph, call)->offset;
        emheap_append(out, line,
                      (size_t)snprintf(line, sizeof line, "%u %u\n", offset, offset - code));
      }
    }
  }
}

// The frame for the code of a function that has no frames of its own.
static uint32_t default_frame(emheap_role role) {
  return emheap_role_is_shown(role) ? 0 : EMHEAP_FRAME_HIDDEN;
}

// Adds a frame for each location, from the outermost in, and returns the innermost. `outermost` is
// the table's number for the wasm function. With no locations, its frame has no line.
static uint32_t add_frames(emheap_site_table_builder *table, uint32_t outermost,
                           const emheap_source_location *locations, uint32_t count) {
  uint32_t frame =
      count > 0 ? 0 : emheap_site_table_add_frame(table, outermost, emheap_string_of(""), 0, 0);
  for (uint32_t i = count; i-- > 0;) {
    const emheap_source_location *location = &locations[i];
    uint32_t function = outermost;
    if (frame) {
      function = emheap_site_table_add_function(table, emheap_source_name(location->function),
                                                location->file, emheap_role_of(location->function));
    }
    frame = emheap_site_table_add_frame(table, function, location->file, location->line, frame);
  }
  return frame;
}

typedef struct {
  const emheap_call_sites *sites;
  emheap_site_table_builder *table;
  emheap_function_names names;
  emheap_source_lines lines;
  uint32_t *call_frames;
} frame_builder;

// Adds a wasm function and the frames of its call sites. Returns the function's frame with no line.
static uint32_t add_function(frame_builder *state, uint32_t index) {
  const emheap_call_sites *sites = state->sites;
  emheap_source_lines *lines = &state->lines;
  const emheap_wasm_function *code = emheap_module_function(sites->module, index);
  uint32_t start = emheap_module_offset(sites->module, code->start);
  emheap_string file = emheap_source_lines_file_of(
      lines, start, emheap_module_offset(sites->module, code->body.end));
  uint32_t first_call = sites->graph->first_call[index];
  uint32_t end_call = sites->graph->first_call[index + 1];

  // DWARF gives the function's file only with one of its calls, so all locations are gathered
  // first. Meanwhile `call_frames` holds how many each call has.
  emheap_buffer locations = {0};
  for (uint32_t call = first_call; call < end_call; call++) {
    if (is_call_site(sites, index, call)) {
      emheap_source_lines_next(lines, start, emheap_call_at(sites->graph, call)->offset);
      uint32_t count = EMHEAP_COUNT(emheap_source_location, lines->locations);
      if (file.size == 0 && count > 0) {
        file = EMHEAP_ITEMS(emheap_source_location, lines->locations)[count - 1].file;
      }
      emheap_append(&locations, lines->locations.bytes, lines->locations.size);
      state->call_frames[call] = count;
    }
  }

  emheap_string name = emheap_function_names_restore(&state->names, code->name);
  uint32_t function = emheap_site_table_add_function(state->table, name, file, sites->roles[index]);
  for (uint32_t call = first_call, used = 0; call < end_call; call++) {
    if (is_call_site(sites, index, call)) {
      const emheap_source_location *own =
          locations.bytes ? EMHEAP_ITEMS(emheap_source_location, locations) + used : NULL;
      uint32_t count = own ? state->call_frames[call] : 0;
      state->call_frames[call] = add_frames(state->table, function, own, count);
      used += count;
    }
  }
  emheap_buffer_free(&locations);
  return add_frames(state->table, function, NULL, 0);
}

uint32_t *emheap_add_call_site_frames(const emheap_call_sites *sites, const emheap_module *linked,
                                      const emheap_debug_info *debug,
                                      emheap_site_table_builder *table) {
  const emheap_module *module = sites->module;
  uint32_t call_count = EMHEAP_COUNT(emheap_call, sites->graph->calls);
  frame_builder state = {.sites = sites,
                         .table = table,
                         .call_frames = emheap_new_array(call_count, sizeof(uint32_t))};
  emheap_function_names_init(&state.names, linked);
  emheap_source_lines_init(&state.lines, debug);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    uint32_t frame =
        sites->has_frames[i] ? add_function(&state, i) : default_frame(sites->roles[i]);
    emheap_site_table_add_range(table, EMHEAP_BY_FUNCTION_INDEX, i, frame);
    uint32_t name = frame ? emheap_site_name_hash(emheap_module_function(module, i)->name) : 0;
    emheap_site_table_add_range(table, EMHEAP_NAME_BY_FUNCTION_INDEX, i, name);
  }
  // Any function past the module's own is a thunk that the rewriter has added.
  emheap_site_table_add_range(table, EMHEAP_BY_FUNCTION_INDEX, module->function_count,
                              EMHEAP_FRAME_HIDDEN);
  emheap_function_names_free(&state.names);
  emheap_source_lines_free(&state.lines);
  return state.call_frames;
}

static void add_range(emheap_site_table_builder *table, const emheap_offset_map *offsets,
                      uint32_t old_offset, uint32_t frame) {
  emheap_site_table_add_range(table, EMHEAP_BY_OFFSET,
                              emheap_offset_map_lookup(offsets, old_offset), frame);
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
  }
  const uint8_t *thunks = emheap_module_section(module, SECTION_CODE)->content.end;
  add_range(table, offsets, emheap_module_offset(module, thunks), EMHEAP_FRAME_HIDDEN);
}

#include "symbolize/sites.h"

#include <stdlib.h>

#include "instrument/moves.h"
#include "symbolize/source_names.h"

static uint32_t offset_of(const emheap_plan *plan, const uint8_t *at) {
  return (uint32_t)(at - plan->module->bytes);
}

static uint32_t frame_without_stamps(const emheap_function_plan *function) {
  return emheap_role_is_shown(function->role) ? 0 : EMHEAP_FRAME_HIDDEN;
}

// `outermost` is the wasm function that all of the places are in.
static uint32_t add_places(emheap_table_builder *table, uint32_t outermost,
                           const emheap_place *places, uint32_t count) {
  uint32_t frame =
      count > 0 ? 0 : emheap_table_add_frame(table, outermost, emheap_string_of(""), 0, 0);
  for (uint32_t i = count; i-- > 0;) {
    const emheap_place *place = &places[i];
    uint32_t function =
        !frame ? outermost
               : emheap_table_add_function(table, emheap_source_name(place->function), place->file,
                                           emheap_role_of(place->function));
    frame = emheap_table_add_frame(table, function, place->file, place->line, frame);
  }
  return frame;
}

// Returns the function's own frame, with no line.
static uint32_t add_function(emheap_sites *sites, const emheap_plan *plan, uint32_t index,
                             emheap_string name, emheap_source_lines *lines) {
  const emheap_wasm_function *code = emheap_module_function(plan->module, index);
  uint32_t start = offset_of(plan, code->start);
  emheap_string file = emheap_source_lines_file_of(lines, start, offset_of(plan, code->body.end));
  uint32_t first = plan->graph.first_call[index];
  uint32_t end = plan->graph.first_call[index + 1];

  // The function's file is known only once a call has given one, so the places are gathered first.
  // Meanwhile `frames` holds how many each call has.
  emheap_buffer places = {0};
  for (uint32_t call = first; call < end; call++) {
    if (emheap_plan_needs_frame(plan, index, call)) {
      emheap_source_lines_next(lines, start, emheap_call_at(&plan->graph, call)->offset);
      uint32_t count = EMHEAP_COUNT(emheap_place, lines->places);
      if (file.size == 0 && count > 0) {
        file = EMHEAP_ITEMS(emheap_place, lines->places)[count - 1].file;
      }
      emheap_append(&places, lines->places.bytes, lines->places.size);
      sites->frames[call] = count;
    }
  }

  uint32_t function =
      emheap_table_add_function(&sites->table, name, file, plan->functions[index].role);
  for (uint32_t call = first, used = 0; call < end; call++) {
    if (emheap_plan_needs_frame(plan, index, call)) {
      const emheap_place *own = places.bytes ? EMHEAP_ITEMS(emheap_place, places) + used : NULL;
      uint32_t count = own ? sites->frames[call] : 0;
      sites->frames[call] = add_places(&sites->table, function, own, count);
      used += count;
    }
  }
  emheap_buffer_free(&places);
  return add_places(&sites->table, function, NULL, 0);
}

void emheap_sites_build(emheap_sites *sites, const emheap_plan *plan, const emheap_module *linked,
                        const emheap_debug_input *debug) {
  const emheap_module *module = plan->module;
  *sites = (emheap_sites){
      .frames = emheap_new_array(EMHEAP_COUNT(emheap_call, plan->graph.calls), sizeof(uint32_t))};
  emheap_source_names names;
  emheap_source_names_init(&names, linked);
  emheap_source_lines lines;
  emheap_source_lines_init(&lines, debug);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    uint32_t frame = frame_without_stamps(&plan->functions[i]);
    if (plan->functions[i].stamped) {
      emheap_string name =
          emheap_source_names_restore(&names, emheap_module_function(module, i)->name);
      frame = add_function(sites, plan, i, name, &lines);
    }
    emheap_table_add_range(&sites->table, EMHEAP_BY_FUNCTION_INDEX, i, frame);
  }
  emheap_table_add_range(&sites->table, EMHEAP_BY_FUNCTION_INDEX, module->function_count,
                         EMHEAP_FRAME_HIDDEN);
  emheap_source_names_free(&names);
  emheap_source_lines_free(&lines);
}

void emheap_sites_add_ranges(emheap_sites *sites, const emheap_plan *plan,
                             const emheap_buffer *moves) {
  const emheap_module *module = plan->module;
  const emheap_call_graph *graph = &plan->graph;
  emheap_table_builder *table = &sites->table;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    uint32_t from = offset_of(plan, emheap_module_function(module, i)->start);
    if (!plan->functions[i].stamped) {
      emheap_table_add_range(table, EMHEAP_BY_OFFSET, emheap_moves_apply(moves, from),
                             frame_without_stamps(&plan->functions[i]));
    }
    bool first = true;
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      if (emheap_call_at(graph, call)->target == plan->runtime[RUNTIME_CAPTURE]) {
        table->capture_offset = emheap_moves_apply(moves, emheap_call_at(graph, call)->offset);
      }
      if (sites->frames[call]) {
        from = first ? from : emheap_call_at(graph, call)->offset;
        emheap_table_add_range(table, EMHEAP_BY_OFFSET, emheap_moves_apply(moves, from),
                               sites->frames[call]);
        first = false;
      }
    }
  }
  uint32_t thunks = offset_of(plan, emheap_module_section(module, SECTION_CODE)->content.end);
  emheap_table_add_range(table, EMHEAP_BY_OFFSET, emheap_moves_apply(moves, thunks),
                         EMHEAP_FRAME_HIDDEN);
}

void emheap_sites_free(emheap_sites *sites) {
  emheap_table_free(&sites->table);
  free(sites->frames);
}

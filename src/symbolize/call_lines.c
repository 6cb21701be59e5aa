#include "symbolize/call_lines.h"

#include <stdlib.h>
#include <string.h>

#include "symbolize/call_numbers.h"

// The locations of one call: those before `end` in the list of all, innermost first.
typedef struct {
  uint32_t end;
  uint32_t count;
  bool has_innermost_line;
} location_span;

typedef struct {
  emheap_call_site site;
  location_span span;
  bool is_kept; // The finished wasm has a call with its number.
} call_origin;

static call_origin *origin_at(const emheap_call_lines *lines, uint32_t number) {
  return number < EMHEAP_COUNT(call_origin, lines->origins)
             ? &EMHEAP_ITEMS(call_origin, lines->origins)[number]
             : NULL;
}

// Depth 0 is the outermost.
static const emheap_source_location *location_at(const emheap_call_lines *lines, location_span span,
                                                 uint32_t depth) {
  return &EMHEAP_ITEMS(emheap_source_location, lines->locations)[span.end - 1 - depth];
}

static bool has_line(location_span span, uint32_t depth) {
  return depth + 1 < span.count || span.has_innermost_line;
}

// What is true of both calls, which are in one function.
static location_span common_part(const emheap_call_lines *lines, location_span a, location_span b) {
  location_span common = {.end = a.end, .has_innermost_line = true};
  for (uint32_t depth = 0; depth < a.count && depth < b.count; depth++) {
    const emheap_source_location *in_a = location_at(lines, a, depth);
    const emheap_source_location *in_b = location_at(lines, b, depth);
    if (!common.has_innermost_line || !emheap_string_equals(in_a->function, in_b->function)) {
      break;
    }
    common.count++;
    common.has_innermost_line = has_line(a, depth) && has_line(b, depth) &&
                                in_a->line == in_b->line &&
                                emheap_string_equals(in_a->file, in_b->file);
  }
  return common;
}

// wasm-opt can merge two of a function's calls that have one target, and keeps the number of
// either. So each call that is gone may now be part of any such call that is left. This deals with
// the origins of one function. `gone` is by target, and is all zeros before and after.
static void allow_for_merged_calls(const emheap_call_lines *lines, call_origin *first,
                                   const call_origin *end, location_span *gone) {
  for (const call_origin *origin = first; origin < end; origin++) {
    location_span *span = &gone[origin->site.call.target];
    if (!origin->is_kept) {
      *span = span->end ? common_part(lines, *span, origin->span) : origin->span;
    }
  }
  for (call_origin *origin = first; origin < end; origin++) {
    if (origin->is_kept && gone[origin->site.call.target].end) {
      origin->span = common_part(lines, origin->span, gone[origin->site.call.target]);
    }
  }
  for (const call_origin *origin = first; origin < end; origin++) {
    gone[origin->site.call.target] = (location_span){0};
  }
}

// Releases of llvm-symbolizer differ in whether an address is in the file or in the code section.
static bool starts_at(const emheap_module *module, uint32_t function, uint32_t address) {
  uint32_t start = emheap_module_offset(module, emheap_module_function(module, function)->body.at);
  return address == start || address == start - emheap_module_code_offset(module);
}

static void read_origins(emheap_call_lines *lines) {
  const emheap_call_sites *linked = lines->input.linked;
  emheap_buffer sites = emheap_list_call_sites(linked);
  emheap_string answers = lines->input.dwarf_lines;
  lines->only_calls = emheap_new_array(linked->module->function_count, sizeof(uint32_t));
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_call_site, sites); i++) {
    uint32_t start = EMHEAP_COUNT(emheap_source_location, lines->locations);
    emheap_call_site site = EMHEAP_ITEMS(emheap_call_site, sites)[i];
    uint32_t address = emheap_read_dwarf_answer(&answers, &lines->locations);
    if (address && !starts_at(linked->module, site.caller, address)) {
      lines->locations.size = start * sizeof(emheap_source_location); // See dwarf_module.h.
    }
    uint32_t end = EMHEAP_COUNT(emheap_source_location, lines->locations);
    call_origin origin = {.site = site,
                          .span = {.end = end, .count = end - start, .has_innermost_line = true}};
    emheap_append(&lines->origins, &origin, sizeof origin);
    uint32_t target = origin.site.call.target;
    if (target < linked->module->function_count &&
        emheap_is_called_once(linked->graph, linked->module, target)) {
      lines->only_calls[target] = i + 1;
    }
  }
  emheap_buffer_free(&sites);
}

static void match_origins(emheap_call_lines *lines) {
  const emheap_call_graph *graph = lines->input.sites->graph;
  lines->numbers = lines->input.has_linked_code
                       ? emheap_count_call_numbers(lines->input.sites)
                       : emheap_read_call_numbers(graph, lines->input.mappings);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_call, graph->calls); i++) {
    call_origin *origin = origin_at(lines, lines->numbers[i]);
    if (origin) {
      origin->is_kept = true;
    }
  }
  call_origin *origins = EMHEAP_ITEMS(call_origin, lines->origins);
  uint32_t count = EMHEAP_COUNT(call_origin, lines->origins);
  location_span *gone = emheap_new_array(lines->input.linked->graph->vertex_count, sizeof *gone);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && origins[end].site.caller == origins[first].site.caller) {
      end++;
    }
    allow_for_merged_calls(lines, &origins[first], &origins[end], gone);
  }
  free(gone);
}

void emheap_call_lines_init(emheap_call_lines *lines, emheap_line_input input) {
  *lines = (emheap_call_lines){.input = input};
  for (emheap_string rest = input.sources; rest.size > 0 && memchr(rest.bytes, '\n', rest.size);) {
    emheap_string source = emheap_take_line(&rest);
    emheap_append(&lines->sources, &source, sizeof source);
  }
  if (input.linked) {
    read_origins(lines);
    match_origins(lines);
  }
}

// Appends an origin's locations to the result. The outermost gets the name that the linker has for
// the function, which is known even if the function has no DWARF.
static void append_origin(emheap_call_lines *lines, const call_origin *origin, emheap_string name) {
  if (origin->span.count == 0) {
    emheap_append(&lines->result, &(emheap_source_location){.function = name},
                  sizeof(emheap_source_location));
  }
  for (uint32_t depth = origin->span.count; depth-- > 0;) {
    emheap_source_location location = *location_at(lines, origin->span, depth);
    location.line = has_line(origin->span, depth) ? location.line : 0;
    location.function = depth == 0 ? name : location.function;
    emheap_append(&lines->result, &location, sizeof location);
  }
}

static void find_in_dwarf(emheap_call_lines *lines, uint32_t function, uint32_t call) {
  const emheap_module *linked = lines->input.linked->module;
  emheap_function_names *names = lines->input.names;
  emheap_string own = emheap_function_names_restore(
      names, emheap_module_function(lines->input.sites->module, function)->name);
  const call_origin *origin = origin_at(lines, lines->numbers[call]);
  // Functions that nothing else calls could call each other in a ring.
  for (uint32_t steps = 0; origin && steps < linked->function_count; steps++) {
    emheap_string name =
        emheap_linked_source_name(emheap_module_function(linked, origin->site.caller)->name);
    append_origin(lines, origin, name);
    if (emheap_string_equals(name, own)) {
      return;
    }
    origin = origin_at(lines, lines->only_calls[origin->site.caller] - 1);
  }
  lines->result.size = 0;
}

static emheap_string source_of(const emheap_call_lines *lines, emheap_mapping mapping) {
  return mapping.source < EMHEAP_COUNT(emheap_string, lines->sources)
             ? EMHEAP_ITEMS(emheap_string, lines->sources)[mapping.source]
             : emheap_string_of("");
}

static void find_in_source_map(emheap_call_lines *lines, uint32_t function, uint32_t call) {
  const emheap_call_sites *sites = lines->input.sites;
  const uint8_t *start = emheap_module_function(sites->module, function)->start;
  emheap_mapping mapping =
      emheap_mapping_at(lines->input.mappings, emheap_call_at(sites->graph, call)->offset);
  emheap_string file = source_of(lines, mapping);
  if (file.size > 0 && mapping.offset >= emheap_module_offset(sites->module, start)) {
    emheap_source_location location = {.file = file, .line = mapping.line + 1};
    emheap_append(&lines->result, &location, sizeof location);
  }
}

const emheap_buffer *emheap_call_lines_find(emheap_call_lines *lines, uint32_t function,
                                            uint32_t call) {
  lines->result.size = 0;
  (lines->input.linked ? find_in_dwarf : find_in_source_map)(lines, function, call);
  return &lines->result;
}

// The file of the function's first mapping.
static emheap_string function_file_in_source_map(const emheap_call_lines *lines,
                                                 uint32_t function) {
  const emheap_module *module = lines->input.sites->module;
  const emheap_wasm_function *code = emheap_module_function(module, function);
  const emheap_buffer *list = lines->input.mappings;
  size_t size = sizeof(emheap_mapping);
  uint32_t first = emheap_count_up_to(list, size, emheap_module_offset(module, code->start) - 1);
  uint32_t end = emheap_count_up_to(list, size, emheap_module_offset(module, code->body.end) - 1);
  return first < end ? source_of(lines, EMHEAP_ITEMS(emheap_mapping, *list)[first])
                     : emheap_string_of("");
}

emheap_string emheap_call_lines_function_file(emheap_call_lines *lines, uint32_t function) {
  if (!lines->input.linked) {
    return function_file_in_source_map(lines, function);
  }
  const uint32_t *first_call = lines->input.sites->graph->first_call;
  for (uint32_t call = first_call[function]; call < first_call[function + 1]; call++) {
    const emheap_buffer *found = emheap_call_lines_find(lines, function, call);
    uint32_t count = EMHEAP_COUNT(emheap_source_location, *found);
    const emheap_source_location *all = EMHEAP_ITEMS(emheap_source_location, *found);
    if (count > 0 && all[count - 1].function_file.size > 0) {
      return all[count - 1].function_file;
    }
  }
  return emheap_string_of("");
}

void emheap_call_lines_free(emheap_call_lines *lines) {
  emheap_buffer_free(&lines->sources);
  emheap_buffer_free(&lines->origins);
  emheap_buffer_free(&lines->locations);
  emheap_buffer_free(&lines->result);
  free(lines->numbers);
  free(lines->only_calls);
}

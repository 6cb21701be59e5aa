#include "symbolize/call_numbers.h"

// The column that stands for number 0. LLVM keeps a real column in 16 bits.
enum { FIRST_COLUMN = 1 << 16 };

static uint32_t number_in(emheap_mapping mapping) {
  bool has_number = mapping.source != EMHEAP_UNMAPPED && mapping.column >= FIRST_COLUMN;
  return has_number ? mapping.column - FIRST_COLUMN : EMHEAP_NO_CALL_NUMBER;
}

void emheap_add_call_numbers(const emheap_call_sites *linked, uint32_t code_offset,
                             const emheap_buffer *mappings, emheap_buffer *numbered) {
  const emheap_mapping *old = EMHEAP_ITEMS(emheap_mapping, *mappings);
  uint32_t old_count = EMHEAP_COUNT(emheap_mapping, *mappings);
  uint32_t shift = code_offset - emheap_module_code_offset(linked->module);
  emheap_buffer sites = emheap_list_call_sites(linked);
  uint32_t next = 0;
  for (uint32_t number = 0; number < EMHEAP_COUNT(emheap_call_site, sites); number++) {
    uint32_t offset = EMHEAP_ITEMS(emheap_call_site, sites)[number].call.offset + shift;
    for (; next < old_count && old[next].offset <= offset; next++) {
      if (old[next].offset < offset) {
        emheap_append(numbered, &old[next], sizeof *old);
      }
    }
    emheap_mapping after = emheap_mapping_at(mappings, offset);
    after.offset = offset + 1;
    emheap_mapping call = after;
    call.offset = offset;
    call.source = after.source == EMHEAP_UNMAPPED ? 0 : after.source;
    call.column = FIRST_COLUMN + number;
    emheap_append(numbered, &call, sizeof call);
    emheap_append(numbered, &after, sizeof after);
  }
  for (; next < old_count; next++) {
    emheap_append(numbered, &old[next], sizeof *old);
  }
  emheap_buffer_free(&sites);
}

uint32_t *emheap_read_call_numbers(const emheap_call_graph *graph, const emheap_buffer *mappings) {
  uint32_t count = EMHEAP_COUNT(emheap_call, graph->calls);
  uint32_t *numbers = emheap_new_array(count, sizeof *numbers);
  for (uint32_t i = 0; i < count; i++) {
    emheap_mapping mapping = emheap_mapping_at(mappings, emheap_call_at(graph, i)->offset);
    // An older Binaryen lets a mapping run on over the instructions that have none.
    bool is_its_own = i == 0 || mapping.offset > emheap_call_at(graph, i - 1)->offset;
    numbers[i] = is_its_own ? number_in(mapping) : EMHEAP_NO_CALL_NUMBER;
  }
  return numbers;
}

uint32_t *emheap_count_call_numbers(const emheap_call_sites *linked) {
  const emheap_call_graph *graph = linked->graph;
  uint32_t *numbers = emheap_new_array(EMHEAP_COUNT(emheap_call, graph->calls), sizeof *numbers);
  for (uint32_t i = 0, count = 0; i < linked->module->function_count; i++) {
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      numbers[call] = emheap_is_call_site(linked, i, call) ? count++ : EMHEAP_NO_CALL_NUMBER;
    }
  }
  return numbers;
}

void emheap_remove_call_numbers(emheap_buffer *mappings, const emheap_buffer *numbered) {
  emheap_buffer originals = {0}; // by number: the mapping that follows the call's
  for (uint32_t i = 1; i < EMHEAP_COUNT(emheap_mapping, *numbered); i++) {
    const emheap_mapping *mapping = &EMHEAP_ITEMS(emheap_mapping, *numbered)[i];
    if (number_in(mapping[-1]) == EMHEAP_COUNT(emheap_mapping, originals)) {
      emheap_append(&originals, mapping, sizeof *mapping);
    }
  }
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_mapping, *mappings); i++) {
    emheap_mapping *mapping = &EMHEAP_ITEMS(emheap_mapping, *mappings)[i];
    uint32_t number = number_in(*mapping);
    if (number < EMHEAP_COUNT(emheap_mapping, originals)) {
      // Binaryen may have renumbered the sources, so the original's index is of no use.
      emheap_mapping original = EMHEAP_ITEMS(emheap_mapping, originals)[number];
      mapping->source = original.source == EMHEAP_UNMAPPED ? EMHEAP_UNMAPPED : mapping->source;
      mapping->column = original.column;
    }
  }
  emheap_buffer_free(&originals);
}

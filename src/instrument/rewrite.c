#include "instrument/rewrite.h"

#include "base/varint.h"
#include "instrument/code_section.h"
#include "instrument/emitter.h"
#include "instrument/filler_functions.h"
#include "wasm/encoder.h"
#include "wasm/name_section.h"

// These custom sections, from wasm-ld's --emit-relocs, go by section indexes, which any rewrite may
// change.
static const char *const RELOCATION_SECTIONS[] = {"linking", "reloc.*", NULL};

typedef struct {
  const emheap_module *module;
  const emheap_stamp_plan *plan;
  const emheap_rewrite_options *options;
  emheap_buffer *wasm;
  emheap_offset_map *offsets;
  emheap_buffer content; // of the section being written
  emheap_buffer code;    // the code section's content, without the fillers
  uint32_t filler_count;
  emheap_branch_hints hints;
} module_writer;

static void finish_section(module_writer *state, uint8_t id) {
  emheap_append_byte(state->wasm, id);
  emheap_append_sized(state->wasm, state->content.bytes, state->content.size);
  state->content.size = 0;
}

static void write_functions(module_writer *state, emheap_reader old) {
  uint32_t thunk_count = state->options->call_frames ? state->plan->thunk_count : 0;
  emheap_extend_list(&state->content, old, thunk_count + state->filler_count);
  for (uint32_t i = 0; i < state->module->function_count && thunk_count > 0; i++) {
    if (state->plan->functions[i].thunk) {
      emheap_append_unsigned(&state->content, emheap_module_function(state->module, i)->type);
    }
  }
  for (uint32_t i = 0; i < state->filler_count; i++) {
    emheap_append_unsigned(&state->content, 0); // the first type
  }
  finish_section(state, SECTION_FUNCTION);
}

static void write_globals(module_writer *state, emheap_reader old) {
  emheap_extend_list(&state->content, old, EMHEAP_ADDED_GLOBALS);
  emheap_emit_globals(&(emheap_emitter){.plan = state->plan, .out = &state->content});
  finish_section(state, SECTION_GLOBAL);
}

// Points the export of each function that has a thunk at the thunk.
static void write_exports(module_writer *state, emheap_reader old) {
  const emheap_module *module = state->module;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_function_reference, module->references); i++) {
    const emheap_function_reference *reference =
        &EMHEAP_ITEMS(emheap_function_reference, module->references)[i];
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

static emheap_reader code_of(module_writer *state) {
  return (emheap_reader){state->code.bytes, state->code.bytes + state->code.size,
                         &state->plan->module->error};
}

// This comes before any section is written, because the function section lists the fillers too.
static void make_code(module_writer *state) {
  const uint32_t *call_frames = state->options->call_frames;
  if (call_frames) {
    emheap_write_stamped_code(state->plan, call_frames, &state->code, state->offsets,
                              &state->hints);
  } else {
    emheap_write_unstamped_code(state->plan, &state->code, state->offsets);
  }
  emheap_reader bodies = code_of(state);
  uint32_t fillers = emheap_count_fillers(state->plan, bodies);
  uint8_t count[EMHEAP_MAX_VARINT_SIZE];
  size_t count_size = emheap_varint_encode(count, (uint64_t)emheap_read_count(&bodies) + fillers);
  // Without stamps, DWARF is kept, and so the count of functions must keep its length.
  state->filler_count = call_frames || state->code.bytes + count_size == bodies.at ? fillers : 0;
}

static void write_code(module_writer *state) {
  // memory.init is valid only after a data count section.
  emheap_append_unsigned(&state->content, state->module->data_count + 1);
  finish_section(state, SECTION_DATA_COUNT);
  emheap_write_branch_hints(&state->hints, state->wasm);

  if (state->filler_count > 0) {
    emheap_extend_list(&state->content, code_of(state), state->filler_count);
  } else {
    emheap_append_rest(&state->content, code_of(state));
  }
  size_t size = state->content.size;
  emheap_append_fillers(&state->content, state->filler_count);
  size_t fillers_size = state->content.size - size;
  finish_section(state, SECTION_CODE);
  emheap_offset_map_shift(state->offsets, 0, state->wasm->size - fillers_size - state->code.size);
}

static void write_data(module_writer *state, emheap_reader old) {
  enum { PASSIVE = 1 };
  emheap_buffer table = {0};
  state->options->write_site_table(state->options->context, state->offsets, &table);
  emheap_extend_list(&state->content, old, 1);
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

// Writes or drops a section that stamps change. Returns false for one that they leave alone.
static bool write_for_stamps(module_writer *state, const emheap_section *section) {
  emheap_reader nothing = {.error = section->content.error};
  if (section->id == SECTION_EXPORT && !emheap_module_section(state->module, SECTION_GLOBAL)) {
    write_globals(state, nothing); // The global section comes just before the exports.
  }
  if (section->id == SECTION_GLOBAL) {
    write_globals(state, section->content);
  } else if (section->id == SECTION_EXPORT) {
    write_exports(state, section->content);
  } else if (emheap_is_name_section(section)) {
    uint32_t count = state->module->function_count + state->plan->thunk_count;
    emheap_write_name_section(section, &(emheap_name_source){count, append_name, state->module},
                              state->wasm);
  } else {
    return emheap_has_code_offsets(section);
  }
  return true;
}

static void write_section(module_writer *state, const emheap_section *section) {
  if (section->id == SECTION_FUNCTION) {
    write_functions(state, section->content);
  } else if (section->id == SECTION_CODE) {
    write_code(state);
    if (!emheap_module_section(state->module, SECTION_DATA)) {
      write_data(state, (emheap_reader){.error = section->content.error});
    }
  } else if (section->id == SECTION_DATA) {
    write_data(state, section->content);
  } else if (section->id != SECTION_DATA_COUNT &&
             !emheap_name_matches(section->name, RELOCATION_SECTIONS) &&
             !(state->options->call_frames && write_for_stamps(state, section))) {
    emheap_copy_section(section, state->wasm);
  }
}

void emheap_drop_dwarf(const emheap_module *module, emheap_buffer *wasm) {
  emheap_append(wasm, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_section, module->sections); i++) {
    const emheap_section *section = &EMHEAP_ITEMS(emheap_section, module->sections)[i];
    if (!emheap_string_starts_with(section->name, ".debug_")) {
      emheap_copy_section(section, wasm);
    }
  }
}

void emheap_rewrite(const emheap_stamp_plan *plan, const emheap_rewrite_options *options,
                    emheap_buffer *wasm, emheap_offset_map *offsets) {
  emheap_module *module = plan->module;
  if (!emheap_module_section(module, SECTION_EXPORT)) {
    module->error = "it has no exports";
    return;
  }
  const emheap_section *sections = EMHEAP_ITEMS(emheap_section, module->sections);
  uint32_t count = EMHEAP_COUNT(emheap_section, module->sections);
  module_writer state = {
      .module = module, .plan = plan, .options = options, .wasm = wasm, .offsets = offsets};
  size_t old_size = emheap_module_offset(module, sections[count - 1].content.end);
  emheap_make_room(wasm, old_size + old_size / 2);
  emheap_make_room(&state.content, old_size + old_size / 2);
  emheap_make_room(&state.code, old_size + old_size / 2);
  make_code(&state);
  emheap_append(wasm, module->bytes, WASM_HEADER_SIZE);
  for (uint32_t i = 0; i < count && !module->error; i++) {
    write_section(&state, &sections[i]);
  }
  emheap_branch_hints_free(&state.hints);
  emheap_buffer_free(&state.code);
  emheap_buffer_free(&state.content);
}

// mutations_test WASM COUNT FOLDER: runs each step of the rewriter on seeded mutations of a module
// that has not been stamped. The first accepted ones are saved in pairs, N.in and N.out, for a JS
// engine to validate. test/instrument/mutated-modules.test.js links the module and runs this.
#include <string.h>

#include "mutations.h"
#include "rewriter/steps.h"
#include "wasm/instruction.h"
#include "wasm/module.h"

static const char DWARF_LINES[] =
    "f(int)\n  Filename: /a b.c\n  Function start filename: a.c\n  Line: 1\nmain\n"
    "  Filename: C:\\a.c\n  Line: 7\n\n??\n  Filename: ??\n  Line: 0\n\n";
static const char LINK_MAP[] = "     400       20       40 .data\n"
                               "     400       20       10         a.o:(.data.x)\n"
                               "     404       20        8                 vtable for X\n";

static emheap_buffer mutated_text(const char *text) {
  return mutated(&(emheap_buffer){.bytes = (uint8_t *)text, .size = strlen(text)});
}

// Returns whether the step succeeded.
static bool run(const char *step, emheap_step_input *input, emheap_step_output *output) {
  const char *error = emheap_run_step(step, input, output);
  CHECK(!error || (output->wasm.size == 0 && output->mappings.size == 0 &&
                   output->call_sites.size == 0 && !output->warning));
  return !error;
}

static void parse(emheap_module *module, const emheap_buffer *wasm) {
  emheap_module_parse(module, wasm->bytes, wasm->size);
  CHECK(!module->error);
}

static int count_instructions(const emheap_module *module, uint32_t function, uint8_t opcode) {
  emheap_reader body = emheap_module_function(module, function)->body;
  int count = 0;
  for (emheap_read_locals(&body); emheap_has_more(&body);) {
    count += emheap_read_instruction(&body).opcode == opcode;
  }
  CHECK(!module->error);
  return count;
}

// The number of functions that the rewriter has stamped. A stamp is an i64.store.
static int count_stamped(const emheap_module *before, const emheap_module *after) {
  int count = 0;
  for (uint32_t i = before->import_count; i < before->function_count; i++) {
    count +=
        count_instructions(after, i, OP_I64_STORE) > count_instructions(before, i, OP_I64_STORE);
  }
  return count;
}

static size_t code_size(const emheap_module *module) {
  emheap_reader code = emheap_module_section(module, SECTION_CODE)->content;
  return (size_t)(code.end - code.at);
}

// Every `if` that the rewriter adds has a hint that says "unlikely", and no other instruction has.
static void check_branch_hints(const emheap_module *before, const emheap_module *after) {
  const emheap_section *code = emheap_module_section(after, SECTION_CODE);
  CHECK(emheap_string_equals(code[-1].name, emheap_string_of("metadata.code.branch_hint")));
  emheap_reader hints = code[-1].content;
  int added = 0;
  for (uint32_t i = before->import_count; i < before->function_count; i++) {
    added += count_instructions(after, i, OP_IF) - count_instructions(before, i, OP_IF);
  }
  for (uint32_t functions = emheap_read_count(&hints); functions > 0; functions--) {
    emheap_reader body = emheap_module_function(after, emheap_read_u32(&hints))->body;
    const uint8_t *start = body.at;
    emheap_read_locals(&body);
    for (uint32_t count = emheap_read_count(&hints); count > 0; count--, added--) {
      const uint8_t *hinted = start + emheap_read_u32(&hints);
      while (emheap_has_more(&body) && body.at < hinted) {
        emheap_read_instruction(&body);
      }
      CHECK(body.at == hinted && emheap_read_instruction(&body).opcode == OP_IF);
      emheap_reader value = emheap_read_sized(&hints);
      CHECK(value.end == value.at + 1 && *value.at == 0);
    }
  }
  CHECK(added == 0 && !emheap_has_more(&hints) && !after->error);
}

static void check_instrumented(const emheap_buffer *in, const emheap_buffer *out, bool has_stamps) {
  emheap_module before;
  emheap_module after;
  parse(&before, in);
  parse(&after, out);
  CHECK(after.import_count == before.import_count && after.data_count == before.data_count + 1);
  if (has_stamps) {
    // main, malloc and the functions between them are too many for three changed bytes to hide.
    CHECK(count_stamped(&before, &after) >= 3 && after.global_count > before.global_count);
    check_branch_hints(&before, &after);
  } else {
    size_t filler_bytes = 4 * (size_t)(after.function_count - before.function_count);
    CHECK(code_size(&after) == code_size(&before) + filler_bytes);
    CHECK(after.global_count == before.global_count);
  }
  emheap_module_free(&before);
  emheap_module_free(&after);
}

static uint32_t count_renamed(const emheap_buffer *in, const emheap_buffer *out) {
  emheap_module before;
  emheap_module after;
  parse(&before, in);
  parse(&after, out);
  CHECK(after.function_count == before.function_count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < before.function_count; i++) {
    // A name that two functions have gains a number.
    emheap_string old = emheap_module_function(&before, i)->name;
    emheap_string now = emheap_module_function(&after, i)->name;
    now.size = now.size > old.size && now.bytes[old.size] == '_' ? old.size : now.size;
    count += !emheap_string_equals(old, now);
  }
  emheap_module_free(&before);
  emheap_module_free(&after);
  return count;
}

// Returns whether the module could be given tags.
static bool check_no_inline_tags(emheap_step_input *input) {
  emheap_step_output tagged;
  emheap_step_output untagged;
  if (!run(EMHEAP_STEP_ADD_NO_INLINE_TAGS, input, &tagged)) {
    return false;
  }
  CHECK(count_renamed(&input->wasm, &tagged.wasm) >= 3);
  emheap_step_input removal = {.wasm = tagged.wasm, .original_wasm = input->wasm};
  CHECK(run(EMHEAP_STEP_REMOVE_NO_INLINE_TAGS, &removal, &untagged));
  CHECK(count_renamed(&input->wasm, &untagged.wasm) == 0);
  emheap_step_output_free(&untagged);

  removal.original_wasm = input->original_wasm; // another mutation, which the tags may not fit
  run(EMHEAP_STEP_REMOVE_NO_INLINE_TAGS, &removal, &untagged);
  emheap_step_output_free(&untagged);
  emheap_step_output_free(&tagged);
  return true;
}

static void free_input(emheap_step_input *input) {
  emheap_buffer_free(&input->wasm);
  emheap_buffer_free(&input->original_wasm);
  emheap_buffer_free(&input->link_map);
  emheap_buffer_free(&input->dwarf_lines);
  emheap_buffer_free(&input->mappings);
  emheap_buffer_free(&input->sources);
  emheap_buffer_free(&input->numbered_mappings);
}

// The numbers are those of another mutation, so they lead to the wrong calls.
static void list_and_number_calls(emheap_step_input *input) {
  emheap_step_output output;
  if (run(EMHEAP_STEP_LIST_CALLS, input, &output)) {
    CHECK(output.call_sites.size > 0 && output.dwarf_wasm.size > 0);
    emheap_step_output_free(&output);
  }
  if (run(EMHEAP_STEP_NUMBER_CALLS_AND_DROP_DWARF, input, &output)) {
    CHECK(output.mappings.size > 0 && output.wasm.size > 0);
    emheap_append(&input->numbered_mappings, output.mappings.bytes, output.mappings.size);
    input->mappings.size = 0;
    emheap_append(&input->mappings, output.mappings.bytes, output.mappings.size);
    emheap_step_output_free(&output);
  }
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  emheap_buffer original = read_file(argv[1]);
  long count = strtol(argv[2], NULL, 10);
  int accepted = 0;
  for (long seed = 0; seed < count; seed++) {
    random_state = (uint64_t)seed;
    emheap_step_input input = {.wasm = mutated(&original)};
    input.original_wasm = mutated(&original);
    input.link_map = mutated_text(LINK_MAP);
    input.dwarf_lines = seed % 3 ? (emheap_buffer){0} : mutated_text(DWARF_LINES);
    input.mappings = mutated_text("+TAAA,GACA,E,6BAAgB,gxBCzBE,IAAA,w2CAEA");
    input.sources = mutated_text("a.c\nb.h\n");

    if (seed % 3 == 0) {
      list_and_number_calls(&input);
    }

    bool has_stamps = seed % 4 != 0;
    emheap_step_output output;
    bool is_accepted =
        run(has_stamps ? EMHEAP_STEP_ADD_STAMPS : EMHEAP_STEP_ADD_SITE_TABLE, &input, &output);
    if (is_accepted) {
      check_instrumented(&input.wasm, &output.wasm, has_stamps);
    }
    if (is_accepted && accepted++ < SAVED) {
      save(argv[3], accepted, "in", &input.wasm);
      save(argv[3], accepted, "out", &output.wasm);
    }
    emheap_step_output_free(&output);

    // These steps ask less of a module than the last ones do.
    CHECK(check_no_inline_tags(&input) || !is_accepted);
    free_input(&input);
  }
  CHECK(accepted >= SAVED && accepted < count);
  emheap_buffer_free(&original);
  return 0;
}

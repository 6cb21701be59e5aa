#include "import/uno.h"

#include <ctype.h>
#include <string.h>

#include "import/labels.h"

#define WASM_PREFIX_END ".wasm."

// How many frames V8 keeps, unless the page raises Error.stackTraceLimit.
enum { TRACE_LIMIT = 10 };

// The JS function that the allocator calls. It and all that it calls are the hook.
static const char *const HOOKS[] = {"_emscripten_trace_record_*", NULL};

// The name that V8 or Uno has for an allocation function, and the one that the app's source has.
static const char *const ALLOCATOR_NAMES[][2] = {
    {"emscripten_builtin_malloc", "malloc"},
    {"emscripten_builtin_calloc", "calloc"},
    {"emscripten_builtin_realloc", "realloc"},
    {"emscripten_builtin_memalign", "memalign"},
    {"operator", "operator new"},
};

// The insides of the allocators. emheap's hooks are outside those, so its own stacks never have
// them.
static const char *const ALLOCATOR_INSIDES[] = {
    "dlmalloc",          "dlcalloc",   "dlrealloc",       "dlmemalign",       "dlposix_memalign",
    "internal_memalign", "emmalloc_*", "allocate_memory", "attempt_allocate", NULL};

// Scripts' frames that have no dot in their names, and that can call wasm directly.
static const char *const BARE_SCRIPTS[] = {"callMain", "ccall",       "stringToNewUTF8",
                                           "invoke_*", "async",       "new",
                                           "eval",     "<anonymous>", NULL};

bool emheap_is_uno_label(emheap_string label) {
  return label.size == 0 || !memchr(label.bytes, ' ', label.size);
}

// The rest of `text` from the first `part` on. Empty if there is no such part.
static emheap_string from_part(emheap_string text, const char *part) {
  for (; text.size > 0 && !emheap_string_starts_with(text, part); text.size--) {
    text.bytes++;
  }
  return text;
}

// V8 gives a function with no name as its URL.
static bool is_url(emheap_string label) { return from_part(label, "://").size > 0; }

// The function's name, if the label itself shows that it is a wasm function's. Otherwise empty.
static emheap_string wasm_name_in(emheap_string label) {
  if (is_url(label)) {
    emheap_string name = from_part(label, "wasm-function[");
    name.size -= from_part(name, ":").size;
    return name;
  }
  emheap_string rest = from_part(label, WASM_PREFIX_END);
  size_t skipped = rest.size > 0 ? strlen(WASM_PREFIX_END) : 0;
  return (emheap_string){rest.bytes + skipped, rest.size - skipped};
}

// A method is "Object.name". In a wasm function's name, a dot comes before a number or in "...".
static bool looks_like_script(emheap_string label) {
  emheap_string dot = from_part(label, ".");
  bool is_method = dot.size > 1 && dot.bytes[1] != '.' && !isdigit((unsigned char)dot.bytes[1]);
  return is_method || is_url(label) || emheap_name_matches(label, BARE_SCRIPTS);
}

static uint32_t script_frame(emheap_loaded_profile *model, emheap_string label) {
  emheap_frame_description description = {.role = EMHEAP_ROLE_SCRIPT, .name = label};
  emheap_buffer text = {0};
  if (is_url(label)) {
    static const char START[] = "(anonymous) (";
    emheap_append(&text, START, strlen(START));
    emheap_append(&text, label.bytes, label.size);
    emheap_append_byte(&text, ')');
    description = emheap_parse_label((emheap_string){(const char *)text.bytes, text.size});
    description.role = EMHEAP_ROLE_SCRIPT;
  }
  uint32_t frame = emheap_loaded_frame(model, description);
  emheap_buffer_free(&text);
  return frame;
}

// `at_leaf` says that only allocation functions lie between this one and the leaf.
static emheap_frame_description describe_wasm(emheap_string name, bool at_leaf) {
  for (size_t i = 0; at_leaf && i < sizeof ALLOCATOR_NAMES / sizeof *ALLOCATOR_NAMES; i++) {
    if (emheap_string_equals(name, emheap_string_of(ALLOCATOR_NAMES[i][0]))) {
      return (emheap_frame_description){.role = EMHEAP_ROLE_ALLOCATOR,
                                        .name = emheap_string_of(ALLOCATOR_NAMES[i][1])};
    }
  }
  bool is_inside = at_leaf && emheap_name_matches(name, ALLOCATOR_INSIDES);
  return (emheap_frame_description){.role =
                                        is_inside ? EMHEAP_ROLE_ALLOCATOR : emheap_role_of(name),
                                    .name = emheap_source_name(name)};
}

static emheap_string label_of(const emheap_loaded_profile *model, uint32_t frame) {
  return emheap_text_string(emheap_frames_function(&model->profile.frames, frame).name);
}

// How far the cleaning of a stack has come, on its way from the leaf to the root.
typedef struct {
  emheap_loaded_profile *model;
  bool is_trace;   // The stack has the hook, so it is a whole trace with scripts' frames in it.
  bool has_prefix; // Its wasm functions have their module's name before theirs.
  bool at_leaf;
  bool in_script; // The last frame was a script's.
  bool in_main;   // The last frame was the real main, which the toolchain may wrap in another.
} cleaning;

// 0 for a frame that is left out.
static uint32_t clean_frame(cleaning *state, emheap_string label) {
  emheap_string name = wasm_name_in(label);
  state->has_prefix |= name.size > 0;
  // Without prefixes, nothing shows where a script's frames end and wasm begins again.
  state->in_script = name.size == 0 && state->is_trace &&
                     (state->has_prefix || state->in_script || looks_like_script(label));
  if (state->in_script) {
    state->at_leaf = false;
    return script_frame(state->model, label);
  }
  name = name.size > 0 ? name : label;
  emheap_frame_description description = describe_wasm(name, state->at_leaf);
  state->at_leaf &= description.role == EMHEAP_ROLE_ALLOCATOR;
  bool wraps_main = state->in_main && emheap_string_equals(name, emheap_string_of("main"));
  state->in_main = emheap_string_equals(name, emheap_string_of(EMHEAP_WRAPPED_MAIN));
  return wraps_main || !emheap_role_is_shown(description.role)
             ? 0
             : emheap_loaded_frame(state->model, description);
}

void emheap_clean_uno_stack(emheap_loaded_profile *model, emheap_buffer *frames) {
  uint32_t *ids = EMHEAP_ITEMS(uint32_t, *frames);
  bool is_at_limit = EMHEAP_COUNT(uint32_t, *frames) >= TRACE_LIMIT;
  uint32_t count = 0;
  while (count < EMHEAP_COUNT(uint32_t, *frames) &&
         !emheap_name_matches(label_of(model, ids[count]), HOOKS)) {
    count++;
  }
  cleaning state = {
      .model = model, .is_trace = count < EMHEAP_COUNT(uint32_t, *frames), .at_leaf = true};
  for (uint32_t i = count; i-- > 0;) {
    ids[i] = clean_frame(&state, label_of(model, ids[i]));
  }
  frames->size = count * sizeof *ids;
  if (state.is_trace && is_at_limit && !state.in_script) {
    // Dropping the hook has left room for the placeholder.
    memmove(ids + 1, ids, frames->size);
    ids[0] = model->profile.placeholders[EMHEAP_PLACEHOLDER_OMITTED];
    frames->size += sizeof *ids;
  }
}

#include "runtime/unwind/engine_stack.h"

#include "base/hash.h"
#include "model/features.h"
#include "runtime/host/imports.h"
#include "runtime/state/warnings.h"

enum { CACHED_OFFSETS = 1024, LONGEST_NAME = 16 * 1024, LONGEST_FILE = 1024 };

static const emheap_site_table *table(void) { return &emheap_state.profile.frames.table; }

// The text is valid until the next call.
static emheap_string name_of(uint32_t index) {
  static char name[LONGEST_NAME];
  return (emheap_string){name, emheap_js_frame_name(index, name, sizeof name)};
}

// False for a frame that only seems to be this wasm's: the site table has a function of another
// name at its index.
static bool has_expected_name(uint32_t index) {
  uint32_t function = emheap_js_frame_unsure_function(index);
  return !function ||
         emheap_site_name_hash(name_of(index)) ==
             emheap_site_table_frame_at(table(), EMHEAP_NAME_BY_FUNCTION_INDEX, function);
}

EMHEAP_ALWAYS_INLINE emheap_capture cursor_for(uint32_t result) {
  emheap_capture capture = {.count = result >> 1, .truncated = result & 1};
  if (capture.count == 0 || !table()->header.capture_offset) {
    return capture;
  }
  capture.lacks_offsets = emheap_js_frame_kind(0) != EMHEAP_FRAME_AT_OFFSET;
  const emheap_site_header *header = &table()->header;
  uint32_t expected = capture.lacks_offsets ? header->capture_caller : header->capture_offset;
  if (emheap_js_frame_value(0) != expected) {
    capture.code_has_moved = true;
    emheap_raise_warning(EMHEAP_WARNING_CODE_MOVED);
  }
  return capture;
}

// The site table has the place of this function's call of emheap_js_capture, so it must stay a
// function. If the engine reports another place, the code has been moved.
__attribute__((noinline)) emheap_capture emheap_engine_capture(uint32_t limit) {
  return cursor_for(emheap_js_capture(limit));
}

emheap_capture emheap_engine_recall(uintptr_t address) {
  return cursor_for(emheap_js_recall_capture((double)address));
}

// Searching the site table is slow, so the answers are cached.
static uint32_t frame_at_offset(uint32_t offset) {
  static emheap_site_range cache[CACHED_OFFSETS];
  emheap_site_range *entry = &cache[emheap_hash_add(0, offset) % CACHED_OFFSETS];
  if (entry->start != offset) {
    *entry =
        (emheap_site_range){offset, emheap_site_table_frame_at(table(), EMHEAP_BY_OFFSET, offset)};
  }
  return entry->frame;
}

// Whether the frame is the "main" that the compiler adds around a main without parameters.
static bool is_wrapper_of_main(uint32_t index, emheap_string name) {
  char text[sizeof EMHEAP_WRAPPED_MAIN + 1];
  return index > 0 && emheap_string_equals(name, emheap_string_of("main")) &&
         emheap_string_equals(
             (emheap_string){text, emheap_js_frame_name(index - 1, text, sizeof text)},
             emheap_string_of(EMHEAP_WRAPPED_MAIN));
}

// The text is valid until the next call.
static emheap_frame_description describe(uint32_t index) {
  static char file[LONGEST_FILE];
  return (emheap_frame_description){.name = name_of(index),
                                    .file = {file, emheap_js_frame_file(index, file, sizeof file)},
                                    .line = emheap_js_frame_line(index),
                                    .column = emheap_js_frame_column(index)};
}

static uint32_t intern(emheap_frame_description description) {
  emheap_profile *profile = &emheap_state.profile;
  uint32_t frame = emheap_frames_intern(&profile->frames, description);
  return frame ? frame : profile->placeholders[EMHEAP_PLACEHOLDER_NOT_RECORDED];
}

// For wasm that the site table does not cover.
static uint32_t frame_by_name(uint32_t index) {
  emheap_frame_description description = describe(index);
  if (EMHEAP_MINIMAL) {
    return intern(description); // Its own functions have no names that could give them a role.
  }
  description.role = emheap_role_of(description.name);
  if (description.role == EMHEAP_ROLE_PROFILER || description.role == EMHEAP_ROLE_TRAMPOLINE ||
      is_wrapper_of_main(index, description.name)) {
    return EMHEAP_FRAME_HIDDEN;
  }
  description.name = emheap_source_name(description.name);
  return intern(description);
}

// Users see the calls of one written line as one function. Each call still has its own frame,
// because a source map may put them on different lines.
static uint32_t intern_script_call(emheap_frame_description call) {
  emheap_frames *frames = &emheap_state.profile.frames;
  call.role = EMHEAP_ROLE_SCRIPT;
  if (call.column > 0 && call.column <= EMHEAP_LONGEST_WRITTEN_LINE) {
    emheap_frame_description line = call;
    line.column = 0;
    uint32_t frame = emheap_frames_intern(frames, line);
    call.line_of = frame ? emheap_frames_frame(frames, frame).function : 0;
  }
  return intern(call);
}

static uint32_t script_frame(uint32_t index) {
  uint32_t frame = emheap_js_frame_value(index);
  if (!frame) {
    frame = intern_script_call(describe(index));
    emheap_js_cache_frame_id(index, frame);
  }
  return frame;
}

// Which JS frames to show, with a bit for each emheap_frame_kind.
typedef enum {
  NO_JS = 0,
  ONLY_GLUE = 1 << EMHEAP_FRAME_SHOWN_GLUE,
  GLUE_AND_SCRIPTS = ONLY_GLUE | 1 << EMHEAP_FRAME_SCRIPT,
} js_frames;

// The id of a captured frame, or EMHEAP_FRAME_HIDDEN.
static uint32_t frame_of(const emheap_capture *capture, uint32_t index, js_frames shown) {
  emheap_frame_kind kind = emheap_js_frame_kind(index);
  if (kind <= EMHEAP_FRAME_SCRIPT) {
    return shown >> kind & 1 ? script_frame(index) : EMHEAP_FRAME_HIDDEN;
  }
  if (kind == EMHEAP_FRAME_OTHER_WASM || capture->code_has_moved || !has_expected_name(index)) {
    return frame_by_name(index);
  }
  uint32_t place = emheap_js_frame_value(index);
  uint32_t frame = kind == EMHEAP_FRAME_AT_OFFSET
                       ? frame_at_offset(place)
                       : emheap_site_table_frame_at(table(), EMHEAP_BY_FUNCTION_INDEX, place);
  return frame ? frame : frame_by_name(index);
}

uint32_t emheap_engine_next_wasm_frame(emheap_capture *capture) {
  while (capture->next < capture->count) {
    uint32_t frame = frame_of(capture, capture->next++, NO_JS);
    if (frame != EMHEAP_FRAME_HIDDEN) {
      return frame;
    }
  }
  return 0;
}

// The wasm function whose code holds the frame's call, whatever was inlined there.
static uint32_t wasm_function_of(uint32_t id) {
  if (table()->header.is_raw && id <= table()->header.frame_count) {
    return emheap_site_table_raw_frame(table(), id).wasm_function;
  }
  emheap_frame frame = emheap_frames_frame(&emheap_state.profile.frames, id);
  while (frame.inlined_into) {
    frame = emheap_frames_frame(&emheap_state.profile.frames, frame.inlined_into);
  }
  return frame.function;
}

bool emheap_engine_frame_is(const emheap_capture *capture, uint32_t seen, uint32_t stamped) {
  return seen == stamped ||
         (capture->lacks_offsets && seen && stamped && stamped <= table()->header.frame_count &&
          wasm_function_of(seen) == wasm_function_of(stamped));
}

static bool is_wasm(uint32_t index) { return emheap_js_frame_kind(index) > EMHEAP_FRAME_SCRIPT; }

bool emheap_engine_has_outer_wasm(const emheap_capture *capture) {
  for (uint32_t index = 1; index < capture->count; index++) {
    if (is_wasm(index) && !is_wasm(index - 1)) {
      return true;
    }
  }
  return capture->truncated;
}

void emheap_engine_skip_all_wasm(emheap_capture *capture) {
  capture->next = capture->count;
  while (capture->next > 0 && !is_wasm(capture->next - 1)) {
    capture->next--;
  }
}

uint32_t emheap_engine_intern_rest(const emheap_capture *capture, uint32_t root,
                                   emheap_placeholder missing) {
  emheap_profile *profile = &emheap_state.profile;
  js_frames shown = emheap_state.callers == EMHEAP_CALLERS_NONE ? ONLY_GLUE : GLUE_AND_SCRIPTS;
  uint32_t node = capture->truncated ? emheap_profile_placeholder(profile, root, missing) : root;
  for (uint32_t index = capture->count; index-- > capture->next;) {
    uint32_t frame = frame_of(capture, index, shown);
    if (frame != EMHEAP_FRAME_HIDDEN) {
      node = emheap_profile_child(profile, node, frame);
    }
  }
  return node;
}

bool emheap_engine_agrees(uint32_t node) {
  const emheap_profile *profile = &emheap_state.profile;
  emheap_capture capture = emheap_engine_capture(EMHEAP_ALL_FRAMES);
  for (; node; node = emheap_call_tree_node(&profile->tree, node)->parent) {
    uint32_t frame = emheap_call_tree_node(&profile->tree, node)->frame;
    if (capture.code_has_moved || emheap_is_placeholder(profile, frame)) {
      return true;
    }
    if (frame > table()->header.frame_count) {
      uint32_t function = emheap_frames_frame(&profile->frames, frame).function;
      emheap_role role = emheap_frames_function(&profile->frames, function).role;
      if (role == EMHEAP_ROLE_SCRIPT || role == EMHEAP_ROLE_THREAD) {
        continue;
      }
    }
    uint32_t seen = emheap_engine_next_wasm_frame(&capture);
    if (!emheap_engine_frame_is(&capture, seen, frame)) {
      return !seen && capture.truncated;
    }
  }
  return !emheap_engine_next_wasm_frame(&capture);
}

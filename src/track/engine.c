#include "track/engine.h"

#include "profile/hash.h"
#include "track/js.h"
#include "track/runtime.h"

enum { CACHED_OFFSETS = 1024, LONGEST_NAME = 16 * 1024 };

emheap_capture emheap_engine_capture(uint32_t limit) {
  uint32_t result = emheap_js_capture(limit);
  return (emheap_capture){.count = result >> 1, .truncated = result & 1};
}

static uint32_t frame_at_offset(uint32_t offset) {
  static emheap_site_range cache[CACHED_OFFSETS];
  emheap_site_range *entry = &cache[emheap_hash_add(0, offset) % CACHED_OFFSETS];
  if (entry->offset != offset) {
    *entry = (emheap_site_range){
        offset, emheap_site_table_frame_at(&emheap_state.profile.frames.table, offset)};
  }
  return entry->frame;
}

static bool is_wrapper_of_main(uint32_t index, emheap_string name) {
  char text[sizeof EMHEAP_WRAPPED_MAIN + 1];
  return index > 0 && emheap_string_equals(name, emheap_string_of("main")) &&
         emheap_string_equals(
             (emheap_string){text, emheap_js_frame_name(index - 1, text, sizeof text)},
             emheap_string_of(EMHEAP_WRAPPED_MAIN));
}

// For wasm that the site table does not cover.
static uint32_t frame_by_name(uint32_t index) {
  static char text[LONGEST_NAME];
  emheap_string name = {text, emheap_js_frame_name(index, text, sizeof text)};
  emheap_role role = emheap_role_of(name);
  if (role == EMHEAP_ROLE_PROFILER || role == EMHEAP_ROLE_TRAMPOLINE ||
      is_wrapper_of_main(index, name)) {
    return EMHEAP_FRAME_HIDDEN;
  }
  emheap_profile *profile = &emheap_state.profile;
  uint32_t frame = emheap_frames_intern(&profile->frames, role, emheap_source_name(name),
                                        emheap_string_of(""), 0);
  return frame ? frame : profile->markers[EMHEAP_MARKER_NOT_RECORDED];
}

static uint32_t wasm_frame(uint32_t index) {
  int32_t offset = emheap_js_frame_offset(index);
  if (offset == EMHEAP_OFFSET_SCRIPT) {
    return EMHEAP_FRAME_HIDDEN;
  }
  uint32_t frame = offset == EMHEAP_OFFSET_UNKNOWN ? 0 : frame_at_offset((uint32_t)offset);
  return frame ? frame : frame_by_name(index);
}

uint32_t emheap_engine_next_wasm_frame(emheap_capture *capture) {
  while (capture->next < capture->count) {
    uint32_t frame = wasm_frame(capture->next++);
    if (frame != EMHEAP_FRAME_HIDDEN) {
      return frame;
    }
  }
  return 0;
}

uint32_t emheap_engine_intern_rest(const emheap_capture *capture) {
  emheap_profile *profile = &emheap_state.profile;
  uint32_t node = capture->truncated ? emheap_profile_omitted_root(profile) : 0;
  for (uint32_t index = capture->count; index-- > capture->next;) {
    uint32_t frame = wasm_frame(index);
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
    if (emheap_profile_is_gap(profile, frame)) {
      return true;
    }
    uint32_t seen = emheap_engine_next_wasm_frame(&capture);
    if (seen != frame) {
      return !seen && capture.truncated;
    }
  }
  return !emheap_engine_next_wasm_frame(&capture);
}

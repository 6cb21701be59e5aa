#include "analyze/code_tree.h"

#include <stdlib.h>

#include "analyze/groups.h"
#include "model/raw_names.h"

// What a build without -g can only know by name: the parts of libc that hand out blocks.
static bool is_of_libc(emheap_string name) {
  static const char *const NAMES[] = {
      "fopen",    "fdopen",   "__fdopen",  "fmemopen", "open_memstream", "opendir", "getline",
      "getdelim", "asprintf", "vasprintf", "realpath", "wcsdup",         NULL};
  return emheap_name_matches(name, NAMES);
}

static emheap_code_frame *read_frames(const emheap_filter *filter, bool skips_wrappers) {
  const emheap_profile *profile = &filter->recording->model.profile;
  uint32_t count = profile->frames.added_count;
  emheap_groups lines = {.grouping = EMHEAP_BY_LINE};
  emheap_groups functions = {.grouping = EMHEAP_BY_FUNCTION};
  uint32_t *line_keys = emheap_group_frames(&lines, profile);
  uint32_t *function_keys = emheap_group_frames(&functions, profile);
  emheap_code_frame *frames = emheap_new_array(count, sizeof *frames);
  frames[0].name = frames[0].file = emheap_string_of("");
  frames[0].role = EMHEAP_ROLE_PLACEHOLDER;
  bool has_debug_info = false;
  bool *has_file = emheap_new_array(functions.frames.count, sizeof *has_file); // by function_key
  for (uint32_t id = 1; id <= count; id++) {
    emheap_frame frame = emheap_frames_frame(&profile->frames, id);
    emheap_function function = emheap_frames_function(&profile->frames, frame.function);
    emheap_string name = emheap_text_string(function.name);
    emheap_purpose purpose = emheap_purpose_of(name);
    bool is_own_wasm = function.role == EMHEAP_ROLE_PLAIN && !emheap_is_library_name(name) &&
                       !is_of_libc(name) &&
                       !(skips_wrappers && purpose == EMHEAP_PURPOSE_ALLOCATES);
    frames[id] =
        (emheap_code_frame){.name = name,
                            .file = emheap_text_string(frame.file),
                            .line = frame.line,
                            .line_key = line_keys[id],
                            .function_key = function_keys[id],
                            .role = function.role,
                            .purpose = purpose,
                            .is_app_wasm = is_own_wasm,
                            .is_own = (is_own_wasm || function.role == EMHEAP_ROLE_SCRIPT) &&
                                      !(filter->frame_flags[id] & EMHEAP_LIBRARY)};
    has_debug_info |= frames[id].is_own && is_own_wasm && frame.line > 0;
    // A merge may have raw frames beside resolved ones. Their files are unknown, and not absent.
    bool is_raw = emheap_raw_number(name, EMHEAP_RAW_FRAME_MARK) > 0;
    has_file[function_keys[id]] |= frames[id].is_own && (frame.file.size > 0 || is_raw);
  }
  // Beside code that has lines, code with no file is a library that was built without them.
  for (uint32_t id = 1; has_debug_info && id <= count; id++) {
    frames[id].is_own &= has_file[function_keys[id]];
  }
  free(has_file);
  free(line_keys);
  free(function_keys);
  emheap_groups_free(&lines);
  emheap_groups_free(&functions);
  return frames;
}

emheap_code_tree emheap_code_tree_build(const emheap_filter *filter, bool skips_wrappers) {
  const emheap_profile *profile = &filter->recording->model.profile;
  emheap_code_tree tree = {.recording = filter->recording,
                           .frames = read_frames(filter, skips_wrappers),
                           .nodes = emheap_new_array(profile->tree.count, sizeof *tree.nodes),
                           .node_count = profile->tree.count};
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  uint32_t *paths = emheap_group_nodes(&groups, profile);
  uint32_t *first_of_path = emheap_new_array(groups.paths.count, sizeof *first_of_path);
  emheap_interner calls = {0};
  for (uint32_t id = 1; id < tree.node_count; id++) {
    if (paths[id] == paths[0] || first_of_path[paths[id]]) {
      tree.nodes[id].first = first_of_path[paths[id]];
      continue;
    }
    first_of_path[paths[id]] = id;
    const emheap_node *node = emheap_node_at(tree.recording, id);
    uint32_t parent = tree.nodes[node->parent].first;
    const uint32_t call[] = {parent, tree.frames[node->frame].function_key};
    tree.nodes[id] = (emheap_code_node){.frame = node->frame,
                                        .parent = parent,
                                        .own_caller = emheap_code_at(&tree, parent)->is_own
                                                          ? parent
                                                          : tree.nodes[parent].own_caller,
                                        .call = emheap_intern(&calls, call, sizeof call),
                                        .first = id};
  }
  tree.call_count = calls.count;
  emheap_interner_free(&calls);
  emheap_groups_free(&groups);
  free(first_of_path);
  free(paths);
  return tree;
}

void emheap_code_tree_free(emheap_code_tree *tree) {
  free(tree->frames);
  free(tree->nodes);
}

uint32_t emheap_site_node(const emheap_code_tree *tree, uint32_t leaf) {
  const emheap_code_node *node = &tree->nodes[leaf];
  if (emheap_code_at(tree, leaf)->is_own) {
    return leaf;
  }
  if (node->own_caller) {
    return node->own_caller;
  }
  return node->parent ? node->parent : leaf;
}

uint32_t emheap_callee_toward(const emheap_code_tree *tree, uint32_t caller, uint32_t leaf) {
  while (leaf > caller && tree->nodes[leaf].parent != caller) {
    leaf = tree->nodes[leaf].parent;
  }
  return leaf > caller ? leaf : 0;
}

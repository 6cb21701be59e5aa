#include "query/merge.h"

#include "analyze/merged.h"
#include "analyze/notes.h"
#include "import/json.h"
#include "import/label_sets.h"
#include "import/open_file.h"

typedef struct {
  emheap_merge_inputs inputs;
  uint32_t named;
  emheap_buffer wanted_labels;
  emheap_buffer files; // emheap_session_file
  emheap_merged result;
} merge_state;

static void survey(merge_state *state, const emheap_recording *recording, uint32_t input) {
  emheap_origin origin = emheap_origin_at(recording, emheap_snapshot_count(recording));
  // An earlier result is often kept beside the files that it was made of.
  if (recording->merged.sessions > 0 && input >= state->named) {
    state->inputs.remark(input, EMHEAP_INPUT_MERGED, "");
  } else if (!emheap_has_labels(origin.labels, emheap_string_in(&state->wanted_labels))) {
    state->inputs.remark(input, EMHEAP_INPUT_OTHER_LABELS, "");
  } else if (emheap_why_cannot_merge(recording)) {
    state->inputs.remark(input, EMHEAP_INPUT_DAMAGED, emheap_why_cannot_merge(recording));
  } else {
    if (emheap_is_cut_off(recording)) {
      state->inputs.remark(input, EMHEAP_INPUT_CUT_OFF, "");
    }
    if (!origin.session && !recording->merged.sessions) {
      state->inputs.remark(input, EMHEAP_INPUT_NO_SESSION, "");
    }
    emheap_session_file file = emheap_describe_session_file(recording, input);
    emheap_append(&state->files, &file, sizeof file);
  }
}

static void add(merge_state *state, const emheap_recording *recording,
                const emheap_session_file *file) {
  if (emheap_shows_moment(file, EMHEAP_LAST)) {
    emheap_keep_shared_labels(&state->result.labels,
                              emheap_origin_at(recording, emheap_snapshot_count(recording)).labels,
                              state->result.fields.sessions == 0);
  }
  emheap_add_to_merged(&state->result, recording, file);
}

// Adds the input if `file` is given, and else surveys it.
static void visit(merge_state *state, uint32_t input, const emheap_session_file *file) {
  uint32_t earlier = emheap_loaded_profiles_so_far();
  emheap_recording recording;
  const char *error = emheap_open_any_file(&recording, state->inputs.read(input, file != NULL));
  if (error) {
    state->inputs.remark(input, EMHEAP_INPUT_DAMAGED, error);
  } else if (file) {
    add(state, &recording, file);
  } else {
    survey(state, &recording, input);
  }
  emheap_recording_free(&recording);
  emheap_free_loaded_profiles(earlier);
}

const char *emheap_merge(emheap_string request, emheap_merge_inputs inputs, emheap_writer *answer) {
  emheap_json json = emheap_json_parse(request, NULL);
  uint32_t count = emheap_json_index(emheap_json_member(json, "count"), UINT32_MAX, 0);
  merge_state state = {.inputs = inputs,
                       .named = emheap_json_index(emheap_json_member(json, "named"), UINT32_MAX, 0),
                       .result.fields.is_growth =
                           emheap_json_is_true(emheap_json_member(json, "growth"))};
  emheap_json_string(emheap_json_member(json, "labels"), &state.wanted_labels);
  for (uint32_t input = 0; input < count; input++) {
    visit(&state, input, NULL);
  }
  emheap_session_file *files = EMHEAP_ITEMS(emheap_session_file, state.files);
  count = EMHEAP_COUNT(emheap_session_file, state.files);
  emheap_choose_session_files(files, count);
  for (uint32_t i = 0; i < count; i++) {
    if (files[i].metrics[EMHEAP_HALFWAY] || files[i].metrics[EMHEAP_LAST]) {
      visit(&state, files[i].input, &files[i]);
    }
  }
  const char *error = emheap_write_merged(&state.result, answer);
  emheap_merged_free(&state.result);
  emheap_buffer_free(&state.wanted_labels);
  emheap_buffer_free(&state.files);
  return error;
}

#include "query/query.h"

#include <stdlib.h>

#include "import/hotkey_file.h"

static const struct {
  const char *name;
  emheap_handler *handle;
} HANDLERS[] = {
    {"diff", emheap_answer_diff},     {"survivors", emheap_answer_survivors},
    {"growth", emheap_answer_growth}, {"export", emheap_answer_export},
    {"tree", emheap_answer_tree},     {"changes", emheap_answer_changes},
    {"sizes", emheap_answer_sizes},   {"cohorts", emheap_answer_cohorts},
    {"space", emheap_answer_space},   {"effect", emheap_answer_effect},
    {"gauges", emheap_answer_gauges}, {"retainers", emheap_answer_retainers},
    {"path", emheap_answer_path},     {"blocks", emheap_answer_blocks},
    {"links", emheap_answer_links},   {"flame", emheap_answer_flame},
    {"totals", emheap_answer_totals}, {"meanSizes", emheap_answer_mean_sizes},
    {"sites", emheap_answer_sites},
};

static emheap_buffer files; // emheap_recording *

static void close_file(emheap_recording *recording) {
  emheap_recording_free(recording);
  free(recording);
}

const char *emheap_open_file(emheap_buffer bytes, emheap_writer *answer) {
  emheap_string text = {bytes.size > 0 ? (const char *)bytes.bytes : "", bytes.size};
  if (!emheap_has_signature(text)) {
    emheap_buffer converted = {0};
    const char *error =
        bytes.size > 0 ? emheap_convert_hotkey_file(text, &converted) : "it is empty";
    emheap_buffer_free(&bytes);
    if (error) {
      return error;
    }
    bytes = converted;
  }
  emheap_recording *recording = emheap_new_array(0, sizeof *recording);
  const char *error = emheap_recording_open(recording, bytes);
  if (error) {
    close_file(recording);
    return error;
  }
  emheap_append(&files, (const void *)&recording, sizeof(void *));
  emheap_put_summary(answer, recording);
  return NULL;
}

void emheap_close_files(void) {
  emheap_forget_graph();
  for (uint32_t i = 0; i < EMHEAP_COUNT(void *, files); i++) {
    close_file(EMHEAP_ITEMS(emheap_recording *, files)[i]);
  }
  emheap_buffer_free(&files);
  emheap_free_loaded_profiles();
}

static emheap_recording *file_of(emheap_json view) {
  uint32_t index =
      emheap_json_index(emheap_json_member(view, "file"), EMHEAP_COUNT(void *, files), 0);
  return EMHEAP_ITEMS(emheap_recording *, files)[index];
}

// Returns the flag if the list is there.
static uint8_t flag_frames(emheap_selection *selection, emheap_json list, uint8_t flag) {
  uint32_t count = selection->recording->model.profile.frames.added_count;
  EMHEAP_EACH(frame, list) {
    selection->frame_flags[emheap_json_index(frame, count + 1, 0)] |= flag;
  }
  return emheap_json_exists(list) ? flag : 0;
}

static emheap_view read_view(emheap_json view) {
  const emheap_recording *recording = file_of(view);
  const emheap_profile *profile = &recording->model.profile;
  emheap_json heap = emheap_json_member(view, "heap");
  emheap_selection selection = {
      .recording = recording,
      .heap = emheap_json_exists(heap)
                  ? emheap_json_index(heap, profile->heap_count, EMHEAP_NO_HEAP)
                  : EMHEAP_ALL_HEAPS,
      .frame_flags = emheap_new_array(profile->frames.added_count, sizeof(uint8_t))};
  selection.required |= flag_frames(&selection, emheap_json_member(view, "focus"), EMHEAP_FOCUS);
  selection.required |= flag_frames(&selection, emheap_json_member(view, "thread"), EMHEAP_THREAD);
  flag_frames(&selection, emheap_json_member(view, "ignore"), EMHEAP_IGNORE);
  uint32_t count = emheap_snapshot_count(recording);
  return (emheap_view){selection,
                       emheap_json_index(emheap_json_member(view, "snapshot"), count + 1, count)};
}

const char *emheap_answer(emheap_string text, emheap_writer *answer) {
  emheap_json json = emheap_json_parse(text, NULL);
  size_t which = 0;
  while (which < sizeof HANDLERS / sizeof *HANDLERS &&
         !emheap_json_equals(emheap_json_member(json, "ask"), HANDLERS[which].name)) {
    which++;
  }
  if (which == sizeof HANDLERS / sizeof *HANDLERS || files.size == 0) {
    return "the request makes no sense";
  }
  emheap_json view = emheap_json_member(json, "view");
  emheap_json base = emheap_json_member(json, "base");
  emheap_request request = {.json = json,
                            .answer = answer,
                            .recording = file_of(view),
                            .view = read_view(view),
                            .base = read_view(emheap_json_exists(base) ? base : view),
                            .metric = (emheap_metric)emheap_json_index(
                                emheap_json_member(json, "metric"), EMHEAP_METRIC_COUNT, 0)};
  request.base.snapshot = emheap_json_exists(base) ? request.base.snapshot : 0;
  const char *error = HANDLERS[which].handle(&request);
  free(request.view.selection.frame_flags);
  free(request.base.selection.frame_flags);
  return error;
}

// Keeps the open files, parses each request, and hands it to its question's handler.
#include "query/query.h"

#include <stdlib.h>

#include "import/open_file.h"
#include "query/handlers.h"

// Parallel to EMHEAP_QUESTION_NAMES.
#define HANDLER_OF(question) emheap_answer_##question,
static emheap_handler *const HANDLERS[] = {EMHEAP_EACH_QUESTION(HANDLER_OF)};

static emheap_buffer files; // emheap_recording *

static void close_file(emheap_recording *recording) {
  emheap_recording_free(recording);
  free(recording);
}

const char *emheap_open_file(emheap_buffer bytes, emheap_writer *answer) {
  emheap_recording *recording = emheap_new_array(0, sizeof *recording);
  const char *error = emheap_open_any_file(recording, bytes);
  if (error) {
    close_file(recording);
    return error;
  }
  emheap_append(&files, (const void *)&recording, sizeof(void *));
  emheap_put_summary(&(emheap_json_writer){.writer = answer}, recording);
  return NULL;
}

void emheap_close_files(void) {
  emheap_drop_cached_graph();
  for (uint32_t i = 0; i < EMHEAP_COUNT(void *, files); i++) {
    close_file(EMHEAP_ITEMS(emheap_recording *, files)[i]);
  }
  emheap_buffer_free(&files);
  emheap_free_loaded_profiles(0);
}

static emheap_recording *file_of(emheap_json view) {
  uint32_t index =
      emheap_json_index(emheap_json_member(view, "file"), EMHEAP_COUNT(void *, files), 0);
  return EMHEAP_ITEMS(emheap_recording *, files)[index];
}

// Sets `flag` on each frame in a list of ids. Returns `flag`, or 0 if the list is missing.
static uint8_t flag_frames(emheap_filter *filter, emheap_json list, uint8_t flag) {
  uint32_t count = filter->recording->model.profile.frames.added_count;
  EMHEAP_EACH(frame, list) { filter->frame_flags[emheap_json_index(frame, count + 1, 0)] |= flag; }
  return emheap_json_exists(list) ? flag : 0;
}

// The caller frees the filter's `frame_flags`.
static emheap_view read_view(emheap_json view) {
  const emheap_recording *recording = file_of(view);
  const emheap_profile *profile = &recording->model.profile;
  emheap_json heap = emheap_json_member(view, "heap");
  emheap_filter filter = {.recording = recording,
                          .heap = emheap_json_exists(heap)
                                      ? emheap_json_index(heap, profile->heap_count, EMHEAP_NO_HEAP)
                                      : EMHEAP_ALL_HEAPS,
                          .frame_flags =
                              emheap_new_array(profile->frames.added_count, sizeof(uint8_t))};
  filter.required |= flag_frames(&filter, emheap_json_member(view, "focus"), EMHEAP_FOCUS);
  filter.required |= flag_frames(&filter, emheap_json_member(view, "thread"), EMHEAP_THREAD);
  flag_frames(&filter, emheap_json_member(view, "ignore"), EMHEAP_IGNORE);
  flag_frames(&filter, emheap_json_member(view, "suppress"), EMHEAP_SUPPRESSED);
  flag_frames(&filter, emheap_json_member(view, "library"), EMHEAP_LIBRARY);
  uint32_t last = emheap_snapshot_count(recording);
  return (emheap_view){.filter = filter,
                       .snapshot =
                           emheap_json_index(emheap_json_member(view, "snapshot"), last + 1, last),
                       .is_from_uno = emheap_json_is_true(emheap_json_member(view, "isFromUno"))};
}

static emheap_handler *handler_of(emheap_json question) {
  for (size_t i = 0; i < sizeof HANDLERS / sizeof *HANDLERS; i++) {
    if (emheap_json_equals(question, EMHEAP_QUESTION_NAMES[i])) {
      return HANDLERS[i];
    }
  }
  return NULL;
}

const char *emheap_answer(emheap_string text, emheap_writer *answer) {
  emheap_json json = emheap_json_parse(text, NULL);
  emheap_handler *handle = handler_of(emheap_json_member(json, "ask"));
  if (!handle || files.size == 0) {
    return "the request makes no sense";
  }
  emheap_json view = emheap_json_member(json, "view");
  emheap_json base = emheap_json_member(json, "base");
  emheap_recording *other = file_of(emheap_json_exists(base) ? base : view);
  if (!other->merged.is_growth != !file_of(view)->merged.is_growth) {
    return "only one of the two files holds growth. Merge both with --growth, or neither";
  }
  emheap_request request = {.json = json,
                            .answer = &(emheap_json_writer){.writer = answer},
                            .recording = file_of(view),
                            .view = read_view(view),
                            .base = read_view(emheap_json_exists(base) ? base : view)};
  request.base.snapshot = emheap_json_exists(base) ? request.base.snapshot : 0;
  request.metric = (emheap_metric)emheap_request_index(&request, "metric", EMHEAP_METRIC_COUNT,
                                                       EMHEAP_LIVE_BYTES);
  // Two merges seldom have the same number of sessions, so their sums cannot be compared.
  request.recording->is_per_session = other->is_per_session = other != request.recording;
  const char *error = handle(&request);
  free(request.view.filter.frame_flags);
  free(request.base.filter.frame_flags);
  return error;
}

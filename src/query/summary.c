// The answer to opening a file: its header, heaps, gauges, snapshots and frames.
// js/analysis/profile-file.js says what each member means.
#include <stdio.h>

#include "analyze/notes.h"
#include "base/interner.h"
#include "query/handlers.h"

static void put_snapshot(emheap_json_writer *answer, const emheap_recording *recording,
                         uint32_t number) {
  const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, number);
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_number(answer, "number", number);
  if (entry->is_mark) {
    emheap_json_put_string(answer, "label", emheap_recorded_text(recording, entry->fields.label));
  }
  emheap_json_put_number(answer, "microseconds", (double)entry->fields.microseconds);
  emheap_json_put_number(answer, "highestBytes", (double)entry->fields.max_live_bytes);
  if (entry->graph_size) {
    emheap_json_put_bool(answer, "hasGraph", true);
  }
  emheap_json_begin_array(answer, "counters");
  for (uint32_t i = 0; i < entry->fields.counters.count; i++) {
    emheap_json_put_number(answer, NULL, (double)entry->fields.counters.values[i]);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
}

static emheap_display_kind kind_of(emheap_function function) {
  switch (function.role) {
  case EMHEAP_ROLE_PLAIN:
    return emheap_is_library_name(emheap_text_string(function.name)) ? EMHEAP_KIND_LIBRARY
                                                                     : EMHEAP_KIND_WASM;
  case EMHEAP_ROLE_ALLOCATOR:
    return EMHEAP_KIND_ALLOCATOR;
  case EMHEAP_ROLE_SCRIPT:
    return EMHEAP_KIND_SCRIPT;
  case EMHEAP_ROLE_PLACEHOLDER:
    return EMHEAP_KIND_MARKER;
  case EMHEAP_ROLE_THREAD:
    return EMHEAP_KIND_THREAD;
  case EMHEAP_ROLE_HEAP:
    return EMHEAP_KIND_HEAP;
  case EMHEAP_ROLE_WRAPPER: // The reader leaves these three out of every stack.
  case EMHEAP_ROLE_TRAMPOLINE:
  case EMHEAP_ROLE_PROFILER:
    break;
  }
  return EMHEAP_KIND_WASM;
}

// Commands print this object as it stands, so its keys are public.
static void put_frame(emheap_json_writer *answer, emheap_frame frame, emheap_function function) {
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_string(answer, "name", emheap_text_string(function.name));
  emheap_json_put_string(answer, "kind",
                         emheap_string_of(EMHEAP_DISPLAY_KIND_NAMES[kind_of(function)]));
  if (frame.file.size) {
    emheap_json_put_string(answer, "file", emheap_text_string(frame.file));
  }
  if (frame.line) {
    emheap_json_put_number(answer, "line", frame.line);
  }
  if (function.column) {
    emheap_json_put_number(answer, "column", function.column);
  }
  emheap_json_end_object(answer);
}

static emheap_function function_of(const emheap_frames *frames, uint32_t frame) {
  return emheap_frames_function(frames, emheap_frames_frame(frames, frame).function);
}

// Whether a frame says that its stack lacks some wasm frames. Files tell the placeholders apart by
// name alone, and a hotkey file does not even give them their role.
static bool marks_truncation(const emheap_profile *profile, uint32_t frame) {
  emheap_string name = emheap_text_string(function_of(&profile->frames, frame).name);
  for (int placeholder = 0; placeholder < EMHEAP_PLACEHOLDER_COUNT; placeholder++) {
    emheap_function known = function_of(&profile->frames, profile->placeholders[placeholder]);
    if (emheap_string_equals(name, emheap_text_string(known.name))) {
      return placeholder != EMHEAP_PLACEHOLDER_NO_CALLERS;
    }
  }
  return false;
}

static void put_frames(emheap_json_writer *answer, const emheap_profile *profile) {
  const emheap_frames *frames = &profile->frames;
  emheap_json_begin_array(answer, "frames");
  // Id 0 stands for no frame.
  put_frame(answer, (emheap_frame){0}, (emheap_function){.name = {.bytes = ""}});
  for (uint32_t id = 1; id <= frames->added_count; id++) {
    put_frame(answer, emheap_frames_frame(frames, id), function_of(frames, id));
  }
  emheap_json_end_array(answer);
  emheap_json_begin_array(answer, "truncationFrames");
  for (uint32_t id = 1; id <= frames->added_count; id++) {
    if (marks_truncation(profile, id)) {
      emheap_json_put_number(answer, NULL, id);
    }
  }
  emheap_json_end_array(answer);
}

// The ids of the builds whose raw names are left.
static void put_missing_symbols(emheap_json_writer *answer, const emheap_frames *frames) {
  emheap_interner ids = {0};
  emheap_json_begin_array(answer, "missingSymbols");
  for (uint32_t i = 0; i < frames->added_count; i++) {
    emheap_string name = emheap_text_string(emheap_frames_added(frames, i)->function.name);
    uint32_t known = ids.count;
    if (emheap_raw_number(name, EMHEAP_RAW_FRAME_MARK) &&
        emheap_intern(&ids, name.bytes, EMHEAP_BUILD_ID_SIZE) > known) {
      emheap_json_put_string(answer, NULL, (emheap_string){name.bytes, EMHEAP_BUILD_ID_SIZE});
    }
  }
  emheap_json_end_array(answer);
  emheap_interner_free(&ids);
}

static void put_origin(emheap_json_writer *answer, emheap_origin origin) {
  char session[sizeof "0123456789abcdef"];
  (void)snprintf(session, sizeof session, "%016llx", (unsigned long long)origin.session);
  emheap_json_begin_object(answer, "origin");
  emheap_json_put_string(answer, "session", emheap_string_of(origin.session ? session : ""));
  emheap_json_put_string(answer, "buildId", origin.build_id);
  emheap_json_put_bool(answer, "isChange", origin.is_change);
  emheap_json_begin_array(answer, "labels");
  for (emheap_user_label label; emheap_next_label(&origin.labels, &label);) {
    emheap_json_begin_array(answer, NULL);
    emheap_json_put_string(answer, NULL, label.name);
    emheap_json_put_string(answer, NULL, label.value);
    emheap_json_end_array(answer);
  }
  emheap_json_end_array(answer);
  emheap_json_end_object(answer);
}

void emheap_put_summary(emheap_json_writer *answer, const emheap_recording *recording) {
  const emheap_profile *profile = &recording->model.profile;
  emheap_json_begin_object(answer, NULL);
  emheap_json_put_number(answer, "version", recording->version);
  emheap_json_put_number(answer, "startTime", (double)recording->header.start_time);
  emheap_json_put_number(answer, "sampleBytes", (double)emheap_sample_interval_of(recording));
  emheap_json_put_number(answer, "sessions", (double)recording->merged.sessions);
  emheap_json_put_bool(answer, "isGrowth", recording->merged.is_growth != 0);
  emheap_json_put_number(answer, "knownMetrics", recording->header.known_metrics);
  emheap_json_put_bool(answer, "cutOff", emheap_is_cut_off(recording));
  emheap_json_put_string(answer, "settings",
                         emheap_recorded_text(recording, recording->header.settings));
  put_origin(answer, emheap_origin_at(recording, emheap_snapshot_count(recording)));

  // For each heap, the frame that holds its name. malloc's heap has none.
  emheap_json_begin_array(answer, "heaps");
  for (uint32_t heap = 0; heap < profile->heap_count; heap++) {
    emheap_json_put_number(answer, NULL, heap > 0 ? profile->heaps[heap].frame : 0);
  }
  emheap_json_end_array(answer);

  emheap_json_begin_array(answer, "gauges");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_text, recording->gauges); i++) {
    emheap_text id = EMHEAP_ITEMS(emheap_text, recording->gauges)[i];
    emheap_json_put_string(answer, NULL, emheap_recorded_text(recording, id));
  }
  emheap_json_end_array(answer);

  emheap_json_begin_array(answer, "snapshots");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    put_snapshot(answer, recording, number);
  }
  emheap_json_end_array(answer);

  put_frames(answer, profile);
  put_missing_symbols(answer, &profile->frames);
  emheap_json_put_bool(answer, "wasResolved", recording->was_resolved);
  emheap_json_end_object(answer);
}

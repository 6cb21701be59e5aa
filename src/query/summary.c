// What a file is, its snapshots and its frames.
#include "query/query.h"

static void put_snapshot(emheap_writer *answer, const emheap_recording *recording,
                         uint32_t number) {
  const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, number);
  emheap_put_figure(answer, "{\"number\":", number);
  if (entry->is_mark) {
    emheap_put_string(answer, ",\"label\":", emheap_span_string(recording, entry->label));
  }
  emheap_put_figure(answer, ",\"microseconds\":", (double)entry->moment.microseconds);
  emheap_put_figure(answer, ",\"highestBytes\":", (double)entry->moment.highest);
  emheap_put(answer, entry->graph_size ? ",\"hasGraph\":true" : "");
  double counters[EMHEAP_MOST_COUNTERS];
  for (uint32_t i = 0; i < entry->moment.counter_count; i++) {
    counters[i] = (double)entry->moment.counters[i];
  }
  emheap_put_figures(answer, ",\"counters\":", counters, entry->moment.counter_count);
  emheap_put(answer, "}");
}

static void put_frame(emheap_writer *answer, const emheap_frames *frames, uint32_t id) {
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_function function = emheap_frames_function(frames, frame.function);
  emheap_put_string(answer, ",[", emheap_text_string(function.name));
  emheap_put_string(answer, ",", emheap_text_string(frame.file));
  emheap_put_figure(answer, ",", frame.line);
  emheap_put_figure(answer, ",", function.column);
  emheap_put_figure(answer, ",", function.role);
  emheap_put_figure(answer, ",",
                    function.role == EMHEAP_ROLE_PLAIN &&
                        emheap_is_library_name(emheap_text_string(function.name)));
  emheap_put(answer, "]");
}

void emheap_put_summary(emheap_writer *answer, const emheap_recording *recording) {
  const emheap_profile *profile = &recording->model.profile;
  emheap_put_figure(answer, "{\"version\":", recording->version);
  emheap_put_figure(answer, ",\"startTime\":", (double)recording->start_time);
  emheap_put_figure(answer, ",\"sampleBytes\":", (double)profile->sample_interval);
  emheap_put_figure(answer, ",\"knownMetrics\":", recording->known_metrics);
  emheap_put_figure(answer, ",\"cutOff\":", recording->cut_off);
  emheap_put_string(answer, ",\"settings\":", emheap_span_string(recording, recording->settings));
  emheap_put(answer, ",\"heaps\":[0");
  for (uint32_t heap = 1; heap < profile->heap_count; heap++) {
    emheap_put_figure(answer, ",", profile->heaps[heap].frame);
  }
  emheap_put(answer, "],\"gauges\":[");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_span, recording->gauges); i++) {
    emheap_put_string(
        answer, i > 0 ? "," : "",
        emheap_span_string(recording, EMHEAP_ITEMS(emheap_span, recording->gauges)[i]));
  }
  emheap_put(answer, "],\"snapshots\":[");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    emheap_put(answer, number > 1 ? "," : "");
    put_snapshot(answer, recording, number);
  }
  emheap_put(answer, "],\"frames\":[[\"\",\"\",0,0,0]");
  for (uint32_t id = 1; id <= profile->frames.added_count; id++) {
    put_frame(answer, &profile->frames, id);
  }
  emheap_put(answer, "]}");
}

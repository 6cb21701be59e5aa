#include "recording/recorder.h"

#include <string.h>

// What a record's content is made from.
typedef struct {
  const emheap_recorder *recorder;
  const emheap_profile *profile;
  uint32_t id;
  const void *more;
} subject;

static bool put(const emheap_recorder *recorder, emheap_record_kind kind, emheap_content content,
                uint32_t id, const void *more) {
  return emheap_put_record(recorder->writer, kind, content,
                           &(subject){recorder, recorder->profile, id, more}, recorder->has_room);
}

static void put_string(emheap_writer *writer, emheap_string text) {
  emheap_put_varint(writer, text.size);
  emheap_put_bytes(writer, text.bytes, text.size);
}

static void put_raw_text(emheap_writer *writer, const emheap_frames *frames, emheap_text text) {
  emheap_put_varint(writer, text.size);
  while (text.size > 0) {
    char window[128];
    emheap_put_bytes(writer, window, emheap_frames_read_text(frames, &text, window, sizeof window));
  }
}

static void emheap_put_header(emheap_writer *writer, const void *context) {
  const subject *of = context;
  const emheap_recording_header *header = of->more;
  emheap_put_varint(writer, header->start_time);
  emheap_put_varint(writer, of->profile->sample_interval);
  emheap_put_varint(writer, header->known_metrics);
  put_string(writer, header->settings);
}

void emheap_record_header(emheap_recorder *recorder, const emheap_recording_header *header) {
  emheap_put(recorder->writer, EMHEAP_SIGNATURE);
  emheap_put_word(recorder->writer, EMHEAP_FORMAT_VERSION);
  put(recorder, EMHEAP_RECORD_HEADER, emheap_put_header, 0, header);
  recorder->node_count = 1;
  recorder->heap_count = 1;
}

static void emheap_put_function(emheap_writer *writer, const void *context) {
  const subject *of = context;
  emheap_function function = emheap_frames_function(&of->profile->frames, of->id);
  emheap_put_varint(writer, of->id);
  emheap_put_varint(writer, function.role);
  put_raw_text(writer, &of->profile->frames, function.name);
  put_raw_text(writer, &of->profile->frames, function.file);
  emheap_put_varint(writer, function.line);
  emheap_put_varint(writer, function.column);
}

static void emheap_put_frame(emheap_writer *writer, const void *context) {
  const subject *of = context;
  emheap_frame frame = emheap_frames_frame(&of->profile->frames, of->id);
  emheap_text own = emheap_frames_function(&of->profile->frames, frame.function).file;
  bool same_file = own.bytes == frame.file.bytes && own.offset == frame.file.offset &&
                   own.size == frame.file.size;
  emheap_put_varint(writer, of->id);
  emheap_put_varint(writer, frame.function);
  emheap_put_varint(writer, frame.inlined_into);
  put_raw_text(writer, &of->profile->frames, same_file ? (emheap_text){0} : frame.file);
  emheap_put_varint(writer, frame.line);
}

static bool define(const emheap_recorder *recorder, emheap_id_set *recorded,
                   emheap_record_kind kind, emheap_content content, uint32_t id) {
  if (!emheap_id_set_has(recorded, id) && !put(recorder, kind, content, id, NULL)) {
    return false;
  }
  emheap_id_set_add(recorded, id);
  return true;
}

// What it was inlined into comes first.
static bool define_frame(const emheap_recorder *recorder, uint32_t wanted) {
  emheap_frames *frames = &recorder->profile->frames;
  while (!emheap_id_set_has(&frames->recorded_frames, wanted)) {
    uint32_t id = wanted;
    emheap_frame frame = emheap_frames_frame(frames, id);
    while (frame.inlined_into && !emheap_id_set_has(&frames->recorded_frames, frame.inlined_into)) {
      id = frame.inlined_into;
      frame = emheap_frames_frame(frames, id);
    }
    if (!define(recorder, &frames->recorded_functions, EMHEAP_RECORD_FUNCTION, emheap_put_function,
                frame.function) ||
        !define(recorder, &frames->recorded_frames, EMHEAP_RECORD_FRAME, emheap_put_frame, id)) {
      return false;
    }
  }
  return true;
}

static void emheap_put_nodes(emheap_writer *writer, const void *context) {
  const subject *of = context;
  for (uint32_t id = of->recorder->node_count; id < of->profile->tree.count; id++) {
    const emheap_node *node = emheap_call_tree_node(&of->profile->tree, id);
    emheap_put_varint(writer, id - node->parent);
    emheap_put_varint(writer, node->frame);
  }
}

static void emheap_put_heap(emheap_writer *writer, const void *context) {
  emheap_put_varint(writer, ((const subject *)context)->id);
}

static void emheap_put_stacks(emheap_writer *writer, const void *context) {
  const subject *of = context;
  for (uint32_t id = of->recorder->stack_count + 1; id <= of->profile->stacks.stack_count; id++) {
    const emheap_stack_stats *stack = emheap_stack_stats_at(&of->profile->stacks, id);
    emheap_put_varint(writer, stack->node);
    emheap_put_varint(writer, stack->heap);
  }
}

static void emheap_put_growths(emheap_writer *writer, const void *context) {
  const subject *of = context;
  for (uint32_t i = of->recorder->growth_count; i < of->profile->memory_growth_count; i++) {
    const emheap_memory_growth *growth = emheap_memory_growth_at(of->profile, i);
    emheap_put_varint(writer, growth->microseconds);
    emheap_put_varint(writer, growth->before);
    emheap_put_varint(writer, growth->after);
    emheap_put_varint(writer, growth->request);
    emheap_put_varint(writer, growth->stack);
  }
}

// Sends the items from `*sent` up to `count`, if there are any.
static bool catch_up(emheap_recorder *recorder, emheap_record_kind kind, emheap_content content,
                     uint32_t *sent, uint32_t count) {
  if (*sent < count && !put(recorder, kind, content, 0, NULL)) {
    return false;
  }
  *sent = count;
  return true;
}

static bool record_tables(emheap_recorder *recorder) {
  const emheap_profile *profile = recorder->profile;
  for (; recorder->heap_count < profile->heap_count; recorder->heap_count++) {
    uint32_t frame = profile->heaps[recorder->heap_count].frame;
    if (!define_frame(recorder, frame) ||
        !put(recorder, EMHEAP_RECORD_HEAP, emheap_put_heap, frame, NULL)) {
      return false;
    }
  }
  for (uint32_t id = recorder->node_count; id < profile->tree.count; id++) {
    if (!define_frame(recorder, emheap_call_tree_node(&profile->tree, id)->frame)) {
      return false;
    }
  }
  return catch_up(recorder, EMHEAP_RECORD_NODES, emheap_put_nodes, &recorder->node_count,
                  profile->tree.count) &&
         catch_up(recorder, EMHEAP_RECORD_STACKS, emheap_put_stacks, &recorder->stack_count,
                  profile->stacks.stack_count) &&
         catch_up(recorder, EMHEAP_RECORD_GROWTH, emheap_put_growths, &recorder->growth_count,
                  profile->memory_growth_count);
}

static void emheap_put_raw(emheap_writer *writer, const void *context) {
  const emheap_string *content = ((const subject *)context)->more;
  emheap_put_bytes(writer, content->bytes, content->size);
}

static bool record_gauges(emheap_recorder *recorder, const emheap_new_snapshot *snapshot) {
  for (; recorder->gauge_count < snapshot->gauge_count; recorder->gauge_count++) {
    emheap_string name = snapshot->gauge_name(recorder->gauge_count + 1);
    if (!put(recorder, EMHEAP_RECORD_GAUGE, emheap_put_raw, 0, &name)) {
      return false;
    }
  }
  return true;
}

static int emheap_record_piece(void *recorder, const void *bytes, size_t size) {
  return !put(recorder, EMHEAP_RECORD_GRAPH, emheap_put_raw, 0, &(emheap_string){bytes, size});
}

static bool record_graph(emheap_recorder *recorder, const emheap_new_snapshot *snapshot) {
  static char buffer[4096];
  emheap_writer pieces = {.sink = emheap_record_piece,
                          .context = recorder,
                          .buffer = buffer,
                          .capacity = sizeof buffer};
  if (snapshot->put_graph) {
    snapshot->put_graph(&pieces);
  }
  return emheap_writer_flush(&pieces);
}

static void emheap_put_deaths(emheap_writer *writer, const void *context) {
  const emheap_ages *ages = &((const subject *)context)->profile->ages;
  emheap_put_varint(writer, ages->incomplete);
  for (uint32_t i = 0; i < ages->death_count; i++) {
    const emheap_deaths *deaths = emheap_ages_deaths(ages, i);
    emheap_put_varint(writer, deaths->stack);
    emheap_put_varint(writer, deaths->interval);
    emheap_put_varint(writer, deaths->weight.bytes);
    emheap_put_varint(writer, deaths->weight.blocks);
  }
}

static uint64_t *recorded_metrics(const emheap_profile *profile, uint32_t stack) {
  return emheap_vector_item(&profile->recorded_metrics, stack - 1, sizeof(emheap_metrics));
}

static void put_size_changes(emheap_writer *writer, const emheap_new_snapshot *snapshot) {
  uint64_t last_key = 0;
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    uint64_t key = 1 + heap * EMHEAP_CELLS_IN_HEAP;
    for (int i = 0; snapshot->sizes[heap] && i < EMHEAP_SIZE_CLASSES; i++) {
      emheap_weight allocated = snapshot->sizes[heap]->classes[i].allocated;
      emheap_weight freed = snapshot->sizes[heap]->classes[i].freed;
      emheap_put_cell(writer, &last_key, (emheap_cell){key++, allocated.bytes});
      emheap_put_cell(writer, &last_key, (emheap_cell){key++, allocated.blocks});
      emheap_put_cell(writer, &last_key, (emheap_cell){key++, freed.bytes});
      emheap_put_cell(writer, &last_key, (emheap_cell){key++, freed.blocks});
    }
  }
  emheap_put_varint(writer, 0);
}

static void put_changes(emheap_writer *writer, uint64_t *last_key, uint64_t first_key,
                        const uint64_t *now, const uint64_t *before, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (now[i] != before[i]) {
      emheap_put_cell(writer, last_key, (emheap_cell){first_key + i, now[i] - before[i]});
    }
  }
}

static void put_breakdown_changes(emheap_writer *writer, const emheap_recorder *recorder,
                                  const emheap_new_snapshot *snapshot) {
  uint64_t last_key = 0;
  for (uint32_t stack = 1; stack <= recorder->stack_count; stack++) {
    const emheap_heap_effects *effects = emheap_heap_effects_of(recorder->profile, stack);
    put_changes(writer, &last_key, (uint64_t)stack * EMHEAP_HEAP_EFFECT_COUNT, effects->now,
                effects->recorded, EMHEAP_HEAP_EFFECT_COUNT);
  }
  emheap_put_varint(writer, 0);
  put_changes(writer, &(uint64_t){0}, 1, snapshot->space->figures, recorder->space->figures,
              EMHEAP_BREAKDOWN_FIGURES);
  emheap_put_varint(writer, 0);
  last_key = 0;
  for (uint32_t gauge = 1; gauge <= snapshot->gauge_count; gauge++) {
    emheap_put_cell(writer, &last_key,
                    (emheap_cell){gauge, (uint64_t)snapshot->gauge_change(gauge)});
  }
  emheap_put_varint(writer, 0);
}

static void emheap_put_snapshot(emheap_writer *writer, const void *context) {
  const subject *of = context;
  const emheap_new_snapshot *snapshot = of->more;
  emheap_put_varint(writer, snapshot->moment.microseconds);
  put_string(writer, snapshot->label);
  emheap_put_moment_figures(writer, &snapshot->moment);
  uint64_t last_key = 0;
  for (uint32_t stack = 1; stack <= of->recorder->stack_count; stack++) {
    emheap_metrics now = emheap_stack_metrics(&of->profile->stacks, stack);
    put_changes(writer, &last_key, (uint64_t)stack * EMHEAP_METRIC_COUNT, now.metrics,
                recorded_metrics(of->profile, stack), EMHEAP_METRIC_COUNT);
  }
  emheap_put_varint(writer, 0);
  put_size_changes(writer, snapshot);
  if (snapshot->space) {
    put_breakdown_changes(writer, of->recorder, snapshot);
  }
}

bool emheap_record_snapshot(emheap_recorder *recorder, const emheap_new_snapshot *snapshot) {
  const emheap_profile *profile = recorder->profile;
  bool has_deaths = snapshot->kind == EMHEAP_RECORD_MARK &&
                    (profile->ages.death_count > 0 || profile->ages.incomplete);
  if ((profile->ready && !record_tables(recorder)) || !record_gauges(recorder, snapshot) ||
      !record_graph(recorder, snapshot) ||
      (has_deaths && !put(recorder, EMHEAP_RECORD_DEATHS, emheap_put_deaths, 0, NULL)) ||
      !put(recorder, snapshot->kind, emheap_put_snapshot, 0, snapshot)) {
    return false;
  }
  for (uint32_t stack = 1; stack <= recorder->stack_count; stack++) {
    emheap_metrics now = emheap_stack_metrics(&profile->stacks, stack);
    memcpy(recorded_metrics(profile, stack), now.metrics, sizeof now.metrics);
    emheap_heap_effects *effects = emheap_heap_effects_of(profile, stack);
    memcpy(effects->recorded, effects->now, sizeof effects->now);
  }
  if (snapshot->space) {
    *recorder->space = *snapshot->space;
  }
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    if (snapshot->sizes[heap]) {
      memset(snapshot->sizes[heap], 0, sizeof(emheap_size_histogram));
    }
  }
  return true;
}

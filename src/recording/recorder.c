#include "recording/recorder.h"

#include <string.h>

#include "recording/lists.h"

// The context of each emheap_content function in this file.
typedef struct {
  const emheap_recorder *recorder;
  const emheap_profile *profile;
  emheap_source site_texts; // the names and paths in the site table
  uint32_t id;              // of the function or frame, in a record that is about one
  const void *data;         // what else that kind of record needs
} record_context;

static void emheap_read_site_text(const void *frames, uint64_t at, void *to, size_t size) {
  emheap_text text = {.offset = (uint32_t)at, .size = (uint32_t)size};
  emheap_frames_read_text(frames, &text, to, text.size);
}

// False when there was no room for the record. So it is with each function below that gives a bool.
static bool put(const emheap_recorder *recorder, emheap_record_kind kind, emheap_content content,
                uint32_t id, const void *data) {
  record_context context = {
      .recorder = recorder,
      .profile = recorder->profile,
      .site_texts = {.read = emheap_read_site_text, .context = &recorder->profile->frames},
      .id = id,
      .data = data};
  return emheap_put_record(recorder->writer, kind, content, &context, recorder->has_room);
}

static void emheap_put_header(emheap_writer *writer, const void *context) {
  emheap_put_header_fields(writer, ((const record_context *)context)->data, NULL);
}

void emheap_record_header(emheap_recorder *recorder, emheap_header_fields header) {
  header.sample_interval = recorder->profile->sample_interval;
  emheap_put_file_start(recorder->writer);
  put(recorder, EMHEAP_RECORD_HEADER, emheap_put_header, 0, &header);
  // The root node and malloc's heap are in every recording, and need no record.
  recorder->node_count = 1;
  recorder->heap_count = 1;
}

static void emheap_put_origin(emheap_writer *writer, const void *context) {
  emheap_put_origin_fields(writer, ((const record_context *)context)->data, NULL);
}

void emheap_record_origin(emheap_recorder *recorder, const emheap_origin *origin) {
  put(recorder, EMHEAP_RECORD_ORIGIN, emheap_put_origin, 0,
      &(emheap_origin_fields){.session = origin->session,
                              .build_id = emheap_text_field_of(origin->build_id),
                              .is_change = origin->is_change,
                              .is_trimmed = origin->is_trimmed});
}

static void emheap_put_function(emheap_writer *writer, const void *context) {
  const record_context *of = context;
  emheap_function function = emheap_frames_function(&of->profile->frames, of->id);
  emheap_function_fields fields = {.id = of->id,
                                   .role = function.role,
                                   .name = function.name,
                                   .file = function.file,
                                   .line = function.line,
                                   .column = function.column};
  emheap_put_function_fields(writer, &fields, &of->site_texts);
}

static void emheap_put_frame(emheap_writer *writer, const void *context) {
  const record_context *of = context;
  emheap_frame frame = emheap_frames_frame(&of->profile->frames, of->id);
  emheap_text own = emheap_frames_function(&of->profile->frames, frame.function).file;
  bool same_file = own.bytes == frame.file.bytes && own.offset == frame.file.offset &&
                   own.size == frame.file.size;
  emheap_frame_fields fields = {.id = of->id,
                                .function = frame.function,
                                .inlined_into = frame.inlined_into,
                                .file = same_file ? (emheap_text){0} : frame.file,
                                .line = frame.line,
                                .column = frame.column};
  emheap_put_frame_fields(writer, &fields, &of->site_texts);
}

// Writes the record of a function or a frame, unless its id is in `recorded` already.
static bool define(const emheap_recorder *recorder, emheap_id_set *recorded,
                   emheap_record_kind kind, emheap_content content, uint32_t id) {
  if (!emheap_id_set_has(recorded, id) && !put(recorder, kind, content, id, NULL)) {
    return false;
  }
  emheap_id_set_add(recorded, id);
  return true;
}

// Defines a frame, after its function and the frames that it is inlined into.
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
  const record_context *of = context;
  for (uint32_t id = of->recorder->node_count; id < of->profile->tree.count; id++) {
    const emheap_node *node = emheap_call_tree_node(&of->profile->tree, id);
    emheap_node_fields fields = {.parent_distance = id - node->parent, .frame = node->frame};
    emheap_put_node_fields(writer, &fields, NULL);
  }
}

static void emheap_put_heap(emheap_writer *writer, const void *context) {
  emheap_heap_fields fields = {.frame = ((const record_context *)context)->id};
  emheap_put_heap_fields(writer, &fields, NULL);
}

static void emheap_put_thread(emheap_writer *writer, const void *context) {
  emheap_put_thread_fields(writer, ((const record_context *)context)->data, NULL);
}

bool emheap_record_thread_name(emheap_recorder *recorder, uint32_t function, emheap_string name) {
  emheap_thread_fields fields = {.function = function, .name = emheap_text_field_of(name)};
  return put(recorder, EMHEAP_RECORD_THREAD, emheap_put_thread, 0, &fields);
}

static void emheap_put_stacks(emheap_writer *writer, const void *context) {
  const record_context *of = context;
  for (uint32_t id = of->recorder->stack_count + 1; id <= of->profile->stacks.stack_count; id++) {
    const emheap_stack_stats *stack = emheap_stack_stats_at(&of->profile->stacks, id);
    emheap_stack_fields fields = {.node = stack->node, .heap = stack->heap};
    emheap_put_stack_fields(writer, &fields, NULL);
  }
}

static void emheap_put_growths(emheap_writer *writer, const void *context) {
  const record_context *of = context;
  for (uint32_t i = of->recorder->growth_count; i < of->profile->memory_growth_count; i++) {
    const emheap_memory_growth *growth = emheap_memory_growth_at(of->profile, i);
    emheap_growth_fields fields = {.microseconds = growth->microseconds,
                                   .before = growth->before,
                                   .after = growth->after,
                                   .request = growth->request,
                                   .stack = growth->stack};
    emheap_put_growth_fields(writer, &fields, NULL);
  }
}

static void emheap_put_realloc(emheap_writer *writer, const void *context) {
  const emheap_moving_realloc *moved = &((const record_context *)context)->profile->moving_realloc;
  emheap_realloc_fields fields = {.old_size = moved->old_size,
                                  .new_size = moved->new_size,
                                  .held_bytes = moved->held_bytes,
                                  .stack = moved->stack};
  emheap_put_realloc_fields(writer, &fields, NULL);
}

static bool record_moving_realloc(emheap_recorder *recorder) {
  uint64_t held_bytes = recorder->profile->moving_realloc.held_bytes;
  if (held_bytes > recorder->realloc_held_bytes &&
      !put(recorder, EMHEAP_RECORD_REALLOC, emheap_put_realloc, 0, NULL)) {
    return false;
  }
  recorder->realloc_held_bytes = held_bytes;
  return true;
}

static void emheap_put_bad_free(emheap_writer *writer, const void *context) {
  const emheap_bad_free *bad = ((const record_context *)context)->data;
  emheap_bad_free_fields fields = {
      .node = bad->node, .first_node = bad->first_node, .stack = bad->stack, .count = bad->count};
  emheap_put_bad_free_fields(writer, &fields, NULL);
}

static bool record_bad_frees(emheap_recorder *recorder) {
  for (uint32_t i = 0; i < recorder->profile->bad_free_count; i++) {
    emheap_bad_free *bad = &recorder->profile->bad_frees[i];
    if (bad->count > 0 && !put(recorder, EMHEAP_RECORD_BAD_FREE, emheap_put_bad_free, 0, bad)) {
      return false;
    }
    bad->count = 0;
  }
  return true;
}

// Writes one record with a table's items from `*recorded` up to `count`, if there are any.
static bool record_new_items(emheap_recorder *recorder, emheap_record_kind kind,
                             emheap_content content, uint32_t *recorded, uint32_t count) {
  if (*recorded < count && !put(recorder, kind, content, 0, NULL)) {
    return false;
  }
  *recorded = count;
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
  return record_new_items(recorder, EMHEAP_RECORD_NODES, emheap_put_nodes, &recorder->node_count,
                          profile->tree.count) &&
         record_new_items(recorder, EMHEAP_RECORD_STACKS, emheap_put_stacks, &recorder->stack_count,
                          profile->stacks.stack_count) &&
         record_new_items(recorder, EMHEAP_RECORD_GROWTH, emheap_put_growths,
                          &recorder->growth_count, profile->memory_growth_count) &&
         record_moving_realloc(recorder) && record_bad_frees(recorder);
}

static void emheap_put_plain_bytes(emheap_writer *writer, const void *context) {
  const emheap_string *content = ((const record_context *)context)->data;
  emheap_put_bytes(writer, content->bytes, content->size);
}

bool emheap_record_labels(emheap_recorder *recorder, emheap_string labels) {
  return put(recorder, EMHEAP_RECORD_LABELS, emheap_put_plain_bytes, 0, &labels);
}

static bool record_gauges(emheap_recorder *recorder, const emheap_new_snapshot *snapshot) {
  for (; recorder->gauge_count < snapshot->gauge_count; recorder->gauge_count++) {
    emheap_string name = snapshot->gauge_name(recorder->gauge_count + 1);
    if (!put(recorder, EMHEAP_RECORD_GAUGE, emheap_put_plain_bytes, 0, &name)) {
      return false;
    }
  }
  return true;
}

// A sink. The graph is not measured first, as other contents are, so it is written in pieces.
static int emheap_record_graph_piece(void *recorder, const void *bytes, size_t size) {
  return !put(recorder, EMHEAP_RECORD_GRAPH, emheap_put_plain_bytes, 0,
              &(emheap_string){bytes, size});
}

static bool record_graph(emheap_recorder *recorder, const emheap_new_snapshot *snapshot) {
  static char buffer[4096];
  emheap_writer pieces = {.sink = emheap_record_graph_piece,
                          .context = recorder,
                          .buffer = buffer,
                          .capacity = sizeof buffer};
  if (snapshot->put_graph) {
    snapshot->put_graph(&pieces);
  }
  return emheap_writer_flush(&pieces);
}

static void emheap_put_deaths(emheap_writer *writer, const void *context) {
  const emheap_ages *ages = &((const record_context *)context)->profile->ages;
  emheap_put_ages_fields(writer, &(emheap_ages_fields){.incomplete = ages->incomplete}, NULL);
  for (uint32_t i = 0; i < ages->death_count; i++) {
    const emheap_deaths *deaths = emheap_ages_deaths(ages, i);
    emheap_deaths_fields fields = {.stack = deaths->stack,
                                   .interval = deaths->interval,
                                   .bytes = deaths->weight.bytes,
                                   .blocks = deaths->weight.blocks};
    emheap_put_deaths_fields(writer, &fields, NULL);
  }
}

static uint64_t *recorded_metrics(const emheap_profile *profile, uint32_t stack) {
  return emheap_vector_item(&profile->recorded_metrics, stack - 1, sizeof(emheap_metrics));
}

// Writes the cells in which one row differs from what it was before.
static void put_changes(emheap_list_writer *list, uint64_t first_key, const uint64_t *now,
                        const uint64_t *before, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (now[i] != before[i]) {
      emheap_put_cell(list, (emheap_cell){first_key + i, now[i] - before[i]});
    }
  }
}

static void put_metric_changes(emheap_list_writer *list, const emheap_recorder *recorder) {
  for (uint32_t stack = 1; stack <= recorder->stack_count; stack++) {
    emheap_metrics now = emheap_stack_metrics(&recorder->profile->stacks, stack);
    put_changes(list, emheap_row_key(EMHEAP_LIST_OF_METRICS, stack - 1), now.metrics,
                recorded_metrics(recorder->profile, stack), EMHEAP_METRIC_COUNT);
  }
  emheap_end_list(list);
}

static void put_size_changes(emheap_list_writer *list, const emheap_new_snapshot *snapshot) {
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    uint64_t key = emheap_row_key(EMHEAP_LIST_OF_SIZES, heap);
    for (int i = 0; snapshot->sizes[heap] && i < EMHEAP_SIZE_CLASSES; i++) {
      emheap_weight allocated = snapshot->sizes[heap]->classes[i].allocated;
      emheap_weight freed = snapshot->sizes[heap]->classes[i].freed;
      emheap_put_cell(list, (emheap_cell){key++, allocated.bytes});
      emheap_put_cell(list, (emheap_cell){key++, allocated.blocks});
      emheap_put_cell(list, (emheap_cell){key++, freed.bytes});
      emheap_put_cell(list, (emheap_cell){key++, freed.blocks});
    }
  }
  emheap_end_list(list);
}

static void put_effect_changes(emheap_list_writer *list, const emheap_recorder *recorder) {
  for (uint32_t stack = 1; stack <= recorder->stack_count; stack++) {
    const emheap_heap_effects *effects = emheap_heap_effects_of(recorder->profile, stack);
    put_changes(list, emheap_row_key(EMHEAP_LIST_OF_EFFECTS, stack - 1), effects->now,
                effects->recorded, EMHEAP_HEAP_EFFECT_COUNT);
  }
  emheap_end_list(list);
}

static void put_breakdown_changes(emheap_list_writer *list, const emheap_recorder *recorder,
                                  const emheap_new_snapshot *snapshot) {
  put_changes(list, emheap_row_key(EMHEAP_LIST_OF_BREAKDOWN, 0), snapshot->breakdown->figures,
              recorder->breakdown->figures, EMHEAP_BREAKDOWN_FIGURES);
  emheap_end_list(list);
}

static void put_gauge_changes(emheap_list_writer *list, const emheap_new_snapshot *snapshot) {
  for (uint32_t gauge = 1; gauge <= snapshot->gauge_count; gauge++) {
    emheap_put_cell(list, (emheap_cell){emheap_row_key(EMHEAP_LIST_OF_GAUGES, gauge - 1),
                                        (uint64_t)snapshot->gauge_change(gauge)});
  }
  emheap_end_list(list);
}

// The lists come in the order of emheap_list.
static void emheap_put_snapshot(emheap_writer *writer, const void *context) {
  const record_context *of = context;
  const emheap_new_snapshot *snapshot = of->data;
  emheap_put_snapshot_fields(writer, &snapshot->fields, NULL);
  emheap_list_writer list = {writer, 0};
  put_metric_changes(&list, of->recorder);
  put_size_changes(&list, snapshot);
  if (snapshot->breakdown) {
    put_effect_changes(&list, of->recorder);
    put_breakdown_changes(&list, of->recorder, snapshot);
    put_gauge_changes(&list, snapshot);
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
  // The next snapshot's changes count from here.
  for (uint32_t stack = 1; stack <= recorder->stack_count; stack++) {
    emheap_metrics now = emheap_stack_metrics(&profile->stacks, stack);
    memcpy(recorded_metrics(profile, stack), now.metrics, sizeof now.metrics);
    emheap_heap_effects *effects = emheap_heap_effects_of(profile, stack);
    memcpy(effects->recorded, effects->now, sizeof effects->now);
  }
  if (snapshot->breakdown) {
    *recorder->breakdown = *snapshot->breakdown;
  }
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    if (snapshot->sizes[heap]) {
      memset(snapshot->sizes[heap], 0, sizeof(emheap_size_histogram));
    }
  }
  return true;
}

#include "analyze/stack_sums.h"

#include <stdlib.h>

// A key of `nodes` or of `stacks`.
typedef struct {
  uint32_t node, frame;
} node_and_frame;

// By frame of the profile: its id in `sums`. The caller frees the array.
static uint32_t *intern_frames(emheap_stack_sums *sums, const emheap_frames *frames) {
  uint32_t *ids = emheap_new_array(frames->added_count, sizeof *ids);
  emheap_buffer key = {0};
  for (uint32_t id = 1; id <= frames->added_count; id++) {
    const emheap_added_frame *frame = emheap_frames_added(frames, id - 1);
    key.size = 0;
    emheap_append_unsigned(&key, frame->function.role);
    emheap_append_sized(&key, frame->function.name.bytes, frame->function.name.size);
    emheap_append_sized(&key, frame->function.file.bytes, frame->function.file.size);
    emheap_append_unsigned(&key, frame->function.line);
    emheap_append_unsigned(&key, frame->function.column);
    emheap_append_unsigned(&key, ids[frame->line_of]);
    ids[id] = emheap_intern(&sums->frames, key.bytes, key.size);
  }
  emheap_buffer_free(&key);
  return ids;
}

// By node of the profile: its id in `sums`. The caller frees the array.
static uint32_t *intern_nodes(emheap_stack_sums *sums, const emheap_call_tree *tree,
                              const uint32_t *frames) {
  uint32_t *ids = emheap_new_array(tree->count, sizeof *ids);
  for (uint32_t id = 1; id < tree->count; id++) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    node_and_frame key = {ids[node->parent], frames[node->frame]};
    ids[id] = emheap_intern(&sums->nodes, &key, sizeof key);
  }
  return ids;
}

static emheap_stack_sum *sum_of(emheap_stack_sums *sums, node_and_frame key) {
  uint32_t id = emheap_intern(&sums->stacks, &key, sizeof key);
  if (id > EMHEAP_COUNT(emheap_stack_sum, sums->sums)) {
    emheap_append(&sums->sums, &(emheap_stack_sum){0}, sizeof(emheap_stack_sum));
  }
  return &EMHEAP_ITEMS(emheap_stack_sum, sums->sums)[id - 1];
}

void emheap_add_to_sums(emheap_stack_sums *sums, const emheap_recording *recording,
                        const emheap_session_file *file) {
  const emheap_profile *profile = &recording->model.profile;
  uint32_t *frames = intern_frames(sums, &profile->frames);
  uint32_t *nodes = intern_nodes(sums, &profile->tree, frames);
  for (int moment = 0; moment < EMHEAP_MOMENTS; moment++) {
    emheap_metrics *by_stack =
        emheap_metrics_at(recording, emheap_snapshot_for(file, recording, (emheap_moment)moment));
    for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
      const emheap_stack_stats *own = emheap_stats_of(recording, stack);
      node_and_frame key = {nodes[own->node], frames[profile->heaps[own->heap].frame]};
      double *sum = sum_of(sums, key)->metrics[moment];
      for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
        if (file->metrics[moment] & (1U << metric)) {
          sum[metric] += emheap_amount(recording, stack, by_stack[stack].metrics[metric]);
        }
      }
    }
    free(by_stack);
  }
  free(frames);
  free(nodes);
}

// Its `line_of` is an id in `sums`.
static emheap_frame_description description_of(const emheap_stack_sums *sums, uint32_t frame) {
  const char *error = NULL;
  emheap_string key = emheap_interned(&sums->frames, frame);
  emheap_reader reader = {(const uint8_t *)key.bytes, (const uint8_t *)key.bytes + key.size,
                          &error};
  emheap_frame_description description = {.role = (emheap_role)emheap_read_u32(&reader)};
  description.name = emheap_read_string(&reader);
  description.file = emheap_read_string(&reader);
  description.line = (uint32_t)emheap_read_u64(&reader);
  description.column = (uint32_t)emheap_read_u64(&reader);
  description.line_of = emheap_read_u32(&reader);
  return description;
}

void emheap_load_summed_stacks(const emheap_stack_sums *sums, emheap_loaded_profile *model) {
  uint32_t *frames = emheap_new_array(sums->frames.count, sizeof *frames);
  for (uint32_t id = 1; id <= sums->frames.count; id++) {
    emheap_frame_description description = description_of(sums, id);
    description.line_of = frames[description.line_of];
    frames[id] = emheap_loaded_frame(model, description);
  }
  uint32_t *nodes = emheap_new_array(sums->nodes.count, sizeof *nodes);
  for (uint32_t id = 1; id <= sums->nodes.count; id++) {
    node_and_frame key = EMHEAP_ITEMS(node_and_frame, sums->nodes.bytes)[id - 1];
    nodes[id] = emheap_loaded_child(model, nodes[key.node], frames[key.frame]);
  }
  for (uint32_t id = 1; id <= sums->stacks.count; id++) {
    node_and_frame key = EMHEAP_ITEMS(node_and_frame, sums->stacks.bytes)[id - 1];
    uint32_t heap =
        key.frame ? emheap_loaded_heap_named(model, description_of(sums, key.frame).name) : 0;
    emheap_loaded_add_stack(model, nodes[key.node], heap);
  }
  free(frames);
  free(nodes);
}

void emheap_stack_sums_free(emheap_stack_sums *sums) {
  emheap_interner_free(&sums->frames);
  emheap_interner_free(&sums->nodes);
  emheap_interner_free(&sums->stacks);
  emheap_buffer_free(&sums->sums);
}

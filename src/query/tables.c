// The answers that are tables: arrays of rows, which are arrays of numbers. Stacks are nodes here.
#include <stdlib.h>

#include "analyze/survivors.h"
#include "query/query.h"

// Node, parent, frame, its own six metrics, and those of all beneath it too.
const char *emheap_answer_tree(const emheap_request *request) {
  enum { OWN = 3, ALL = OWN + EMHEAP_METRIC_COUNT, COLUMNS = ALL + EMHEAP_METRIC_COUNT };
  const emheap_recording *recording = request->recording;
  const emheap_call_tree *tree = &recording->model.profile.tree;
  emheap_metrics *figures = emheap_figures_at(recording, request->view.snapshot);
  bool *selected = emheap_selected_stacks(&request->view.selection);
  double (*cells)[COLUMNS] = emheap_new_array(tree->count, sizeof *cells);
  for (uint32_t row = 1; row <= emheap_stack_count(recording); row++) {
    for (int metric = 0; selected[row] && metric < EMHEAP_METRIC_COUNT; metric++) {
      cells[emheap_stats_of(recording, row)->node][OWN + metric] +=
          emheap_amount(recording, row, figures[row].metrics[metric]);
    }
  }
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t id = tree->count; id-- > 1;) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      cells[id][ALL + metric] += cells[id][OWN + metric];
      cells[node->parent][ALL + metric] += cells[id][ALL + metric];
    }
    cells[id][0] = id;
    cells[id][1] = node->parent;
    cells[id][2] = node->frame;
    emheap_put_row(&rows, cells[id], sizeof cells[id]);
  }
  free(figures);
  free(selected);
  free((void *)cells);
  return emheap_end_table(&rows, "");
}

// Snapshot, node, metric, change.
const char *emheap_answer_changes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  bool *selected = emheap_selected_stacks(&request->view.selection);
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    for (emheap_changes changes = emheap_changes_in(recording, snapshot);
         emheap_next_change(&changes);) {
      const double cells[] = {snapshot, emheap_stats_of(recording, changes.stack)->node,
                              changes.metric,
                              emheap_amount(recording, changes.stack, changes.cell.change)};
      if (selected[changes.stack]) {
        emheap_put_row(&rows, cells, sizeof cells);
      }
    }
  }
  free(selected);
  return emheap_end_table(&rows, "");
}

// Snapshot, size class, and the bytes and blocks allocated so far, and freed.
const char *emheap_answer_sizes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  uint32_t heap =
      request->view.selection.heap < EMHEAP_MAX_HEAPS ? request->view.selection.heap : 0;
  uint64_t *all = emheap_new_array((size_t)EMHEAP_MAX_HEAPS * EMHEAP_CELLS_IN_HEAP, sizeof *all);
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    emheap_add_changes(recording, EMHEAP_LIST_OF_SIZES, snapshot - 1, snapshot, all);
    const uint64_t *own = all + 1 + (size_t)heap * EMHEAP_CELLS_IN_HEAP;
    for (int size_class = 0; size_class < EMHEAP_SIZE_CLASSES; size_class++) {
      double cells[2 + EMHEAP_CELLS_IN_CLASS] = {snapshot, size_class};
      for (int i = 0; i < EMHEAP_CELLS_IN_CLASS; i++) {
        cells[2 + i] = (double)*own++ / emheap_unit_of(recording, heap);
      }
      if (cells[3] > 0) {
        emheap_put_row(&rows, cells, sizeof cells);
      }
    }
  }
  free(all);
  return emheap_end_table(&rows, "");
}

// Node, interval, bytes, blocks.
const char *emheap_answer_cohorts(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_buffer cohorts = {0};
  bool complete = emheap_cohorts_at(recording, request->view.snapshot, &cohorts);
  bool *selected = emheap_selected_stacks(&request->view.selection);
  emheap_table rows = emheap_begin_table(request, "");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_cohort, cohorts); i++) {
    emheap_cohort cohort = EMHEAP_ITEMS(emheap_cohort, cohorts)[i];
    const double cells[] = {emheap_stats_of(recording, cohort.stack)->node, cohort.interval,
                            emheap_amount(recording, cohort.stack, cohort.weight.bytes),
                            emheap_amount(recording, cohort.stack, cohort.weight.blocks)};
    if (selected[cohort.stack] && (cohort.weight.blocks || cohort.weight.bytes)) {
      emheap_put_row(&rows, cells, sizeof cells);
    }
  }
  free(selected);
  emheap_buffer_free(&cohorts);
  return complete ? emheap_end_table(&rows, "") : EMHEAP_NO_AGES;
}

// The questions whose answer is a plain table of a recording's contents. protocol.h has the
// columns.
#include <stdlib.h>

#include "analyze/survivors.h"
#include "query/handlers.h"

typedef struct {
  double metrics[EMHEAP_METRIC_COUNT];
} node_metrics;

// Children first, like the "nodes" of the same answer.
static void put_node_metrics(emheap_json_writer *answer, const char *key,
                             const node_metrics *by_node, uint32_t count) {
  emheap_json_begin_array(answer, key);
  for (uint32_t node = count; node-- > 1;) {
    emheap_json_put_numbers(answer, NULL, &by_node[node], sizeof *by_node);
  }
  emheap_json_end_array(answer);
}

// The call tree, as three tables that each have a row for each node: "nodes", "own" and
// "cumulative". The last two are indexed by emheap_metric, and "cumulative" includes the callees.
const char *emheap_answer_tree(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_json_writer *answer = request->answer;
  uint32_t count = recording->model.profile.tree.count;
  emheap_metrics *by_stack = emheap_metrics_at(recording, request->view.snapshot);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  node_metrics *own = emheap_new_array(count, sizeof *own);
  node_metrics *cumulative = emheap_new_array(count, sizeof *cumulative);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    for (int metric = 0; selected[stack] && metric < EMHEAP_METRIC_COUNT; metric++) {
      own[emheap_node_of(recording, stack)].metrics[metric] +=
          emheap_amount(recording, stack, by_stack[stack].metrics[metric]);
    }
  }
  emheap_json_begin_object(answer, NULL);
  emheap_json_begin_array(answer, "nodes");
  for (uint32_t id = count; id-- > 1;) {
    const emheap_node *node = emheap_node_at(recording, id);
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      cumulative[id].metrics[metric] += own[id].metrics[metric];
      cumulative[node->parent].metrics[metric] += cumulative[id].metrics[metric];
    }
    EMHEAP_PUT_ROW(answer, emheap_node_row, .node = id, .parent = node->parent,
                   .frame = node->frame);
  }
  emheap_json_end_array(answer);
  put_node_metrics(answer, "own", own, count);
  put_node_metrics(answer, "cumulative", cumulative, count);
  emheap_json_end_object(answer);
  free(by_stack);
  free(selected);
  free(own);
  free(cumulative);
  return NULL;
}

// Every change of a selected stack, in every snapshot.
const char *emheap_answer_changes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  bool *selected = emheap_selected_stacks(&request->view.filter);
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    for (emheap_changes changes = emheap_changes_in(recording, snapshot);
         emheap_next_change(&changes);) {
      if (selected[changes.stack]) {
        EMHEAP_PUT_ROW(request->answer, emheap_change_row, .snapshot = snapshot,
                       .node = emheap_node_of(recording, changes.stack), .metric = changes.metric,
                       .change = emheap_amount(recording, changes.stack, changes.cell.change));
      }
    }
  }
  emheap_json_end_array(request->answer);
  free(selected);
  return NULL;
}

// The size histogram of the view's heap, at every snapshot. A recording's histograms are not kept
// by stack, so the rest of the filter does not apply.
const char *emheap_answer_sizes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  uint32_t heap = request->view.filter.heap < EMHEAP_MAX_HEAPS ? request->view.filter.heap : 0;
  double scale = emheap_scale_of(recording, heap);
  // The list's keys count from 1, and run through each heap's histogram in turn.
  union {
    uint64_t cells[1 + EMHEAP_MAX_HEAPS * EMHEAP_CELLS_IN_HEAP];
    struct {
      uint64_t unused;
      emheap_size_histogram heaps[EMHEAP_MAX_HEAPS];
    };
  } sums = {{0}};
  const emheap_size_histogram *histogram = &sums.heaps[heap];
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    emheap_add_changes(recording, EMHEAP_LIST_OF_SIZES, snapshot - 1, snapshot, sums.cells);
    for (int size_class = 0; size_class < EMHEAP_SIZE_CLASSES; size_class++) {
      emheap_weight allocated = histogram->classes[size_class].allocated;
      emheap_weight freed = histogram->classes[size_class].freed;
      if (allocated.blocks > 0) {
        EMHEAP_PUT_ROW(request->answer, emheap_size_row, .snapshot = snapshot,
                       .size_class = size_class, .allocated_bytes = (double)allocated.bytes / scale,
                       .allocated_blocks = (double)allocated.blocks / scale,
                       .freed_bytes = (double)freed.bytes / scale,
                       .freed_blocks = (double)freed.blocks / scale);
      }
    }
  }
  emheap_json_end_array(request->answer);
  return NULL;
}

// A size histogram of the selected stacks, at the view's snapshot. It is an approximation: each
// stack's blocks are counted at their mean size.
const char *emheap_answer_mean_sizes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_metrics *by_stack = emheap_metrics_at(recording, request->view.snapshot);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  struct emheap_size_row rows[EMHEAP_SIZE_CLASSES] = {{0}};
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    const uint64_t *metrics = by_stack[stack].metrics;
    uint64_t bytes = metrics[EMHEAP_TOTAL_BYTES];
    uint64_t blocks = metrics[EMHEAP_TOTAL_BLOCKS];
    uint32_t size_class = blocks ? emheap_size_class(bytes / blocks) : EMHEAP_SIZE_CLASSES;
    if (selected[stack] && size_class < EMHEAP_SIZE_CLASSES) {
      struct emheap_size_row *row = &rows[size_class];
      row->allocated_bytes += emheap_amount(recording, stack, bytes);
      row->allocated_blocks += emheap_amount(recording, stack, blocks);
      row->freed_bytes += emheap_amount(recording, stack, bytes - metrics[EMHEAP_LIVE_BYTES]);
      row->freed_blocks += emheap_amount(recording, stack, blocks - metrics[EMHEAP_LIVE_BLOCKS]);
    }
  }
  emheap_json_begin_array(request->answer, NULL);
  for (int size_class = 0; size_class < EMHEAP_SIZE_CLASSES; size_class++) {
    rows[size_class].snapshot = request->view.snapshot;
    rows[size_class].size_class = size_class;
    emheap_json_put_numbers(request->answer, NULL, &rows[size_class], sizeof *rows);
  }
  emheap_json_end_array(request->answer);
  free(by_stack);
  free(selected);
  return NULL;
}

// The blocks that are live at the view's snapshot, which must be a mark, by stack and by age.
const char *emheap_answer_cohorts(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_buffer cohorts = {0};
  bool known = emheap_cohorts_at(recording, request->view.snapshot, &cohorts);
  bool *selected = emheap_selected_stacks(&request->view.filter);
  emheap_json_begin_array(request->answer, NULL);
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_cohort, cohorts); i++) {
    emheap_cohort cohort = EMHEAP_ITEMS(emheap_cohort, cohorts)[i];
    if (selected[cohort.stack] && (cohort.weight.blocks || cohort.weight.bytes)) {
      EMHEAP_PUT_ROW(request->answer, emheap_cohort_row,
                     .node = emheap_node_of(recording, cohort.stack), .interval = cohort.interval,
                     .bytes = emheap_amount(recording, cohort.stack, cohort.weight.bytes),
                     .blocks = emheap_amount(recording, cohort.stack, cohort.weight.blocks));
    }
  }
  emheap_json_end_array(request->answer);
  free(selected);
  emheap_buffer_free(&cohorts);
  return known ? NULL : emheap_why_no_ages(request->recording);
}

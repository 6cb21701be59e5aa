#include "analyze/line_gains.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/groups.h"
#include "analyze/qualified_names.h"

// The stacks of one file that have the same lines and thread. Both files use the same ids.
typedef struct {
  double metrics[EMHEAP_METRIC_COUNT];
  uint32_t stack, group; // 0 if the file has no such stack
  uint32_t partner;      // in the other file, or 0
  uint32_t next;         // that waits for a partner with the same key
} variant;

// The figures are of the ranked metric.
typedef struct {
  bool has_moved; // One file has lines that the other lacks.
  double gain;
  double unpaired_before, unpaired_after;
  double claimed, shared; // by the stacks that have gained: in all, and so far
} group;

typedef struct {
  variant *before, *after;
  uint32_t count;
  group *groups;
} comparison;

// What two variants of a group are paired by, in the order in which these are tried.
typedef enum {
  UNMOVED_LINES,
  LIVE_FIGURES,
  LINES_AND_SIZE,
  BLOCK_SIZE,
  LINES,
  LIKENESSES
} likeness;

// Takes over the two arrays, which are by stack.
static variant *read_variants(const emheap_view *view, uint32_t *group_of, uint32_t *variant_of,
                              uint32_t count) {
  const emheap_recording *recording = view->filter.recording;
  emheap_metrics *by_stack = emheap_metrics_at(recording, view->snapshot);
  variant *variants = emheap_new_array(count, sizeof *variants);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    variant *own = &variants[variant_of[stack]];
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      own->metrics[metric] += emheap_amount(recording, stack, by_stack[stack].metrics[metric]);
    }
    own->stack = own->stack ? own->stack : stack;
    own->group = group_of[stack];
  }
  free(by_stack);
  free(group_of);
  free(variant_of);
  return variants;
}

static comparison read_files(const emheap_view *before, const emheap_view *after) {
  emheap_groups groups = {.grouping = EMHEAP_BY_FUNCTION,
                          .unqualified = emheap_names_qualified_unlike(before->filter.recording,
                                                                       after->filter.recording)};
  emheap_groups variants = {.grouping = EMHEAP_BY_LINE_AND_THREAD};
  uint32_t *earlier = emheap_group_stacks(&variants, &before->filter);
  uint32_t *later = emheap_group_stacks(&variants, &after->filter);
  comparison files = {.count = variants.paths.count};
  files.before =
      read_variants(before, emheap_group_stacks(&groups, &before->filter), earlier, files.count);
  files.after =
      read_variants(after, emheap_group_stacks(&groups, &after->filter), later, files.count);
  files.groups = emheap_new_array(groups.paths.count, sizeof *files.groups);
  for (uint32_t id = 1; id <= files.count; id++) {
    files.groups[files.before[id].group].has_moved |= !files.after[id].stack;
    files.groups[files.after[id].group].has_moved |= !files.before[id].stack;
  }
  emheap_groups_free(&groups);
  emheap_groups_free(&variants);
  return files;
}

// An id from `keys`, or 0 for a variant that is not to be paired in this way.
static uint32_t key_of(const comparison *files, const variant *side, uint32_t id, likeness by,
                       emheap_interner *keys) {
  const variant *own = &side[id];
  if (!own->stack || own->partner || (by == UNMOVED_LINES && files->groups[own->group].has_moved)) {
    return 0;
  }
  double key[] = {own->group, by == BLOCK_SIZE ? 0 : id, 0};
  if (by == LIVE_FIGURES) {
    key[1] = own->metrics[EMHEAP_LIVE_BYTES];
    key[2] = own->metrics[EMHEAP_LIVE_BLOCKS];
  } else if (by == LINES_AND_SIZE || by == BLOCK_SIZE) {
    key[2] = round(own->metrics[EMHEAP_TOTAL_BYTES] / fmax(1, own->metrics[EMHEAP_TOTAL_BLOCKS]));
  }
  return emheap_intern(keys, key, sizeof key);
}

// Variants with the same key are paired in the order of their ids.
static void pair_by(comparison *files, likeness by) {
  emheap_interner keys = {0};
  uint32_t *waiting = emheap_new_array(2 * (size_t)files->count, sizeof *waiting); // by key
  for (uint32_t id = files->count; id > 0; id--) {
    uint32_t key = key_of(files, files->before, id, by, &keys);
    files->before[id].next = waiting[key];
    waiting[key] = key ? id : 0;
  }
  for (uint32_t id = 1; id <= files->count; id++) {
    uint32_t *first = &waiting[key_of(files, files->after, id, by, &keys)];
    if (*first) {
      files->after[id].partner = *first;
      files->before[*first].partner = id;
      *first = files->before[*first].next;
    }
  }
  free(waiting);
  emheap_interner_free(&keys);
}

static void add_up_groups(comparison *files, emheap_metric metric) {
  for (uint32_t id = 1; id <= files->count; id++) {
    const variant *before = &files->before[id];
    const variant *after = &files->after[id];
    files->groups[before->group].gain -= before->metrics[metric];
    files->groups[before->group].unpaired_before += before->partner ? 0 : before->metrics[metric];
    files->groups[after->group].gain += after->metrics[metric];
    files->groups[after->group].unpaired_after += after->partner ? 0 : after->metrics[metric];
  }
}

// What a group's earlier variants without a partner held is taken from its later ones, in
// proportion.
static emheap_ranked_stack change_of(const comparison *files, uint32_t id, emheap_metric metric) {
  const variant *own = &files->after[id];
  const group *all = &files->groups[own->group];
  double new_share = all->unpaired_after > all->unpaired_before
                         ? 1 - all->unpaired_before / all->unpaired_after
                         : 0;
  emheap_ranked_stack change = {.stack = own->stack};
  for (int each = 0; each < EMHEAP_METRIC_COUNT; each++) {
    change.metrics[each] = own->partner
                               ? own->metrics[each] - files->before[own->partner].metrics[each]
                               : own->metrics[each] * new_share;
  }
  change.score = all->gain > 0 ? fmax(0, change.metrics[metric]) : 0;
  return change;
}

// Pairs that were guessed may claim more than the group has gained. The shares are whole numbers
// that add up.
static void share_out(group *all, emheap_ranked_stack *change, emheap_metric metric) {
  double scale = all->gain / all->claimed;
  double given = round(all->shared);
  all->shared += scale * change->score;
  for (int each = 0; each < EMHEAP_METRIC_COUNT; each++) {
    double share = scale * change->metrics[each];
    change->metrics[each] = share > 0 ? fmax(1, round(share)) : round(share);
  }
  change->score = change->metrics[metric] = round(all->shared) - given;
}

static void copy_partners(const comparison *files, const emheap_recording *later,
                          emheap_metrics *earlier) {
  for (const variant *own = files->after + 1; own <= files->after + files->count; own++) {
    for (int metric = 0; own->partner && metric < EMHEAP_METRIC_COUNT; metric++) {
      earlier[own->stack].metrics[metric] =
          (uint64_t)llround(files->before[own->partner].metrics[metric] *
                            emheap_scale_of(later, emheap_stats_of(later, own->stack)->heap));
    }
  }
}

emheap_ranking emheap_line_gains(const emheap_view *before, const emheap_view *after,
                                 emheap_metric metric, emheap_metrics *earlier) {
  comparison files = read_files(before, after);
  for (int by = 0; by < LIKENESSES; by++) {
    pair_by(&files, (likeness)by);
  }
  copy_partners(&files, after->filter.recording, earlier);
  add_up_groups(&files, metric);
  emheap_ranked_stack *changes = emheap_new_array(files.count, sizeof *changes);
  for (uint32_t id = 1; id <= files.count; id++) {
    changes[id] = change_of(&files, id, metric);
    changes[id].recording = after->filter.recording;
    files.groups[files.after[id].group].claimed += changes[id].score;
  }
  for (uint32_t id = 1; id <= files.count; id++) {
    group *all = &files.groups[files.after[id].group];
    if (changes[id].score > 0 && all->has_moved) {
      share_out(all, &changes[id], metric);
    }
  }
  free(files.before);
  free(files.after);
  free(files.groups);
  return emheap_rank(changes, files.count);
}

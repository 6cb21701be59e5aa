#include "analyze/growth.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/groups.h"
#include "analyze/trend.h"
#include "analyze/uncaptured.h"

// One group of stacks, and what has been found out about it.
typedef struct {
  uint32_t stack; // to show for the group
  uint32_t site;
  uint32_t next_in_site; // an index, or 0
  emheap_trend trend;    // In the end it is not level only if the group is to blame.
  bool is_settled;       // It is to blame, or has been cleared, and is in no further sum.
} member;

// Members and their histories have the same indexes, which count from 1.
typedef struct {
  const emheap_recording *recording;
  emheap_trend_context context;
  member *members;
  emheap_history *histories;
  uint32_t count;
  emheap_buffer list; // uint32_t: the members that are being judged together
} growth_search;

// A stack's blocks are in one heap, and only malloc's is ever sampled.
static uint32_t heap_of(const growth_search *search, uint32_t index) {
  return emheap_stats_of(search->recording, search->members[index].stack)->heap;
}

static emheap_trend_context context_of(const growth_search *search, uint32_t index) {
  emheap_trend_context context = search->context;
  context.sample_interval = heap_of(search, index) == 0 ? context.sample_interval : 0;
  return context;
}

static uint32_t listed(const growth_search *search, uint32_t i) {
  return EMHEAP_ITEMS(uint32_t, search->list)[i];
}

static uint32_t list_size(const growth_search *search) {
  return EMHEAP_COUNT(uint32_t, search->list);
}

// The caller frees the sum's steps.
static emheap_history sum_of_listed(const growth_search *search) {
  emheap_history sum = {0};
  for (uint32_t i = 0; i < list_size(search); i++) {
    emheap_history_add_part(&sum, &search->histories[listed(search, i)]);
  }
  emheap_history_finish_sum(&sum);
  return sum;
}

static emheap_trend judge_listed(const growth_search *search) {
  emheap_history sum = sum_of_listed(search);
  emheap_trend_context context = context_of(search, listed(search, 0));
  emheap_trend trend = emheap_judge_history(&sum, &context);
  emheap_buffer_free(&sum.steps);
  return trend;
}

// Divides the listed members' joint growth among those that have gained. If those that have never
// fallen explain most of it, the others only added noise.
static void blame_listed(growth_search *search, const emheap_trend *joint) {
  bool by_blocks = joint->bytes == 0;
  double gains[2] = {0}; // of all, and of those that have never fallen
  for (uint32_t i = 0; i < list_size(search); i++) {
    const emheap_trend *own = &search->members[listed(search, i)].trend;
    const emheap_shape *shape = by_blocks ? &own->block_shape : &own->byte_shape;
    gains[0] += fmax(0, emheap_gain(shape));
    gains[1] += shape->falls == 0 ? emheap_gain(shape) : 0;
  }
  bool only_rising =
      2 * gains[1] >= (by_blocks ? joint->blocks : joint->bytes) * search->context.cycles;
  for (uint32_t i = 0; i < list_size(search); i++) {
    member *each = &search->members[listed(search, i)];
    const emheap_shape *shape = by_blocks ? &each->trend.block_shape : &each->trend.byte_shape;
    bool has_gained = emheap_gain(shape) > 0 && (!only_rising || shape->falls == 0);
    double share = has_gained ? emheap_gain(shape) / gains[only_rising] : 0;
    each->is_settled = true;
    each->trend.evidence = has_gained ? joint->evidence : EMHEAP_LEVEL;
    each->trend.bytes = share * joint->bytes;
    each->trend.blocks = share * joint->blocks;
    each->trend.rises = joint->rises;
    each->trend.is_slowing = joint->is_slowing;
  }
}

// Whether a stack's rise is at the cost of others at its site. A site that falls by more than that
// is no excuse: it has a shrinking backlog beside a leak.
static bool is_offset(const emheap_trend *own, const emheap_trend *site, double sampling_error) {
  double bytes = emheap_gain(&own->byte_shape);
  double blocks = emheap_gain(&own->block_shape);
  double site_bytes = emheap_gain(&site->byte_shape);
  bool keeps_count =
      blocks > 0 && site->block_shape.highest - site->block_shape.lowest <= blocks / 2;
  bool keeps_size = bytes > 0 && site->byte_shape.highest - site->byte_shape.lowest <= bytes;
  bool is_within_error = fabs(site_bytes) < sampling_error && site_bytes < bytes;
  return site->evidence == EMHEAP_LEVEL && (keeps_count || keeps_size || is_within_error);
}

static void list_unsettled(growth_search *search, uint32_t first_in_site) {
  search->list.size = 0;
  for (uint32_t index = first_in_site; index; index = search->members[index].next_in_site) {
    if (!search->members[index].is_settled) {
      emheap_append(&search->list, &index, sizeof index);
    }
  }
}

// Returns the longest life of any block from the site.
static uint32_t settle_steady_stacks(growth_search *search) {
  emheap_history sum = sum_of_listed(search);
  emheap_trend_context context = context_of(search, listed(search, 0));
  emheap_trend site = emheap_judge_history(&sum, &context);
  double sampling_error = emheap_sampling_error(&sum, &context);
  for (uint32_t i = 0; i < list_size(search); i++) {
    member *each = &search->members[listed(search, i)];
    bool fills_with_site =
        (site.has_filled && each->trend.block_shape.rises > 0) ||
        (site.is_settling && search->histories[listed(search, i)].longest_life > 1);
    if (is_offset(&each->trend, &site, sampling_error) ||
        (fills_with_site && site.evidence == EMHEAP_LEVEL)) {
      each->trend.could_hide =
          fmax(each->trend.could_hide, site.has_filled ? 0 : each->trend.bytes);
      each->trend.evidence = EMHEAP_LEVEL;
    }
    each->is_settled = each->trend.evidence == EMHEAP_GROWING;
  }
  emheap_buffer_free(&sum.steps);
  return sum.longest_life;
}

static void judge_site(growth_search *search, uint32_t first) {
  list_unsettled(search, first);
  if (list_size(search) <= 1) {
    search->members[first].is_settled = search->members[first].trend.evidence != EMHEAP_LEVEL;
    return;
  }
  uint32_t longest_life = settle_steady_stacks(search);
  list_unsettled(search, first);
  if (list_size(search) == 0) {
    return;
  }
  emheap_trend rest = judge_listed(search);
  if (rest.evidence != EMHEAP_LEVEL && !rest.is_slowing) {
    blame_listed(search, &rest);
    return;
  }
  for (uint32_t i = 0; i < list_size(search); i++) {
    member *each = &search->members[listed(search, i)];
    bool is_part_of_fill = each->trend.rises == 1 && rest.block_shape.falls == 0 &&
                           rest.block_shape.rises > 1 && rest.evidence == EMHEAP_LEVEL;
    if (each->trend.oldest_age <= longest_life || is_part_of_fill) {
      each->trend.evidence = EMHEAP_LEVEL;
    }
    each->is_settled = each->trend.evidence != EMHEAP_LEVEL;
  }
}

// A buffer that moves between sites leaves each of them empty at times. Other stacks would only add
// noise, or add up to a steady rise while each of them fills.
static void judge_heap(growth_search *search, uint32_t heap) {
  search->list.size = 0;
  for (uint32_t index = 1; index <= search->count; index++) {
    const emheap_shape *blocks = &search->members[index].trend.block_shape;
    bool is_new = blocks->first == 0 && search->members[index].trend.oldest_age <= 1;
    if (!search->members[index].is_settled && heap_of(search, index) == heap &&
        blocks->lowest == 0 && (blocks->falls > 0 || is_new) && blocks->highest <= 2) {
      emheap_append(&search->list, &index, sizeof index);
    }
  }
  if (list_size(search) > 1) {
    emheap_trend joint = judge_listed(search);
    if (joint.evidence != EMHEAP_LEVEL && !joint.is_slowing) {
      blame_listed(search, &joint);
    }
  }
}

// Gives each group a member, and returns the member of each stack. The caller frees the array.
static uint32_t *find_members(growth_search *search, const emheap_filter *filter,
                              emheap_groups *groups, const uint32_t *twins,
                              uint32_t last_snapshot) {
  const emheap_recording *recording = search->recording;
  uint32_t *group_of = emheap_group_stacks(groups, filter);
  uint32_t *member_of = emheap_new_array(emheap_stack_count(recording), sizeof *member_of);
  uint32_t *site_of = emheap_sites_of_stacks(groups, recording);
  uint32_t *of_group = emheap_new_array(groups->paths.count, sizeof *of_group);
  emheap_metrics *at_end = emheap_metrics_at(recording, last_snapshot);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    uint32_t judged = twins[stack] ? twins[stack] : stack;
    uint32_t group = group_of[judged];
    if (!group) {
      continue;
    }
    of_group[group] = of_group[group] ? of_group[group] : ++search->count;
    member_of[stack] = of_group[group];
    member *own = &search->members[of_group[group]];
    // The stack to show holds the most at the end.
    if (!own->stack ||
        at_end[judged].metrics[EMHEAP_LIVE_BYTES] > at_end[own->stack].metrics[EMHEAP_LIVE_BYTES]) {
      *own = (member){.stack = judged, .site = site_of[judged]};
    }
  }
  free(group_of);
  free(at_end);
  free(of_group);
  free(site_of);
  return member_of;
}

static emheap_growth results_of(const growth_search *search) {
  emheap_growth growth = {0};
  emheap_ranked_stack *items = emheap_new_array(search->count, sizeof *items);
  for (uint32_t index = 1; index <= search->count; index++) {
    const emheap_trend *trend = &search->members[index].trend;
    if (trend->evidence == EMHEAP_LEVEL) {
      growth.could_hide = fmax(growth.could_hide, trend->could_hide);
      continue;
    }
    items[index] = (emheap_ranked_stack){
        .metrics = {[EMHEAP_LIVE_BYTES] = trend->bytes, [EMHEAP_LIVE_BLOCKS] = trend->blocks},
        .recording = search->recording,
        .stack = search->members[index].stack,
        .rises = trend->rises,
        .may_be_filling = trend->is_slowing || trend->evidence == EMHEAP_PERHAPS_GROWING};
    items[index].score = emheap_bytes_or_blocks(items[index].metrics);
  }
  growth.ranking = emheap_rank(items, search->count);
  // A leak of small blocks may have had no sample at all, and so have no stack.
  growth.could_hide = fmax(growth.could_hide,
                           emheap_judge_history(&(emheap_history){0}, &search->context).could_hide);
  return growth;
}

emheap_growth emheap_find_growth(const emheap_filter *filter, const emheap_cycles *cycles) {
  const emheap_recording *recording = filter->recording;
  uint32_t stack_count = emheap_stack_count(recording);
  growth_search search = {
      .recording = recording,
      .context = {.cycles = cycles->count,
                  .is_mid_work = cycles->seconds > 0,
                  .sample_interval = (double)recording->model.profile.sample_interval},
      .members = emheap_new_array(stack_count, sizeof *search.members),
      .histories = emheap_new_array(stack_count, sizeof *search.histories)};
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  uint32_t *twins = emheap_uncaptured_twins(filter);
  uint32_t *member_of = find_members(&search, filter, &groups, twins, cycles->marks[cycles->count]);
  search.context.knows_ages = emheap_read_histories(recording, cycles, member_of, search.histories);
  for (uint32_t index = 1; index <= search.count; index++) {
    search.context.noisy_count += emheap_is_noisy(&search.histories[index], cycles->count);
  }

  uint32_t *first_in_site = emheap_new_array(groups.sites.count, sizeof *first_in_site);
  for (uint32_t index = search.count; index > 0; index--) {
    member *each = &search.members[index];
    emheap_trend_context context = context_of(&search, index);
    each->trend = emheap_judge_history(&search.histories[index], &context);
    each->next_in_site = first_in_site[each->site];
    first_in_site[each->site] = index;
  }
  for (uint32_t site = 1; site <= groups.sites.count; site++) {
    if (first_in_site[site]) {
      judge_site(&search, first_in_site[site]);
    }
  }
  for (uint32_t heap = 0; heap < recording->model.profile.heap_count; heap++) {
    judge_heap(&search, heap);
  }

  emheap_growth growth = results_of(&search);
  growth.ranking = emheap_share_among_callers(recording, growth.ranking, cycles, twins);
  for (uint32_t index = 1; index <= search.count; index++) {
    emheap_buffer_free(&search.histories[index].steps);
  }
  emheap_buffer_free(&search.list);
  emheap_groups_free(&groups);
  free(first_in_site);
  free(twins);
  free(member_of);
  free(search.members);
  free(search.histories);
  return growth;
}

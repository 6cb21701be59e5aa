#include "analyze/check_findings.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/growth.h"

// A gauge and the stacks are judged apart, so they may differ by this share of an object.
static const double ERROR_OF_COUNT = 0.02;

static emheap_buffer classes_of(const emheap_recording *recording, const emheap_buffer *growing,
                                double scale) {
  emheap_buffer classes = {0};
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, *growing); i++) {
    emheap_growing_gauge each = EMHEAP_ITEMS(emheap_growing_gauge, *growing)[i];
    emheap_count_class(&classes, recording, each.gauge, scale * each.per_cycle);
  }
  return classes;
}

static emheap_leaks leaks_of_growth(const emheap_rules *rules, const emheap_verdict *verdict) {
  const emheap_cycles *cycles = &verdict->cycles;
  const emheap_check *growth = EMHEAP_ITEMS(emheap_check, verdict->checks);
  while (growth->kind != EMHEAP_CHECK_GROWTH) {
    growth++;
  }
  emheap_buffer growing = emheap_find_growing_gauges(rules->view.filter.recording, cycles);
  emheap_leaks leaks = {
      .view = rules->view,
      .earlier = emheap_metrics_at(rules->view.filter.recording, cycles->marks[cycles->count / 2]),
      .stacks = growth->stacks.items,
      .count = emheap_count_gains(&growth->stacks),
      .classes = classes_of(rules->view.filter.recording, &growing, emheap_cycle_scale(cycles))};
  leaks.view.snapshot = cycles->marks[cycles->count];
  emheap_buffer_free(&growing);
  return leaks;
}

// Whether a check of gauges has this class, or any class if `name` is empty.
static bool counts_class(const emheap_check *check, const emheap_recording *recording,
                         emheap_string name) {
  bool found = false;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, check->gauges); i++) {
    emheap_string own = emheap_class_of_gauge(
        recording, EMHEAP_ITEMS(emheap_growing_gauge, check->gauges)[i].gauge);
    found |= own.size > 0 && (name.size == 0 || emheap_string_equals(own, name));
  }
  return found;
}

emheap_leaks emheap_leaks_of_check(const emheap_rules *rules, const emheap_verdict *verdict,
                                   const emheap_check *check) {
  const emheap_view *view = &rules->view;
  emheap_check_kind kind = check->kind;
  if (check->passed) {
    return (emheap_leaks){0};
  }
  if (kind == EMHEAP_CHECK_GROWTH ||
      (kind == EMHEAP_CHECK_GAUGES &&
       counts_class(check, view->filter.recording, emheap_string_of("")))) {
    return leaks_of_growth(rules, verdict);
  }
  if (kind != EMHEAP_CHECK_LIVE && kind != EMHEAP_CHECK_UNREACHABLE &&
      kind != EMHEAP_CHECK_BASELINE_LIVE) {
    return (emheap_leaks){0};
  }
  emheap_view start = {.filter = view->filter};
  if (kind == EMHEAP_CHECK_BASELINE_LIVE) {
    emheap_view base = emheap_of_the_app(*rules->baseline);
    emheap_view later = emheap_of_the_app(*view);
    return emheap_leaks_between(&base, &later, &check->stacks, EMHEAP_LIVE_BYTES);
  }
  return emheap_leaks_between(&start, view, &check->stacks, EMHEAP_LIVE_BYTES);
}

bool emheap_is_finding_of(const emheap_leak_finding *finding, const emheap_check *check,
                          const emheap_recording *recording) {
  return check->kind != EMHEAP_CHECK_GAUGES ||
         (finding->class_name.size > 0 && counts_class(check, recording, finding->class_name));
}

static void suppress_maker(const emheap_recording *recording, emheap_buffer *growing,
                           const emheap_maker *maker) {
  double left = maker->objects;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, *growing); i++) {
    emheap_growing_gauge *each = &EMHEAP_ITEMS(emheap_growing_gauge, *growing)[i];
    if (left > 0 &&
        emheap_string_equals(emheap_class_of_gauge(recording, each->gauge), maker->class_name)) {
      double slack = ERROR_OF_COUNT * fmin(maker->objects, 1);
      double share = left + slack >= each->per_cycle ? each->per_cycle : left;
      each->per_cycle -= share;
      each->suppressed += share;
      left -= share;
    }
  }
}

void emheap_suppress_objects(const emheap_rules *rules, const emheap_cycles *cycles,
                             emheap_buffer *growing) {
  emheap_filter filter = rules->view.filter;
  emheap_buffer classes = classes_of(filter.recording, growing, 1);
  if (classes.size > 0 && emheap_has_suppressions(&filter)) {
    filter.keeps_suppressed = true;
    emheap_ranking stacks = emheap_find_growth(&filter, cycles).ranking;
    emheap_code_tree tree = emheap_code_tree_build(&filter, true);
    emheap_makers makers = emheap_find_makers(&tree, stacks.items, stacks.count, &classes);
    uint8_t *flags = emheap_flags_of_nodes(&filter);
    for (const emheap_maker *each = makers.items + 1; each <= makers.items + makers.count; each++) {
      uint32_t leaf = emheap_node_of(filter.recording, stacks.items[each->object_stack].stack);
      if (each->class_name.size > 0 && flags[leaf] & EMHEAP_SUPPRESSED) {
        suppress_maker(filter.recording, growing, each);
      }
    }
    free(flags);
    emheap_makers_free(&makers);
    emheap_code_tree_free(&tree);
    free(stacks.items);
  }
  emheap_buffer_free(&classes);
}

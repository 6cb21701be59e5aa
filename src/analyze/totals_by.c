#include "analyze/totals_by.h"

#include <stdlib.h>

#include "analyze/groups.h"
#include "analyze/qualified_names.h"

typedef struct {
  emheap_unit unit;
  emheap_metric metric;
  emheap_groups frames;  // gives lines or functions their ids, across recordings
  emheap_interner names; // and this, classes
  emheap_buffer items;   // emheap_ranked_stack, by id
} totals;

// By node: the scope of its innermost own C++ method. The caller frees the array.
static emheap_string *scopes_of_nodes(const emheap_code_tree *tree) {
  uint32_t frame_count = tree->recording->model.profile.frames.added_count;
  emheap_string *of_frame = emheap_new_array(frame_count, sizeof *of_frame);
  for (uint32_t id = 1; id <= frame_count; id++) {
    emheap_string scope = emheap_split_name(tree->frames[id].name).scope;
    if (tree->frames[id].is_own && tree->frames[id].role == EMHEAP_ROLE_PLAIN &&
        emheap_bare_type(scope).size > 0) {
      of_frame[id] = scope;
    }
  }
  emheap_string *scopes = emheap_new_array(tree->node_count, sizeof *scopes);
  for (uint32_t id = 1; id < tree->node_count; id++) {
    emheap_string own = of_frame[tree->nodes[id].frame];
    scopes[id] = own.size > 0 ? own : scopes[tree->nodes[id].parent];
  }
  free(of_frame);
  return scopes;
}

// A C++ class that embind has bound goes by its JavaScript name, so that it has one row.
static void name_classes(emheap_ranked_stack *stacks, uint32_t count, const emheap_code_tree *tree,
                         const emheap_view *view) {
  emheap_view start = {.filter = view->filter};
  emheap_buffer classes = emheap_classes_between(&start, view);
  emheap_makers makers = emheap_find_makers(tree, stacks, count, &classes);
  emheap_interner types = {0};
  emheap_string *bound_as = emheap_new_array(makers.count, sizeof *bound_as); // by id in `types`
  for (const emheap_maker *each = makers.items + 1; each <= makers.items + makers.count; each++) {
    if (each->class_name.size > 0) {
      bound_as[emheap_intern(&types, each->type.bytes, each->type.size)] = each->class_name;
    }
  }
  emheap_string *scopes = scopes_of_nodes(tree);
  for (uint32_t i = 0; i < count; i++) {
    const emheap_maker *maker = &makers.items[makers.of_stack[i]];
    emheap_string type = maker->is_certain && maker->type.size > 0
                             ? maker->type
                             : scopes[emheap_leaf_of(tree, stacks[i].stack)];
    uint32_t bound = type.size > 0 ? emheap_interner_find(&types, type.bytes, type.size) : 0;
    stacks[i].class_name = bound ? bound_as[bound] : type;
    stacks[i].class_name = maker->class_name.size > 0 ? maker->class_name : stacks[i].class_name;
  }
  free(scopes);
  free(bound_as);
  emheap_interner_free(&types);
  emheap_makers_free(&makers);
  emheap_buffer_free(&classes);
}

static void add_stacks(totals *sums, const emheap_view *view, emheap_ranked_stack *stacks,
                       uint32_t count, double sign) {
  emheap_code_tree tree = emheap_code_tree_build(&view->filter, false);
  uint32_t *keys = emheap_group_frames(&sums->frames, &tree.recording->model.profile);
  if (sums->unit == EMHEAP_UNIT_CLASS) {
    name_classes(stacks, count, &tree, view);
  }
  for (const emheap_ranked_stack *stack = stacks; stack < stacks + count; stack++) {
    uint32_t frame = tree.nodes[emheap_site_node(&tree, emheap_leaf_of(&tree, stack->stack))].frame;
    emheap_string name = stack->class_name.size > 0 ? stack->class_name : emheap_string_of("");
    uint32_t id = sums->unit == EMHEAP_UNIT_CLASS
                      ? emheap_intern(&sums->names, name.bytes, name.size)
                      : keys[frame] + 1;
    while (EMHEAP_COUNT(emheap_ranked_stack, sums->items) <= id) {
      emheap_append(&sums->items, &(emheap_ranked_stack){0}, sizeof(emheap_ranked_stack));
    }
    emheap_ranked_stack *item = &EMHEAP_ITEMS(emheap_ranked_stack, sums->items)[id];
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      item->metrics[metric] += sign * stack->metrics[metric];
    }
    item->score = item->metrics[sums->metric];
    item->recording = stack->recording;
    item->stack = stack->stack;
    item->frame = sums->unit == EMHEAP_UNIT_CLASS ? 0 : frame;
    item->class_name = name;
    item->stack_count += sign > 0 && stack->metrics[sums->metric] != 0;
  }
  free(keys);
  emheap_code_tree_free(&tree);
}

static void add_view(totals *sums, const emheap_view *view, double sign) {
  const emheap_recording *recording = view->filter.recording;
  emheap_metrics *by_stack = emheap_metrics_at(recording, view->snapshot);
  bool *selected = emheap_selected_stacks(&view->filter);
  emheap_ranked_stack *stacks = emheap_new_array(emheap_stack_count(recording), sizeof *stacks);
  uint32_t count = 0;
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    if (selected[stack]) {
      stacks[count] = (emheap_ranked_stack){.recording = recording, .stack = stack};
      for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
        stacks[count].metrics[metric] =
            emheap_amount(recording, stack, by_stack[stack].metrics[metric]);
      }
      count++;
    }
  }
  add_stacks(sums, view, stacks, count, sign);
  free(stacks);
  free(selected);
  free(by_stack);
}

static totals new_totals(emheap_unit unit, emheap_metric metric) {
  totals sums = {.unit = unit,
                 .metric = metric,
                 .frames.grouping = unit == EMHEAP_UNIT_LINE ? EMHEAP_BY_LINE : EMHEAP_BY_FUNCTION};
  emheap_append(&sums.items, &(emheap_ranked_stack){0}, sizeof(emheap_ranked_stack));
  return sums;
}

static emheap_ranking finish(totals *sums) {
  emheap_groups_free(&sums->frames);
  emheap_interner_free(&sums->names);
  return emheap_rank(EMHEAP_ITEMS(emheap_ranked_stack, sums->items),
                     EMHEAP_COUNT(emheap_ranked_stack, sums->items) - 1);
}

emheap_ranking emheap_diff_by(const emheap_view *base, const emheap_view *view, emheap_unit unit,
                              emheap_metric metric) {
  totals sums = new_totals(unit, metric);
  if (base->snapshot > 0) {
    sums.frames.unqualified =
        emheap_names_qualified_unlike(base->filter.recording, view->filter.recording);
    add_view(&sums, base, -1);
  }
  add_view(&sums, view, 1);
  return finish(&sums);
}

emheap_ranking emheap_rank_by(emheap_ranking stacks, const emheap_view *view, emheap_unit unit,
                              emheap_metric metric) {
  totals sums = new_totals(unit, metric);
  add_stacks(&sums, view, stacks.items, stacks.count, 1);
  free(stacks.items);
  return finish(&sums);
}

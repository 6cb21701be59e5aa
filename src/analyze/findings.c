#include "analyze/findings.h"

#include <stdlib.h>

#include "analyze/blame.h"
#include "analyze/line_gains.h"
#include "analyze/owners.h"

typedef struct {
  emheap_leak_parts parts;
  emheap_buffer findings;
  emheap_interner keys;  // of a finding's line and class. Its id is 1 more than its index.
  emheap_interner lines; // of a finding's id, and a line that it lists
  uint32_t *finding_of;  // by part: an id, once it has one
  uint32_t *part_at;     // by line_key: a part that leaks there for every caller, or 0
  uint32_t *class_at;    // by node: a part with a class that is blamed there, or 0
} folding;

static emheap_leak_finding *finding_at(const folding *state, uint32_t id) {
  return &EMHEAP_ITEMS(emheap_leak_finding, state->findings)[id - 1];
}

static void add_line(folding *state, uint32_t id, uint32_t node) {
  const emheap_code_tree *tree = &state->parts.tree;
  const uint32_t line[] = {id, emheap_code_at(tree, node)->line_key};
  uint32_t known = state->lines.count;
  if (emheap_intern(&state->lines, line, sizeof line) > known) {
    emheap_append(&finding_at(state, id)->lines, &tree->nodes[node].frame, sizeof(uint32_t));
  }
}

// Stacks cannot prove that a function hands its block to its caller, so both lines are named.
static uint32_t via_of(const emheap_code_tree *tree, const emheap_leak_part *part) {
  uint32_t site = part->maker ? part->node : emheap_site_node(tree, part->leaf);
  return emheap_code_at(tree, site)->line_key != emheap_code_at(tree, part->blamed)->line_key
             ? tree->nodes[site].frame
             : 0;
}

// For a part that has no owner.
static uint32_t finding_of(folding *state, uint32_t part_id) {
  const emheap_code_tree *tree = &state->parts.tree;
  const emheap_leak_part *part = &state->parts.items[part_id];
  if (state->finding_of[part_id]) {
    return state->finding_of[part_id];
  }
  const emheap_leak_part *typed =
      part->maker ? part : &state->parts.items[state->class_at[part->blamed]];
  emheap_string class_name = typed->maker ? typed->maker->class_name : (emheap_string){0};
  emheap_buffer key = {0};
  emheap_append_unsigned(&key, emheap_code_at(tree, part->blamed)->line_key);
  emheap_append_sized(&key, class_name.bytes, class_name.size);
  uint32_t id = emheap_intern(&state->keys, key.bytes, key.size);
  emheap_buffer_free(&key);
  if (id > EMHEAP_COUNT(emheap_leak_finding, state->findings)) {
    emheap_leak_finding finding = {.frame = tree->nodes[part->blamed].frame,
                                   .via = via_of(tree, typed->maker ? typed : part),
                                   .class_name = class_name};
    emheap_append(&state->findings, &finding, sizeof finding);
    add_line(state, id, part->blamed);
  }
  finding_at(state, id)->objects += part->maker ? part->maker->objects : 0;
  return state->finding_of[part_id] = id;
}

// A line that leaks even when the object is freed is a leak of its own, also in a leaked object.
static uint32_t part_of(const folding *state, uint32_t index) {
  const emheap_leak_parts *parts = &state->parts;
  uint32_t own = parts->of_stack[index];
  uint32_t leaf = emheap_leaf_of(&parts->tree, parts->leaks->stacks[index].stack);
  uint32_t site = emheap_site_node(&parts->tree, leaf);
  uint32_t other = state->part_at[emheap_code_at(&parts->tree, site)->line_key];
  return other && site != parts->items[own].node && index != parts->items[own].stack ? other : own;
}

static void add_stack(folding *state, uint32_t index) {
  const emheap_leak_parts *parts = &state->parts;
  const emheap_ranked_stack *stack = &parts->leaks->stacks[index];
  uint32_t own = part_of(state, index);
  const emheap_leak_part *part = &parts->items[own];
  uint32_t id = finding_of(state, part->owner ? part->owner : own);
  if (part->owner) {
    uint32_t beside = emheap_line_beside(parts, part, parts->items[part->owner].blamed);
    add_line(state, id, beside && beside <= part->node ? beside : part->blamed);
  }
  emheap_leak_finding *finding = finding_at(state, id);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    finding->metrics[metric] += stack->metrics[metric];
  }
  finding->score += stack->score;
  emheap_append(&finding->stacks, stack, sizeof *stack);
}

static int compare_scores(const void *first, const void *second) {
  const emheap_leak_finding *a = first;
  const emheap_leak_finding *b = second;
  if (a->score != b->score) {
    return a->score > b->score ? -1 : 1;
  }
  return (a->frame > b->frame) - (a->frame < b->frame);
}

emheap_leaks emheap_leaks_between(const emheap_view *base, const emheap_view *view,
                                  const emheap_ranking *ranking, emheap_metric metric) {
  emheap_leaks leaks = {.view = *view, .classes = emheap_classes_between(base, view)};
  if (base->filter.recording == view->filter.recording) {
    leaks.earlier = emheap_metrics_at(view->filter.recording, base->snapshot);
    leaks.stacks = ranking->items;
    leaks.count = emheap_count_gains(ranking);
  } else if (base->is_from_uno == view->is_from_uno) {
    leaks.earlier =
        emheap_new_array(emheap_stack_count(view->filter.recording), sizeof *leaks.earlier);
    emheap_ranking gains = emheap_line_gains(base, view, metric, leaks.earlier);
    leaks.stacks = leaks.own_stacks = gains.items;
    leaks.count = gains.count;
  }
  return leaks;
}

void emheap_leaks_free(emheap_leaks *leaks) {
  emheap_buffer_free(&leaks->classes);
  free(leaks->own_stacks);
  free(leaks->earlier);
}

// A graph from before the leaks, or from after the app has cleared up, says nothing about them.
static bool graph_has_leaks(const emheap_leaks *leaks) {
  bool *has_block =
      emheap_new_array(emheap_stack_count(leaks->view.filter.recording), sizeof(bool));
  for (uint32_t block = 0; block < leaks->graph->block_count; block++) {
    has_block[leaks->graph->vertices[block].stack] = true;
  }
  uint32_t found = 0;
  for (uint32_t i = 0; i < leaks->count; i++) {
    found += has_block[leaks->stacks[i].stack];
  }
  free(has_block);
  return found >= leaks->count - leaks->count / 4;
}

emheap_buffer emheap_find_findings(const emheap_leaks *leaks) {
  if (leaks->count == 0) {
    return (emheap_buffer){0};
  }
  emheap_leaks usable = *leaks;
  usable.graph = leaks->graph && graph_has_leaks(leaks) ? leaks->graph : NULL;
  folding state = {.parts = emheap_find_leak_parts(&usable)};
  const emheap_code_tree *tree = &state.parts.tree;
  emheap_blame_parts(&state.parts);
  emheap_find_owners(&state.parts);
  state.finding_of = emheap_new_array(state.parts.count, sizeof(uint32_t));
  state.part_at =
      emheap_new_array(tree->recording->model.profile.frames.added_count, sizeof(uint32_t));
  state.class_at = emheap_new_array(tree->node_count, sizeof(uint32_t));
  for (uint32_t id = 1; id <= state.parts.count; id++) {
    const emheap_leak_part *part = &state.parts.items[id];
    if (part->maker) {
      state.class_at[part->blamed] = id;
    } else if (!part->owner && !part->has_clean_caller &&
               part->blamed == emheap_site_node(tree, part->leaf) &&
               emheap_code_at(tree, part->blamed)->purpose != EMHEAP_PURPOSE_MAKES) {
      state.part_at[emheap_code_at(tree, part->blamed)->line_key] = id;
    }
  }
  for (uint32_t i = 0; i < leaks->count; i++) {
    add_stack(&state, i);
  }
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): each stack is in a finding
  qsort(state.findings.bytes, state.keys.count, sizeof(emheap_leak_finding), compare_scores);
  emheap_leak_parts_free(&state.parts);
  emheap_interner_free(&state.keys);
  emheap_interner_free(&state.lines);
  free(state.finding_of);
  free(state.part_at);
  free(state.class_at);
  return state.findings;
}

void emheap_findings_free(emheap_buffer *findings) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_leak_finding, *findings); i++) {
    emheap_buffer_free(&EMHEAP_ITEMS(emheap_leak_finding, *findings)[i].stacks);
    emheap_buffer_free(&EMHEAP_ITEMS(emheap_leak_finding, *findings)[i].lines);
  }
  emheap_buffer_free(findings);
}

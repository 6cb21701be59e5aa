#include "model/validate.h"

#include "base/validate.h"

static const char *validate_site_table(const emheap_site_table *table) {
  for (uint32_t id = 1; id <= table->header.frame_count; id++) {
    emheap_site_frame frame = emheap_site_table_frame(table, id);
    EMHEAP_REQUIRE(frame.function >= 1 && frame.function <= table->header.function_count,
                   "a site table's frame has a function");
    EMHEAP_REQUIRE(frame.inlined_into < id, "a frame is inlined into an earlier frame");
  }
  return NULL;
}

static const char *validate_added_frame(const emheap_frames *frames, uint32_t index) {
  const emheap_site_header *header = &frames->table.header;
  const emheap_added_frame *added = emheap_frames_added(frames, index);
  emheap_frame_description description = {.role = added->function.role,
                                          .name = emheap_text_string(added->function.name),
                                          .file = emheap_text_string(added->function.file),
                                          .line = added->function.line,
                                          .column = added->function.column,
                                          .line_of = added->line_of};
  EMHEAP_REQUIRE((uint32_t)description.role <= EMHEAP_ROLE_HEAP, "a function has a role");
  EMHEAP_REQUIRE(added->line_of <= header->function_count + index,
                 "a line belongs to an earlier function");
  // A thread may have been renamed.
  EMHEAP_REQUIRE(description.role == EMHEAP_ROLE_THREAD ||
                     emheap_frames_find(frames, description) == header->frame_count + index + 1,
                 "looking an added frame up finds it");
  return NULL;
}

static const char *validate_id_sets(const emheap_frames *frames) {
  uint32_t last_function = frames->table.header.function_count + frames->added_count;
  uint32_t last_frame = frames->table.header.frame_count + frames->added_count;
  EMHEAP_REQUIRE_VALID(emheap_id_set_validate(&frames->used_functions, last_function));
  EMHEAP_REQUIRE_VALID(emheap_id_set_validate(&frames->recorded_functions, last_function));
  EMHEAP_REQUIRE_VALID(emheap_id_set_validate(&frames->used_frames, last_frame));
  return emheap_id_set_validate(&frames->recorded_frames, last_frame);
}

const char *emheap_frames_validate(const emheap_frames *frames) {
  EMHEAP_REQUIRE_VALID(validate_site_table(&frames->table));
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&frames->added, frames->added_count));
  for (uint32_t i = 0; i < frames->added_count; i++) {
    EMHEAP_REQUIRE_VALID(emheap_branches_validate(emheap_frames_added(frames, i)->branches, i + 1,
                                                  frames->added_count));
  }
  for (uint32_t i = 0; i < frames->added_count; i++) {
    EMHEAP_REQUIRE_VALID(validate_added_frame(frames, i));
  }
  return validate_id_sets(frames);
}

static const char *validate_node_links(const emheap_call_tree *tree, uint32_t id) {
  const emheap_node *node = emheap_call_tree_node(tree, id);
  EMHEAP_REQUIRE_VALID(emheap_branches_validate(node->branches, id, tree->count - 1));
  EMHEAP_REQUIRE(!node->first_child ||
                     (node->first_child < tree->count &&
                      emheap_call_tree_node(tree, node->first_child)->parent == id),
                 "a node is the parent of its first child");
  for (int side = 0; side < 2; side++) {
    EMHEAP_REQUIRE(!node->branches[side] ||
                       emheap_call_tree_node(tree, node->branches[side])->parent == node->parent,
                   "a node's branches lead to its siblings");
  }
  return NULL;
}

// For any node but the root.
static const char *validate_node(const emheap_call_tree *tree, uint32_t id, uint32_t frame_count) {
  const emheap_node *node = emheap_call_tree_node(tree, id);
  EMHEAP_REQUIRE(node->frame >= 1 && node->frame <= frame_count, "a node has a frame");
  EMHEAP_REQUIRE(node->parent < id, "a node comes after its parent");
  const emheap_node *parent = emheap_call_tree_node(tree, node->parent);
  EMHEAP_REQUIRE(node->depth == parent->depth + 1, "a node is one deeper than its parent");
  EMHEAP_REQUIRE(node->outermost == (node->parent ? parent->outermost : id),
                 "a node knows its outermost frame");
  EMHEAP_REQUIRE(!node->parent || node->shard == parent->shard, "a node has its parent's shard");
  EMHEAP_REQUIRE(emheap_call_tree_find(tree, node->parent, node->frame) == id,
                 "looking a node up finds it");
  return NULL;
}

const char *emheap_call_tree_validate(const emheap_call_tree *tree, uint32_t frame_count) {
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&tree->nodes, tree->count));
  EMHEAP_REQUIRE(tree->count > 0 && !emheap_call_tree_node(tree, 0)->frame,
                 "a call tree has a root with no frame");
  for (uint32_t id = 0; id < tree->count; id++) {
    EMHEAP_REQUIRE_VALID(validate_node_links(tree, id));
  }
  for (uint32_t id = 1; id < tree->count; id++) {
    EMHEAP_REQUIRE_VALID(validate_node(tree, id, frame_count));
  }
  return NULL;
}

static const char *validate_stack(const emheap_stack_table *table, uint32_t id) {
  const emheap_stack_stats *stack = emheap_stack_stats_at(table, id);
  const uint64_t *metrics = stack->counts.metrics;
  EMHEAP_REQUIRE(stack->id == id, "a stack knows its id");
  EMHEAP_REQUIRE(stack->heap < EMHEAP_MAX_HEAPS, "a stack has a heap");
  EMHEAP_REQUIRE(stack->peak_epoch <= table->heaps[stack->heap].peak_epoch,
                 "a stack has seen no more peaks than its heap has had");
  EMHEAP_REQUIRE(metrics[EMHEAP_LIVE_BYTES] <= metrics[EMHEAP_TOTAL_BYTES] &&
                     metrics[EMHEAP_PEAK_BYTES] <= metrics[EMHEAP_TOTAL_BYTES] &&
                     metrics[EMHEAP_LIVE_BLOCKS] <= metrics[EMHEAP_TOTAL_BLOCKS],
                 "a stack never holds more than it has allocated");
  EMHEAP_REQUIRE(metrics[EMHEAP_TEMPORARY_BLOCKS] <=
                     metrics[EMHEAP_TOTAL_BLOCKS] - metrics[EMHEAP_LIVE_BLOCKS],
                 "a stack's temporary blocks have been freed");
  EMHEAP_REQUIRE(metrics[EMHEAP_LIVE_BLOCKS] || !metrics[EMHEAP_LIVE_BYTES],
                 "a stack's live bytes are in live blocks");
  return NULL;
}

static const char *validate_usage(const emheap_heap_usage *usage, uint64_t live_in_stacks) {
  EMHEAP_REQUIRE((uint64_t)usage->live == live_in_stacks,
                 "the stacks' live bytes add up to the heap's usage");
  EMHEAP_REQUIRE(usage->live <= usage->highest && usage->highest <= usage->peak,
                 "a heap's usage is at most its recent high, and that at most its peak");
  return NULL;
}

const char *emheap_stack_table_validate(const emheap_stack_table *table) {
  uint32_t items = table->stack_count ? table->stack_count + 1 : 0; // Item 0 is unused.
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&table->stacks, items));
  uint64_t live[EMHEAP_MAX_HEAPS] = {0};
  for (uint32_t id = 1; id <= table->stack_count; id++) {
    EMHEAP_REQUIRE_VALID(validate_stack(table, id));
    const emheap_stack_stats *stack = emheap_stack_stats_at(table, id);
    live[stack->heap] += stack->counts.metrics[EMHEAP_LIVE_BYTES];
  }
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    EMHEAP_REQUIRE_VALID(validate_usage(&table->heaps[heap], live[heap]));
  }
  return NULL;
}

static const char *validate_marks(const emheap_ages *ages) {
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&ages->marks, ages->mark_count));
  uint64_t serial = 0;
  for (uint32_t i = 0; i < ages->mark_count; i++) {
    EMHEAP_REQUIRE(*emheap_ages_mark_serial(ages, i) >= serial, "the marks' serials never fall");
    serial = *emheap_ages_mark_serial(ages, i);
  }
  EMHEAP_REQUIRE(ages->last_mark_serial == (ages->incomplete ? 0 : serial),
                 "the last mark's serial is up to date");
  return NULL;
}

static const char *validate_deaths(const emheap_ages *ages, const emheap_deaths *deaths,
                                   uint32_t stack_count) {
  EMHEAP_REQUIRE(deaths->stack >= 1 && deaths->stack <= stack_count, "deaths have a stack");
  EMHEAP_REQUIRE(deaths->interval < ages->mark_count, "deaths are of blocks from before a mark");
  EMHEAP_REQUIRE(deaths->weight.blocks > 0, "deaths count a block");
  EMHEAP_REQUIRE(emheap_ages_find(ages, deaths->stack, deaths->interval) == deaths,
                 "looking deaths up finds them");
  return NULL;
}

const char *emheap_ages_validate(const emheap_ages *ages, uint32_t stack_count) {
  EMHEAP_REQUIRE_VALID(validate_marks(ages));
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&ages->deaths, ages->death_count));
  for (uint32_t i = 0; i < ages->death_count; i++) {
    EMHEAP_REQUIRE_VALID(
        emheap_branches_validate(emheap_ages_deaths(ages, i)->branches, i + 1, ages->death_count));
  }
  for (uint32_t i = 0; i < ages->death_count; i++) {
    EMHEAP_REQUIRE_VALID(validate_deaths(ages, emheap_ages_deaths(ages, i), stack_count));
  }
  return NULL;
}

static uint32_t frame_count_of(const emheap_profile *profile) {
  return profile->frames.table.header.frame_count + profile->frames.added_count;
}

static bool has_role(const emheap_profile *profile, uint32_t frame, emheap_role role) {
  const emheap_frames *frames = &profile->frames;
  return frame >= 1 && frame <= frame_count_of(profile) &&
         emheap_frames_function(frames, emheap_frames_frame(frames, frame).function).role == role;
}

static const char *validate_placeholders(const emheap_profile *profile) {
  for (uint32_t i = 0; i < EMHEAP_PLACEHOLDER_COUNT; i++) {
    EMHEAP_REQUIRE(profile->placeholders[i] == profile->placeholders[0] + i &&
                       has_role(profile, profile->placeholders[i], EMHEAP_ROLE_PLACEHOLDER),
                   "the placeholders are consecutive frames");
  }
  uint32_t frame = profile->placeholders[EMHEAP_PLACEHOLDER_NOT_RECORDED];
  EMHEAP_REQUIRE(profile->unrecorded_node &&
                     profile->unrecorded_node == emheap_call_tree_find(&profile->tree, 0, frame),
                 "a profile has a node for stacks that were not recorded");
  return NULL;
}

static const char *validate_heaps(const emheap_profile *profile) {
  EMHEAP_REQUIRE(profile->heap_count >= 1 && profile->heap_count <= EMHEAP_MAX_HEAPS,
                 "a profile has malloc's heap, and not too many others");
  for (uint32_t heap = 0; heap < profile->heap_count; heap++) {
    EMHEAP_REQUIRE(heap == 0 || has_role(profile, profile->heaps[heap].frame, EMHEAP_ROLE_HEAP),
                   "a custom heap has a frame for its name");
    uint32_t id = profile->heaps[heap].unrecorded_stack;
    EMHEAP_REQUIRE(!id || (id <= profile->stacks.stack_count &&
                           emheap_stack_stats_at(&profile->stacks, id)->heap == heap),
                   "a heap's stack for what was not recorded is its own");
  }
  return NULL;
}

static const char *validate_stack_references(const emheap_profile *profile) {
  for (uint32_t id = 1; id <= profile->stacks.stack_count; id++) {
    const emheap_stack_stats *stack = emheap_stack_stats_at(&profile->stacks, id);
    EMHEAP_REQUIRE(stack->node >= 1 && stack->node < profile->tree.count, "a stack has a node");
    EMHEAP_REQUIRE(stack->heap < profile->heap_count, "a stack's heap is in the profile");
    EMHEAP_REQUIRE(stack->shard == emheap_call_tree_node(&profile->tree, stack->node)->shard,
                   "a stack has its node's shard");
  }
  return NULL;
}

// A node whose stack is too deep to keep shares the statistics of a shorter stack's node.
static const char *validate_node_references(const emheap_profile *profile) {
  for (uint32_t node = 0; node < profile->tree.count; node++) {
    uint32_t id = emheap_call_tree_node(&profile->tree, node)->stack;
    EMHEAP_REQUIRE(id <= profile->stacks.stack_count, "a node's stack exists");
    uint32_t owner = id ? emheap_stack_stats_at(&profile->stacks, id)->node : node;
    EMHEAP_REQUIRE(emheap_call_tree_node(&profile->tree, owner)->stack == id,
                   "a stack and its node refer to each other");
  }
  return NULL;
}

static const char *validate_vectors(const emheap_profile *profile) {
  uint32_t stack_count = profile->stacks.stack_count;
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&profile->snapshot_stacks, stack_count));
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&profile->recorded_metrics, stack_count));
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&profile->effects, stack_count));
  EMHEAP_REQUIRE_VALID(
      emheap_vector_validate(&profile->memory_growths, profile->memory_growth_count));
  for (uint32_t i = 0; i < profile->memory_growth_count; i++) {
    EMHEAP_REQUIRE(emheap_memory_growth_at(profile, i)->stack <= stack_count,
                   "a memory growth's stack exists");
  }
  return NULL;
}

const char *emheap_profile_validate(const emheap_profile *profile) {
  EMHEAP_REQUIRE_VALID(emheap_arena_validate(profile->arena));
  if (!profile->ready) {
    return profile->stacks.stack_count ? "a profile that is not ready has no stacks" : NULL;
  }
  EMHEAP_REQUIRE_VALID(emheap_frames_validate(&profile->frames));
  EMHEAP_REQUIRE_VALID(emheap_call_tree_validate(&profile->tree, frame_count_of(profile)));
  EMHEAP_REQUIRE_VALID(emheap_stack_table_validate(&profile->stacks));
  EMHEAP_REQUIRE_VALID(emheap_ages_validate(&profile->ages, profile->stacks.stack_count));
  EMHEAP_REQUIRE_VALID(validate_placeholders(profile));
  EMHEAP_REQUIRE_VALID(validate_heaps(profile));
  EMHEAP_REQUIRE_VALID(validate_stack_references(profile));
  EMHEAP_REQUIRE_VALID(validate_node_references(profile));
  return validate_vectors(profile);
}

static const char *validate_snapshot_totals(const emheap_snapshot *snapshot, uint32_t heap) {
  const emheap_profile *profile = snapshot->profile;
  emheap_metrics totals = emheap_heap_metrics(&profile->stacks, heap);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    EMHEAP_REQUIRE(emheap_snapshot_total(snapshot, heap, (emheap_metric)metric) ==
                       emheap_profile_round(profile, heap, totals.metrics[metric]),
                   "a snapshot's stacks add up to their heap's metrics");
  }
  return NULL;
}

const char *emheap_snapshot_validate(const emheap_snapshot *snapshot) {
  const emheap_profile *profile = snapshot->profile;
  EMHEAP_REQUIRE(snapshot->stack_count <= profile->stacks.stack_count &&
                     snapshot->heap_count == profile->heap_count,
                 "a snapshot has its profile's heaps, and no more stacks");
  for (uint32_t i = 0; i < snapshot->stack_count; i++) {
    const emheap_snapshot_stack *stack =
        emheap_vector_item(&profile->snapshot_stacks, i, sizeof *stack);
    EMHEAP_REQUIRE(stack->node >= 1 && stack->node < profile->tree.count &&
                       stack->heap < snapshot->heap_count,
                   "a snapshot's stack has a node and a heap");
  }
  for (uint32_t heap = 0; heap < snapshot->heap_count; heap++) {
    EMHEAP_REQUIRE_VALID(validate_snapshot_totals(snapshot, heap));
  }
  return NULL;
}

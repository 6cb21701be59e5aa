// structures_test NAME: a seeded random run of one structure of the model, against plain arrays.
#include "model/snapshot.h"
#include "model/validate.h"
#include "unit.h"

enum { ROOMY = 16 << 20 };

static uint32_t pick(uint32_t limit) { return (uint32_t)random_below(limit); }

// Every other run has a budget below `tight`, which is likely to run out.
static bool start_arena(emheap_arena *arena, size_t tight) {
  bool is_roomy = random_state % 2;
  emheap_arena_init(arena, take_chunk, is_roomy ? ROOMY : tight / 4 + random_below(tight), 0);
  return is_roomy;
}

// Each of these numbers gives a different description, and many differ in only one field.
enum { DESCRIPTIONS = 4 * 4 * 2 * 5 * 3 * 2 };

static emheap_frame_description describe(uint32_t number) {
  static const char *const TEXTS[] = {"", "a", "aa", "b"};
  return (emheap_frame_description){.name = emheap_string_of(TEXTS[number % 4]),
                                    .file = emheap_string_of(TEXTS[number / 4 % 4]),
                                    .role = number / 16 % 2 ? EMHEAP_ROLE_THREAD : EMHEAP_ROLE_HEAP,
                                    .line = number / 32 % 5,
                                    .column = number / 160 % 3,
                                    .line_of = number / 480};
}

static void compare_frame(const emheap_frames *frames, uint32_t id,
                          emheap_frame_description description) {
  emheap_frame frame = emheap_frames_frame(frames, id);
  CHECK(frame.function == (description.line_of ? 1 : id) && frame.line == description.line);
  CHECK(emheap_string_equals(emheap_text_string(frame.file), description.file));
}

static void test_frames(void) {
  uint32_t ids[DESCRIPTIONS] = {0};
  uint32_t count = 0;
  emheap_arena arena;
  emheap_frames frames;
  bool is_roomy = start_arena(&arena, 60000);
  CHECK(emheap_frames_init(&frames, &arena, NULL));
  for (int step = 0; step < 2000; step++) {
    uint32_t number = pick(count ? DESCRIPTIONS : DESCRIPTIONS / 2); // A line needs function 1.
    emheap_frame_description description = describe(number);
    uint32_t found = emheap_frames_find(&frames, description);
    uint32_t id = emheap_frames_intern(&frames, description);
    if (step % 100 == 0) {
      CHECK_VALID(emheap_frames_validate(&frames));
    }
    CHECK(found == ids[number] && (id || !is_roomy));
    ids[number] = id && !found ? ++count : found;
    CHECK(id == ids[number]);
    if (id) {
      compare_frame(&frames, id, description);
    }
  }
}

static void test_call_tree(void) {
  enum { STEPS = 3000, FRAMES = 40 };
  static uint32_t children[STEPS + 1][FRAMES + 1];
  memset(children, 0, sizeof children);
  uint32_t count = 1;
  emheap_arena arena;
  emheap_call_tree tree;
  bool is_roomy = start_arena(&arena, 50000);
  CHECK(emheap_call_tree_init(&tree, &arena));
  for (int step = 0; step < STEPS; step++) {
    // The first nodes get many children, and the latest ones make the tree deep.
    uint32_t parent = pick(2) ? pick(count / 100 + 1) : count - 1 - pick(count / 100 + 1);
    uint32_t frame = 1 + pick(FRAMES);
    uint32_t found = emheap_call_tree_find(&tree, parent, frame);
    uint32_t child = emheap_call_tree_intern(&tree, parent, frame);
    if (child && !found && parent == 0) {
      emheap_call_tree_node(&tree, child)->shard = (uint8_t)frame; // As for a thread's root.
    }
    if (step % 100 == 0) {
      CHECK_VALID(emheap_call_tree_validate(&tree, FRAMES));
    }
    CHECK(found == children[parent][frame] && (child || !is_roomy));
    children[parent][frame] = child && !found ? count++ : found;
    CHECK(child == children[parent][frame]);
  }
}

static void compare_stacks(const emheap_stack_table *table, const uint64_t *live,
                           const uint64_t *at_peak) {
  for (uint32_t i = 0; i < table->stack_count; i++) {
    emheap_metrics counts = emheap_stack_metrics(table, i + 1);
    CHECK(counts.metrics[EMHEAP_LIVE_BYTES] == live[i]);
    CHECK(counts.metrics[EMHEAP_PEAK_BYTES] == at_peak[i]);
  }
}

// Stack number N has the id N + 1, and is in heap N % HEAPS.
static void test_stack_table(void) {
  enum { STACKS = 300, HEAPS = 3, BLOCKS = 500 };
  struct {
    uint32_t stack;
    emheap_weight weight;
  } blocks[BLOCKS] = {0};
  uint64_t live[STACKS] = {0}, at_peak[STACKS] = {0}, heap_live[HEAPS] = {0}, peak[HEAPS] = {0};
  emheap_arena arena;
  emheap_arena_init(&arena, take_chunk, ROOMY, 0);
  emheap_stack_table table = {0};
  for (uint32_t i = 0; i < STACKS; i++) {
    CHECK(emheap_stack_table_add(&table, &arena, 1, i % HEAPS) == i + 1);
  }
  for (int step = 0; step < 5000; step++) {
    uint32_t at = pick(BLOCKS);
    bool is_free = blocks[at].weight.blocks > 0;
    uint32_t number = blocks[at].stack = is_free ? blocks[at].stack : pick(STACKS);
    emheap_stack_stats *stack = emheap_stack_stats_at(&table, number + 1);
    uint32_t heap = number % HEAPS;
    emheap_weight weight = is_free ? blocks[at].weight : (emheap_weight){pick(1000), 1 + pick(3)};
    if (is_free) {
      emheap_count_free(stack, &table.heaps[heap], weight, pick(2));
    } else {
      emheap_count_allocation(stack, &table.heaps[heap], weight);
    }
    blocks[at].weight = is_free ? (emheap_weight){0} : weight;
    int64_t change = is_free ? -(int64_t)weight.bytes : (int64_t)weight.bytes;
    emheap_heap_usage_add(&table.heaps[heap], change);
    live[number] += (uint64_t)change;
    heap_live[heap] += (uint64_t)change;
    if (heap_live[heap] > peak[heap]) {
      peak[heap] = heap_live[heap];
      for (uint32_t i = heap; i < STACKS; i += HEAPS) {
        at_peak[i] = live[i];
      }
    }
    if (step % 50 == 0) {
      CHECK_VALID(emheap_stack_table_validate(&table));
      compare_stacks(&table, live, at_peak);
    }
  }
}

static void test_ages(void) {
  enum { MARKS = 40, STACKS = 20, MAX_BIRTHS = 4 };
  uint32_t interval_of_serial[MARKS * MAX_BIRTHS + 2];
  uint64_t serial = 0;
  emheap_arena arena;
  emheap_ages ages = {0};
  bool is_roomy = start_arena(&arena, 16000);
  for (uint32_t mark = 0; mark < MARKS; mark++) {
    // Some intervals have no births, so that two marks have one serial.
    for (uint32_t births = mark ? pick(MAX_BIRTHS) : 1; births > 0; births--) {
      interval_of_serial[++serial] = mark;
    }
    emheap_ages_mark(&ages, &arena, serial);
    uint64_t bytes[STACKS + 1][MARKS] = {0};
    for (uint32_t deaths = pick(1000); deaths > 0 && !ages.incomplete; deaths--) {
      uint32_t stack = 1 + pick(STACKS);
      uint64_t born = 1 + random_below(serial);
      emheap_weight weight = {1 + pick(100), 1};
      emheap_ages_note_death(&ages, &arena, stack, born, weight);
      bytes[stack][interval_of_serial[born]] += weight.bytes;
    }
    CHECK_VALID(emheap_ages_validate(&ages, STACKS));
    CHECK(!is_roomy || !ages.incomplete);
    for (uint32_t i = 0; i < STACKS * MARKS && !ages.incomplete; i++) {
      const emheap_deaths *deaths = emheap_ages_find(&ages, 1 + i / MARKS, i % MARKS);
      CHECK((deaths ? deaths->weight.bytes : 0) == bytes[1 + i / MARKS][i % MARKS]);
    }
  }
}

static void count_block(emheap_profile *profile, uint32_t node, uint32_t heap, uint64_t bytes) {
  uint32_t stack = emheap_profile_stack(profile, node, heap);
  emheap_heap_usage *usage = &profile->stacks.heaps[heap];
  emheap_count_allocation(emheap_stack_stats_at(&profile->stacks, stack), usage,
                          (emheap_weight){bytes, 1});
  emheap_heap_usage_add(usage, (int64_t)bytes);
}

// The functions that a node's stack shows, as the digits of a number. Function 1 is named "1".
static uint32_t digits_of(const emheap_profile *profile, uint32_t node, uint32_t base) {
  const emheap_frames *frames = &profile->frames;
  uint32_t digits = 0;
  for (uint32_t unit = 1; node; unit *= base) {
    const emheap_node *at = emheap_call_tree_node(&profile->tree, node);
    uint32_t function = emheap_frames_frame(frames, at->frame).function;
    digits += unit * (uint32_t)(emheap_frames_function(frames, function).name.bytes[0] - '0');
    node = at->parent;
  }
  return digits;
}

// Each function calls from several lines, so merging by function has stacks to add together.
static void test_snapshot(void) {
  enum { BASE = 4, LINES = 3, DEPTH = 4, PATHS = BASE * BASE * BASE * BASE };
  static const char *const NAMES[BASE] = {"unused", "1", "2", "3"};
  uint64_t bytes[PATHS] = {0};
  uint32_t paths_in_use = 0;
  emheap_arena arena;
  emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, ROOMY, 0);
  emheap_profile_init(&profile, &arena, NULL);
  for (int block = 0; block < 1000; block++) {
    uint32_t node = 0;
    uint32_t path = 0;
    for (uint32_t depth = 1 + pick(DEPTH); depth > 0; depth--) {
      uint32_t digit = 1 + pick(BASE - 1);
      emheap_frame_description line = {.line = pick(LINES),
                                       .line_of = frame_named(&profile, NAMES[digit])};
      node = emheap_profile_child(&profile, node, emheap_frames_intern(&profile.frames, line));
      path = path * BASE + digit;
    }
    uint64_t size = 1 + pick(20);
    count_block(&profile, node, 0, size);
    paths_in_use += bytes[path] == 0;
    bytes[path] += size;
  }
  size_t used = arena.used;
  emheap_snapshot snapshot = emheap_snapshot_take(&profile);
  emheap_snapshot_merge_by_function(&snapshot);
  emheap_snapshot_find_used(&snapshot);
  uint32_t count = emheap_snapshot_rank(&snapshot, 0, EMHEAP_LIVE_BYTES);
  CHECK_VALID(emheap_snapshot_validate(&snapshot));
  CHECK_VALID(emheap_profile_validate(&profile));
  CHECK(count == paths_in_use && arena.used == used);
  uint64_t previous = UINT64_MAX;
  for (uint32_t rank = 0; rank < count; rank++) {
    const emheap_snapshot_stack *stack = emheap_snapshot_ranked(&snapshot, rank);
    CHECK(stack->metrics[EMHEAP_LIVE_BYTES] == bytes[digits_of(&profile, stack->node, BASE)]);
    CHECK(stack->metrics[EMHEAP_LIVE_BYTES] <= previous);
    previous = stack->metrics[EMHEAP_LIVE_BYTES];
  }
}

// Recursion, custom heaps and very deep stacks. However little of that fits, no byte is lost.
static void test_profile(void) {
  enum { HEAPS = 3, FRAMES = 6, STEPS = 6000 };
  static const char *const NAMES[FRAMES] = {"a", "b", "c", "d", "e", "f"};
  uint64_t bytes[HEAPS] = {0};
  emheap_arena arena;
  emheap_profile profile;
  bool is_roomy = start_arena(&arena, 600000);
  emheap_profile_init(&profile, &arena, NULL);
  CHECK(profile.ready);
  uint32_t node = 0;
  for (int step = 1; step <= STEPS; step++) {
    node = !is_roomy && pick(30) == 0 ? 0 : node;
    node = emheap_profile_child(&profile, node, frame_named(&profile, NAMES[pick(FRAMES)]));
    if (pick(6) == 0) {
      uint32_t heap =
          pick(2) ? emheap_profile_heap_named(&profile, emheap_string_of(NAMES[pick(2)])) : 0;
      uint32_t leaf = heap ? emheap_profile_child(&profile, node, profile.heaps[heap].frame) : node;
      count_block(&profile, leaf, heap, (uint64_t)step);
      bytes[heap] += (uint64_t)step;
    }
    if (step % 1000 == 0) {
      CHECK_VALID(emheap_profile_validate(&profile));
    }
  }
  emheap_snapshot snapshot = emheap_snapshot_take(&profile);
  CHECK_VALID(emheap_snapshot_validate(&snapshot));
  for (uint32_t heap = 0; heap < HEAPS; heap++) {
    CHECK(emheap_snapshot_total(&snapshot, heap, EMHEAP_LIVE_BYTES) == bytes[heap]);
  }
  emheap_placeholder expected = is_roomy ? EMHEAP_PLACEHOLDER_OMITTED : EMHEAP_PLACEHOLDER_FOLDED;
  CHECK(profile.placeholders_used >> expected & 1);
}

int main(int argc, char **argv) {
  static const seeded_test TESTS[] = {{"frames", test_frames, 8},
                                      {"call tree", test_call_tree, 8},
                                      {"stack table", test_stack_table, 4},
                                      {"ages", test_ages, 10},
                                      {"snapshot", test_snapshot, 4},
                                      {"profile", test_profile, 8},
                                      {0}};
  CHECK(argc == 2);
  run_seeded_test(TESTS, argv[1]);
  return 0;
}

// Writes recordings of seeded random runs, reads them back, and compares what was read with the
// test's own account of each run.
#include <string.h>

#include "analyze/replay.h"
#include "recording/counters.h"
#include "recording/graph.h"
#include "recording/merge.h"
#include "recording/recorder.h"
#include "unit.h"

enum { RUNS = 40, SNAPSHOTS = 6, STACKS = 30, DEPTH = 4, FUNCTIONS = 7, GAUGES = 3, BLOCKS = 600 };

static const char *const NAMES[FUNCTIONS] = {"main", "load", "é \"\\\n", "a<b>(c)", "x", "y", "z"};
static const char *const GAUGE_NAMES[GAUGES] = {"gl:textures", "", "fs:/tmp"};

// What was true at one snapshot.
typedef struct {
  bool is_mark;
  char label[400];
  uint64_t microseconds, max_live_bytes;
  emheap_stats stats;
  uint64_t live_bytes[STACKS], total_blocks[STACKS], pinned_bytes[STACKS];
  uint64_t allocated_in_class[EMHEAP_SIZE_CLASSES];
  uint64_t gauges[GAUGES];
  emheap_memory_breakdown breakdown;
  size_t end; // of its record in the file
} truth;

static struct {
  int functions[STACKS][DEPTH]; // root first
  uint32_t stacks[STACKS];      // the profile's ids; 0 before the first allocation
  truth at[SNAPSHOTS + 1];      // Item 0 is the start.
  int now;
  emheap_memory_growth growth;
  emheap_vertex blocks[BLOCKS];
  emheap_link links[BLOCKS];
} run;

// Numbers of every length that a varint can have.
static uint64_t random_number(void) {
  return (random_below(1ULL << 32) << 32 | random_below(1ULL << 32)) >> random_below(64);
}

static emheap_string gauge_name(uint32_t gauge) { return emheap_string_of(GAUGE_NAMES[gauge - 1]); }

static int64_t gauge_change(uint32_t gauge) {
  return (int64_t)(run.at[run.now].gauges[gauge - 1] - run.at[run.now - 1].gauges[gauge - 1]);
}

// It is long enough to need several records.
static void put_graph(emheap_writer *writer) {
  emheap_graph_writer graph = emheap_write_graph(writer, BLOCKS);
  for (uint32_t i = 0; i < BLOCKS; i++) {
    run.blocks[i] = (emheap_vertex){.kind = random_below(2) ? EMHEAP_BLOCK : EMHEAP_SCRIPT_BLOCK,
                                    .address = 4096 * i + random_below(4096),
                                    .size = random_number(),
                                    .serial = random_number(),
                                    .stack = run.stacks[0],
                                    .name = i == 0 || random_below(2)};
    run.links[i] = (emheap_link){random_below(1 << 20), (uint32_t)random_below(BLOCKS)};
    emheap_put_block(&graph, &run.blocks[i]);
    if (i == 0) {
      CHECK(emheap_put_new_name(&graph, emheap_string_of("Node")) == 1);
    } else {
      emheap_put_known_name(&graph, run.blocks[i].name);
    }
    emheap_put_link(&graph, run.links[i]);
    emheap_end_vertex(&graph);
  }
  emheap_put_root(&graph, EMHEAP_STACK_ROOT);
  emheap_put_new_name(&graph, emheap_string_of("root"));
  emheap_end_vertex(&graph);
}

static void check_graph(const emheap_recording *recording, uint32_t snapshot) {
  emheap_source source = emheap_graph_at(recording, snapshot);
  emheap_graph_reader reader = emheap_read_graph(&source, emheap_stack_count(recording));
  const emheap_vertex *read = &reader.vertex;
  for (uint32_t i = 0; i < BLOCKS; i++) {
    const emheap_vertex *block = &run.blocks[i];
    CHECK(emheap_next_vertex(&reader));
    CHECK(read->kind == block->kind && read->address == block->address);
    CHECK(read->size == block->size && read->serial == block->serial);
    CHECK(read->stack == block->stack && read->name == block->name);
    emheap_link link;
    CHECK(emheap_next_link(&reader, &link));
    CHECK(link.offset == run.links[i].offset && link.target == run.links[i].target);
  }
  CHECK(emheap_next_vertex(&reader) && read->kind == EMHEAP_STACK_ROOT && read->name == 2);
  CHECK(read->text.size == 4 && !memcmp((const char *)source.context + read->text.at, "root", 4));
  CHECK(!emheap_next_vertex(&reader) && !reader.cursor.damaged);
}

// Function f is at line f + 1 and column f + 10 of a script.
static uint32_t add_stack(emheap_profile *profile, int index) {
  uint32_t node = 0;
  for (int depth = 0, rest = index; depth < DEPTH; depth++, rest /= FUNCTIONS) {
    uint32_t function = (uint32_t)(depth < 2 ? rest % FUNCTIONS : (int)random_below(FUNCTIONS));
    run.functions[index][depth] = (int)function;
    emheap_frame_description frame = {.role = EMHEAP_ROLE_SCRIPT,
                                      .name = emheap_string_of(NAMES[function]),
                                      .file = emheap_string_of("app.js"),
                                      .line = function + 1,
                                      .column = function + 10};
    node = emheap_profile_child(profile, node, emheap_frames_intern(&profile->frames, frame));
  }
  return emheap_profile_stack(profile, node, 0);
}

static void check_stack(const emheap_recording *recording, int index) {
  const emheap_profile *profile = &recording->model.profile;
  uint32_t id = emheap_stats_of(recording, run.stacks[index])->node;
  for (int depth = DEPTH; depth-- > 0;) {
    const emheap_node *node = emheap_call_tree_node(&profile->tree, id);
    emheap_function function = emheap_frames_function(
        &profile->frames, emheap_frames_frame(&profile->frames, node->frame).function);
    uint32_t expected = (uint32_t)run.functions[index][depth];
    CHECK(
        emheap_string_equals(emheap_text_string(function.name), emheap_string_of(NAMES[expected])));
    CHECK(emheap_string_equals(emheap_text_string(function.file), emheap_string_of("app.js")));
    CHECK(function.line == expected + 1 && function.column == expected + 10);
    CHECK(function.role == EMHEAP_ROLE_SCRIPT);
    id = node->parent;
  }
  CHECK(id == 0);
}

// Allocates a block in one stack, or frees bytes there.
static void change_stack(emheap_profile *profile, int index, emheap_size_histogram *sizes) {
  truth *now = &run.at[run.now];
  run.stacks[index] = run.stacks[index] ? run.stacks[index] : add_stack(profile, index);
  emheap_stack_stats *stack = emheap_stack_stats_at(&profile->stacks, run.stacks[index]);
  if (random_below(2)) {
    emheap_weight block = {random_below(1ULL << random_below(40)), 1};
    emheap_count_allocation(stack, &profile->stacks.heaps[0], block);
    now->live_bytes[index] += block.bytes;
    now->total_blocks[index]++;
    now->allocated_in_class[emheap_size_class(block.bytes)] += block.bytes;
    sizes->classes[emheap_size_class(block.bytes)].allocated.bytes += block.bytes;
  } else {
    emheap_weight freed = {random_below(now->live_bytes[index]), 0};
    emheap_count_free(stack, &profile->stacks.heaps[0], freed, false);
    now->live_bytes[index] -= freed.bytes;
  }
  now->pinned_bytes[index] = random_number();
  emheap_heap_effects_of(profile, run.stacks[index])->now[EMHEAP_PINNED_BYTES] =
      now->pinned_bytes[index];
}

// Snapshots 2 and 3 are automatic. The last has the heap graph, and the deaths.
static void record_snapshot(emheap_recorder *recorder) {
  truth *now = &run.at[++run.now];
  *now = run.at[run.now - 1];
  emheap_size_histogram sizes = {0};
  for (int i = 0; i < STACKS; i++) {
    change_stack(recorder->profile, i == 0 ? 0 : (int)random_below(STACKS), &sizes);
    now->breakdown.figures[random_below(EMHEAP_BREAKDOWN_FIGURES)] = random_number();
  }
  now->is_mark = run.now != 2 && run.now != 3;
  memset(now->label, 0, sizeof now->label);
  for (size_t i = random_below(sizeof now->label); i-- > 0;) {
    now->label[i] = (char)(1 + random_below(255));
  }
  now->microseconds = random_number();
  now->max_live_bytes = random_number();
  now->stats = (emheap_stats){.live_bytes = random_number(), .sample_bytes = random_number()};
  now->gauges[random_below(GAUGES)] = random_number();
  emheap_new_snapshot snapshot = {
      .kind = now->is_mark ? EMHEAP_RECORD_MARK : EMHEAP_RECORD_AUTOMATIC,
      .fields = {.microseconds = now->microseconds,
                 .label = emheap_text_field_of(emheap_string_of(now->label)),
                 .max_live_bytes = now->max_live_bytes},
      .sizes = {&sizes},
      .breakdown = &now->breakdown,
      .gauge_count = GAUGES,
      .gauge_name = gauge_name,
      .gauge_change = gauge_change,
      .put_graph = run.now == SNAPSHOTS ? put_graph : NULL};
  emheap_set_counters(&snapshot.fields.counters, &now->stats);
  CHECK(emheap_record_snapshot(recorder, &snapshot) && emheap_writer_flush(recorder->writer));
  now->end = (size_t)recorder->writer->total;
}

static emheap_buffer record_run(void) {
  memset(&run, 0, sizeof run);
  emheap_arena arena;
  emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, 1 << 24, 0);
  emheap_profile_init(&profile, &arena, NULL);
  emheap_buffer file = {0};
  char buffer[61];
  emheap_writer writer = {
      .sink = append_to, .context = &file, .buffer = buffer, .capacity = sizeof buffer};
  emheap_memory_breakdown breakdown = {0};
  emheap_recorder recorder = {.profile = &profile, .writer = &writer, .breakdown = &breakdown};
  emheap_record_header(
      &recorder, (emheap_header_fields){.start_time = 1234,
                                        .known_metrics = 5,
                                        .settings = emheap_text_field_of(emheap_string_of("{}"))});
  while (run.now < SNAPSHOTS - 1) {
    record_snapshot(&recorder);
  }
  run.growth = (emheap_memory_growth){random_number(), random_number(), random_number(),
                                      random_number(), run.stacks[0]};
  CHECK(emheap_profile_add_growth(&profile, run.growth));
  emheap_ages_mark(&profile.ages, &arena, 10);
  emheap_ages_mark(&profile.ages, &arena, 20);
  emheap_ages_note_death(&profile.ages, &arena, run.stacks[0], 15, (emheap_weight){700, 3});
  record_snapshot(&recorder);
  emheap_put_end(&writer);
  CHECK(emheap_writer_flush(&writer));
  free_chunks();
  return file;
}

// One list's table at a snapshot. It is valid until the next call.
static const uint64_t *table_at(const emheap_recording *recording, emheap_list list,
                                uint32_t snapshot) {
  static uint64_t cells[1 + EMHEAP_BREAKDOWN_FIGURES];
  memset(cells, 0, sizeof cells);
  emheap_add_changes(recording, list, 0, snapshot, cells);
  return cells;
}

// The keys are worked out here as docs/recording.md gives them.
static void check_snapshot(const emheap_recording *recording, uint32_t number, const truth *was) {
  const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, number);
  CHECK(entry->is_mark == was->is_mark && entry->fields.microseconds == was->microseconds);
  CHECK(entry->fields.max_live_bytes == was->max_live_bytes);
  CHECK(emheap_string_equals(emheap_recorded_text(recording, entry->fields.label),
                             emheap_string_of(was->label)));
  emheap_stats stats = emheap_get_counters(&entry->fields.counters);
  CHECK(!memcmp(&stats, &was->stats, sizeof stats));
  const uint64_t *cells = table_at(recording, EMHEAP_LIST_OF_METRICS, number);
  for (int i = 0; i < STACKS; i++) {
    CHECK(cells[(size_t)6 * run.stacks[i] + EMHEAP_LIVE_BYTES] == was->live_bytes[i]);
    CHECK(cells[(size_t)6 * run.stacks[i] + EMHEAP_TOTAL_BLOCKS] == was->total_blocks[i]);
  }
  cells = table_at(recording, EMHEAP_LIST_OF_EFFECTS, number);
  for (int i = 0; i < STACKS; i++) {
    CHECK(cells[(size_t)4 * run.stacks[i] + EMHEAP_PINNED_BYTES] == was->pinned_bytes[i]);
  }
  cells = table_at(recording, EMHEAP_LIST_OF_SIZES, number);
  for (int i = 0; i < EMHEAP_SIZE_CLASSES; i++) {
    CHECK(cells[1 + 4 * i] == was->allocated_in_class[i]);
  }
  cells = table_at(recording, EMHEAP_LIST_OF_BREAKDOWN, number);
  CHECK(!memcmp(cells + 1, was->breakdown.figures, sizeof was->breakdown.figures));
  cells = table_at(recording, EMHEAP_LIST_OF_GAUGES, number);
  CHECK(!memcmp(cells + 1, was->gauges, sizeof was->gauges));
}

static void check_tables(const emheap_recording *recording) {
  CHECK(recording->header.start_time == 1234 && recording->header.known_metrics == 5);
  CHECK(emheap_string_equals(emheap_recorded_text(recording, recording->header.settings),
                             emheap_string_of("{}")));
  for (int i = 0; i < STACKS; i++) {
    if (run.stacks[i]) {
      check_stack(recording, i);
    }
  }
  CHECK(EMHEAP_COUNT(emheap_text, recording->gauges) == GAUGES);
  for (uint32_t i = 0; i < GAUGES; i++) {
    emheap_text name = EMHEAP_ITEMS(emheap_text, recording->gauges)[i];
    CHECK(emheap_string_equals(emheap_recorded_text(recording, name), gauge_name(i + 1)));
  }
  CHECK(EMHEAP_COUNT(emheap_memory_growth, recording->growths) == 1);
  emheap_memory_growth growth = *EMHEAP_ITEMS(emheap_memory_growth, recording->growths);
  CHECK(growth.microseconds == run.growth.microseconds && growth.stack == run.growth.stack);
  CHECK(growth.before == run.growth.before && growth.after == run.growth.after);
  CHECK(growth.request == run.growth.request);
}

static void check_deaths(const emheap_recording *recording, uint32_t snapshot) {
  emheap_cursor cursor =
      emheap_cursor_in(recording, emheap_snapshot_at(recording, snapshot)->deaths);
  CHECK(!emheap_next_ages_fields(&cursor).incomplete);
  emheap_deaths_fields deaths = emheap_next_deaths_fields(&cursor);
  CHECK(deaths.stack == run.stacks[0] && deaths.interval == 1);
  CHECK(deaths.bytes == 700 && deaths.blocks == 3 && cursor.at == cursor.end);
}

static void read_from(const void *bytes, uint64_t at, void *to, size_t size) {
  memcpy(to, (const char *)bytes + at, size);
}

// A copy of the file in which snapshots 2 and 3 are one, as the bridge would make it.
static emheap_buffer merged_copy(const emheap_buffer *file) {
  emheap_buffer merged = {0};
  emheap_buffer pair = {0};
  emheap_append(&merged, file->bytes, run.at[1].end);
  emheap_source source = {read_from, file->bytes, file->size};
  emheap_cursor cursor = emheap_cursor_over(&source, run.at[1].end, run.at[3].end);
  while (cursor.at < cursor.end) {
    size_t start = (size_t)cursor.at;
    emheap_record record;
    CHECK(emheap_next_record(&cursor, &record) == EMHEAP_WHOLE);
    emheap_append(emheap_is_snapshot(record.kind) ? &pair : &merged, file->bytes + start,
                  (size_t)cursor.at - start);
  }
  char buffer[61];
  emheap_writer writer = {
      .sink = append_to, .context = &merged, .buffer = buffer, .capacity = sizeof buffer};
  emheap_merge_snapshots(&writer, &(emheap_source){read_from, pair.bytes, pair.size});
  CHECK(emheap_writer_flush(&writer));
  emheap_append(&merged, file->bytes + run.at[3].end, file->size - run.at[3].end);
  emheap_buffer_free(&pair);
  return merged;
}

// Takes over `file`, which must have the first `count` snapshots of `run`.
static void check_file(emheap_buffer file, uint32_t count) {
  emheap_recording recording;
  CHECK(!emheap_recording_open(&recording, file));
  CHECK(count > 0 && !recording.cut_off && emheap_snapshot_count(&recording) == count);
  check_tables(&recording);
  for (uint32_t number = 1; number <= count; number++) {
    check_snapshot(&recording, number, &run.at[number]);
  }
  check_deaths(&recording, count);
  check_graph(&recording, count);
  emheap_recording_free(&recording);
  emheap_free_loaded_profiles(0);
}

int main(void) {
  for (int i = 0; i < RUNS; i++) {
    emheap_buffer file = record_run();
    emheap_buffer merged = merged_copy(&file);
    check_file(file, SNAPSHOTS);
    if (run.at[2].max_live_bytes > run.at[3].max_live_bytes) {
      run.at[3].max_live_bytes = run.at[2].max_live_bytes;
    }
    memmove(&run.at[2], &run.at[3], (SNAPSHOTS - 2) * sizeof(truth));
    check_file(merged, SNAPSHOTS - 1);
  }
  printf("%d recordings\n", RUNS);
  return 0;
}

#include "track/record.h"

#include "export/counters.h"
#include "export/recorder.h"
#include "track/js.h"
#include "track/scan.h"
#include "track/stats.h"
#include "track/survey.h"
#include "track/thread.h"
#include "track/warnings.h"

enum { BUFFER_SIZE = 4096, LONGEST_LABEL = 1023, LONGEST_SETTINGS = 1024 };

// While the main thread is busy, automatic snapshots stop at this much. Marks may take more.
enum {
  AUTOMATIC_SPOOL_SIZE = 1024 * 1024,
  SPOOL_ITEM_SIZE = 16,
  SPOOL_PAGE_SIZE = SPOOL_ITEM_SIZE * EMHEAP_PAGE_ITEMS
};

// All of these need the tables frozen.
static emheap_recorder recorder;
static emheap_writer writer;
static emheap_vector spool;
static uint64_t spool_size;
static emheap_space space;
static emheap_space recorded_space;

static bool on_main_thread(void) { return emheap_this_thread() == &emheap_main_thread; }

static size_t rest_of_page(uint64_t at, uint64_t size) {
  uint64_t rest = SPOOL_PAGE_SIZE - at % SPOOL_PAGE_SIZE;
  return (size_t)(size < rest ? size : rest);
}

static char *spool_at(uint64_t at) {
  return spool.pages[at / SPOOL_PAGE_SIZE] + at % SPOOL_PAGE_SIZE;
}

static bool emheap_has_room(uint64_t size) {
  uint64_t items = (spool_size + writer.used + size) / SPOOL_ITEM_SIZE + 1;
  return on_main_thread() ||
         emheap_vector_reserve(&spool, &emheap_state.arena, (uint32_t)items, SPOOL_ITEM_SIZE);
}

static int emheap_keep_bytes(void *context, const void *bytes, size_t size) {
  (void)context;
  if (on_main_thread()) {
    emheap_js_record(bytes, size);
    return 0;
  }
  for (size_t done = 0, part = 0; done < size; done += part, spool_size += part) {
    part = rest_of_page(spool_size, size - done);
    memcpy(spool_at(spool_size), (const char *)bytes + done, part);
  }
  return 0;
}

static void send_spool(void) {
  for (uint64_t at = 0; at < spool_size; at += SPOOL_PAGE_SIZE) {
    emheap_js_record(spool_at(at), rest_of_page(at, spool_size - at));
  }
  spool_size = 0;
}

// False when this thread has nowhere to put anything.
static bool make_ready(void) {
  static char buffer[BUFFER_SIZE];
  if (on_main_thread()) {
    send_spool();
  }
  if (!recorder.profile && emheap_has_room(2 * LONGEST_SETTINGS)) {
    writer =
        (emheap_writer){.sink = emheap_keep_bytes, .buffer = buffer, .capacity = sizeof buffer};
    recorder = (emheap_recorder){.profile = &emheap_state.profile,
                                 .writer = &writer,
                                 .has_room = emheap_has_room,
                                 .space = &recorded_space};
    char settings[LONGEST_SETTINGS];
    emheap_record_header(
        &recorder, &(emheap_recording_header){
                       .start_time = (uint64_t)emheap_state.start_time,
                       .known_metrics = EMHEAP_ALL_METRICS,
                       .settings = {settings, emheap_js_settings(settings, sizeof settings)}});
  }
  return recorder.profile != NULL;
}

static emheap_live_heap *first_shard_of(uint32_t heap) {
  return heap == 0 ? &emheap_state.shards[0].heap : emheap_state.custom_heaps[heap];
}

static void gather_sizes(emheap_new_snapshot *snapshot) {
  for (uint32_t heap = 0; heap < EMHEAP_MOST_HEAPS; heap++) {
    snapshot->sizes[heap] = first_shard_of(heap) ? &first_shard_of(heap)->sizes : NULL;
  }
  for (uint32_t shard = 1; shard < EMHEAP_SHARDS; shard++) {
    emheap_sizes *sizes = &emheap_state.shards[shard].heap.sizes;
    for (int i = 0; i < EMHEAP_SIZE_CLASSES; i++) {
      emheap_add_weight(&snapshot->sizes[0]->classes[i].allocated, sizes->classes[i].allocated);
      emheap_add_weight(&snapshot->sizes[0]->classes[i].freed, sizes->classes[i].freed);
    }
    memset(sizes, 0, sizeof *sizes);
  }
}

// Moves every heap's serials above one number, which then tells old blocks from new.
static void begin_interval(void) {
  uint64_t highest = 0;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    uint64_t serial = emheap_state.shards[shard].heap.serial;
    highest = serial > highest ? serial : highest;
  }
  for (uint32_t heap = 1; heap < EMHEAP_MOST_HEAPS; heap++) {
    uint64_t serial = first_shard_of(heap) ? first_shard_of(heap)->serial : 0;
    highest = serial > highest ? serial : highest;
  }
  highest = (highest + EMHEAP_SHARDS - 1) / EMHEAP_SHARDS * EMHEAP_SHARDS;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_state.shards[shard].heap.serial = highest + shard;
  }
  for (uint32_t heap = 1; heap < EMHEAP_MOST_HEAPS; heap++) {
    if (first_shard_of(heap)) {
      first_shard_of(heap)->serial = highest;
    }
  }
  emheap_ages_mark(&emheap_state.profile.ages, &emheap_state.arena, highest);
}

static bool record(emheap_new_snapshot *snapshot, emheap_stats *stats) {
  emheap_level *level = &emheap_state.profile.ledger.heaps[0];
  emheap_read_table_stats(stats);
  emheap_set_counters(&snapshot->moment, stats);
  snapshot->moment.highest =
      emheap_profile_whole(&emheap_state.profile, 0, (uint64_t)level->highest);
  snapshot->moment.microseconds = emheap_microseconds();
  emheap_measure_space(&space, stats, snapshot->kind == EMHEAP_RECORD_MARK);
  snapshot->space = &space;
  gather_sizes(snapshot);
  bool written = emheap_record_snapshot(&recorder, snapshot);
  emheap_writer_flush(&writer);
  if (written) {
    level->highest = level->live;
  }
  if (written && snapshot->kind == EMHEAP_RECORD_MARK) {
    begin_interval();
  }
  return written;
}

static emheap_string emheap_gauge_name(uint32_t gauge) {
  static char name[LONGEST_LABEL + 1];
  return (emheap_string){name, emheap_js_gauge_name(gauge, name, sizeof name)};
}

static int64_t emheap_gauge_change(uint32_t gauge) {
  return (int64_t)emheap_js_gauge_change(gauge);
}

// An automatic snapshot comes at any depth, so only a mark says how much of the stack is in use.
static void read_gauges(emheap_new_snapshot *snapshot) {
  uintptr_t used = emheap_state.stack_base - emheap_main_thread.stack_pointer;
  bool known = snapshot->kind == EMHEAP_RECORD_MARK &&
               used <= emheap_state.stack_base - emheap_state.stack_end;
  snapshot->gauge_count = emheap_js_read_gauges(known ? (double)used : -1);
  snapshot->gauge_name = emheap_gauge_name;
  snapshot->gauge_change = emheap_gauge_change;
}

// Not inlined, because its callers note the stack pointer from before its frame.
__attribute__((noinline)) void emheap_take_snapshot(const char *label, bool with_graph) {
  emheap_stats stats = {0};
  emheap_read_memory_stats(&stats, emheap_js_option(EMHEAP_OPTION_CAN_WALK_HEAP) != 0);
  emheap_new_snapshot snapshot = {.kind = label ? EMHEAP_RECORD_MARK : EMHEAP_RECORD_AUTOMATIC,
                                  .label = {label, label ? strnlen(label, LONGEST_LABEL) : 0},
                                  .put_graph = with_graph ? emheap_scan_heap : NULL};
  if (on_main_thread()) {
    read_gauges(&snapshot);
  }
  emheap_freeze();
  bool written =
      make_ready() && (label || spool_size < AUTOMATIC_SPOOL_SIZE) && record(&snapshot, &stats);
  if (label && !written) {
    emheap_note_cause(EMHEAP_CAUSE_LOST_MARK);
  }
  emheap_thaw();
  emheap_warn_of_news();
  if (written) {
    emheap_js_recorded(label, (double)stats.live_bytes);
  }
}

void emheap_fetch_spool(void) {
  emheap_freeze();
  send_spool();
  emheap_thaw();
}

void emheap_end_recording(void) {
  emheap_freeze();
  make_ready();
  emheap_put_end(&writer);
  emheap_writer_flush(&writer);
  emheap_thaw();
}

void emheap_linked_mark(const char *label) {
  emheap_note_stack_pointer();
  emheap_take_snapshot(label ? label : "", false);
}

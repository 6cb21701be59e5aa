#include "runtime/api/snapshots.h"

#include "recording/counters.h"
#include "recording/recorder.h"
#include "runtime/api/origin.h"
#include "runtime/api/spool.h"
#include "runtime/inspect/heap_scan.h"
#include "runtime/inspect/measure_memory.h"
#include "runtime/inspect/stats.h"
#include "runtime/startup/startup.h"
#include "runtime/state/warnings.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/thread_names.h"

enum { BUFFER_SIZE = 4096, LONGEST_LABEL = 1023, LONGEST_SETTINGS = 1024 };

// While the main thread is busy, automatic snapshots stop when the spool holds this much.
// Marks may take more.
enum { AUTOMATIC_SPOOL_SIZE = 1024 * 1024 };

// Guarded by all locks together.
static emheap_recorder recorder;
static emheap_writer writer;
static emheap_memory_breakdown breakdown;
static emheap_memory_breakdown recorded_breakdown;

static bool emheap_has_room(uint64_t size) { return emheap_spool_reserve(writer.used + size); }

// Begins the recording, if this is its first use. False when the spool has no room for that.
static bool make_ready(void) {
  static char buffer[BUFFER_SIZE];
  if (emheap_on_main_thread()) {
    emheap_spool_flush();
  }
  if (!recorder.profile && emheap_has_room(2 * LONGEST_SETTINGS)) {
    writer =
        (emheap_writer){.sink = emheap_spool_write, .buffer = buffer, .capacity = sizeof buffer};
    recorder = (emheap_recorder){.profile = &emheap_state.profile,
                                 .writer = &writer,
                                 .has_room = emheap_has_room,
                                 .breakdown = &recorded_breakdown};
    char settings[LONGEST_SETTINGS];
    emheap_record_header(
        &recorder,
        (emheap_header_fields){.start_time = (uint64_t)emheap_state.start_time,
                               .known_metrics = EMHEAP_ALL_METRICS,
                               .settings = emheap_text_field_of((emheap_string){
                                   settings, emheap_js_settings(settings, sizeof settings)})});
    emheap_origin origin = emheap_current_origin();
    emheap_record_origin(&recorder, &origin);
  }
  return recorder.profile != NULL;
}

static emheap_live_heap *first_shard_of(uint32_t heap) {
  return heap == 0 ? &emheap_state.shards[0].heap : emheap_state.custom_heaps[heap];
}

// Points the snapshot at each heap's size histogram, with malloc's shards added into the first.
static void gather_sizes(emheap_new_snapshot *snapshot) {
  for (uint32_t heap = 0; heap < EMHEAP_MAX_HEAPS; heap++) {
    snapshot->sizes[heap] = first_shard_of(heap) ? &first_shard_of(heap)->sizes : NULL;
  }
  for (uint32_t shard = 1; shard < EMHEAP_SHARDS; shard++) {
    emheap_size_histogram *sizes = &emheap_state.shards[shard].heap.sizes;
    for (int i = 0; i < EMHEAP_SIZE_CLASSES; i++) {
      emheap_add_weight(&snapshot->sizes[0]->classes[i].allocated, sizes->classes[i].allocated);
      emheap_add_weight(&snapshot->sizes[0]->classes[i].freed, sizes->classes[i].freed);
    }
    memset(sizes, 0, sizeof *sizes);
  }
}

// Begins the interval after a mark. Moves every heap's serials above one number, which then tells
// old blocks from new.
static void begin_interval(void) {
  uint64_t highest = 0;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    uint64_t serial = emheap_state.shards[shard].heap.serial;
    highest = serial > highest ? serial : highest;
  }
  for (uint32_t heap = 1; heap < EMHEAP_MAX_HEAPS; heap++) {
    uint64_t serial = first_shard_of(heap) ? first_shard_of(heap)->serial : 0;
    highest = serial > highest ? serial : highest;
  }
  highest = (highest + EMHEAP_SHARDS - 1) / EMHEAP_SHARDS * EMHEAP_SHARDS;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    emheap_state.shards[shard].heap.serial = highest + shard;
  }
  for (uint32_t heap = 1; heap < EMHEAP_MAX_HEAPS; heap++) {
    if (first_shard_of(heap)) {
      first_shard_of(heap)->serial = highest;
    }
  }
  emheap_ages_mark(&emheap_state.profile.ages, &emheap_state.arena, highest);
}

static bool write_snapshot(emheap_new_snapshot *snapshot, emheap_stats *stats) {
  emheap_heap_usage *usage = emheap_malloc_usage();
  emheap_read_table_stats(stats);
  emheap_set_counters(&snapshot->fields.counters, stats);
  snapshot->fields.max_live_bytes =
      emheap_profile_round(&emheap_state.profile, 0, (uint64_t)usage->highest);
  snapshot->fields.microseconds = emheap_microseconds();
  emheap_measure_memory(&breakdown, stats, snapshot->kind == EMHEAP_RECORD_MARK);
  snapshot->breakdown = &breakdown;
  gather_sizes(snapshot);
  emheap_record_thread_names(&recorder);
  emheap_record_new_labels(&recorder);
  bool written = emheap_record_snapshot(&recorder, snapshot);
  emheap_writer_flush(&writer);
  if (written) {
    usage->highest = usage->live;
  }
  if (written && snapshot->kind == EMHEAP_RECORD_MARK) {
    begin_interval();
    emheap_callers_note_mark();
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

// An automatic snapshot comes at any depth, so only a mark says how much of the C stack is in use.
static void read_gauges(emheap_new_snapshot *snapshot) {
  uintptr_t used = emheap_state.c_stack_base - emheap_main_thread.c_stack_pointer;
  bool known = snapshot->kind == EMHEAP_RECORD_MARK &&
               used <= emheap_state.c_stack_base - emheap_state.c_stack_end;
  snapshot->gauge_count = emheap_js_read_gauges(known ? (double)used : -1);
  snapshot->gauge_name = emheap_gauge_name;
  snapshot->gauge_change = emheap_gauge_change;
}

void emheap_take_snapshot(const char *label, bool with_graph) {
  if (EMHEAP_MINIMAL) {
    if (emheap_lock()) {
      emheap_raise_warning(EMHEAP_WARNING_NO_RECORDING);
      emheap_unlock_and_warn();
    }
    return;
  }
  emheap_stats stats = {0};
  emheap_read_memory_stats(&stats);
  emheap_new_snapshot snapshot = {.kind = label ? EMHEAP_RECORD_MARK : EMHEAP_RECORD_AUTOMATIC,
                                  .fields.label = emheap_text_field_of((emheap_string){
                                      label, label ? strnlen(label, LONGEST_LABEL) : 0}),
                                  .put_graph = with_graph ? emheap_scan_heap : NULL};
  if (emheap_on_main_thread()) {
    read_gauges(&snapshot);
  }
  if (!emheap_lock_all()) {
    return;
  }
  bool written = make_ready() && (label || emheap_spool_size() < AUTOMATIC_SPOOL_SIZE) &&
                 write_snapshot(&snapshot, &stats);
  if (label && !written) {
    emheap_raise_warning(EMHEAP_WARNING_LOST_MARK);
  }
  emheap_unlock_all();
  emheap_print_warnings();
  if (written) {
    emheap_js_snapshot_taken(label != NULL, label ? label : "", (double)stats.live_bytes);
  }
}

void emheap_send_spooled_snapshots(void) {
  if (emheap_lock_all()) {
    emheap_spool_flush();
    emheap_unlock_all();
  }
}

void emheap_end_recording(void) {
  if (!emheap_lock_all()) {
    return;
  }
  make_ready();
  emheap_put_end(&writer);
  emheap_writer_flush(&writer);
  emheap_unlock_all();
}

// Merges the pprof uploads of made-up sessions. Each has two stacks, "leak" and "other".
#include "analyze/sessions.h"
#include "export/formats.h"
#include "import/open_file.h"
#include "query/merge.h"
#include "recording/record_buffer.h"
#include "unit.h"

enum { MINUTE = 60 * 1000 * 1000 };

typedef struct {
  uint64_t session, minute;
  uint64_t leak, other; // live bytes
  uint64_t allocated;   // by "leak", since the upload before
  uint64_t sample_interval;
  bool is_trimmed;
} upload;

static emheap_buffer uploads;

static void send(upload one) { emheap_append(&uploads, &one, sizeof one); }

static uint64_t *new_stack(emheap_loaded_profile *model, const char *name) {
  uint32_t node = emheap_loaded_child(model, 0, frame_named(&model->profile, name));
  uint32_t stack = emheap_loaded_add_stack(model, node, 0);
  return emheap_stack_stats_at(&model->profile.stacks, stack)->counts.metrics;
}

static emheap_buffer read_upload(uint32_t input, bool is_adding) {
  (void)is_adding;
  upload own = EMHEAP_ITEMS(upload, uploads)[input];
  emheap_loaded_profile model;
  emheap_loaded_init(&model);
  uint64_t *leak = new_stack(&model, "leak");
  leak[EMHEAP_LIVE_BYTES] = own.leak;
  leak[EMHEAP_TOTAL_BYTES] = own.allocated;
  new_stack(&model, "other")[EMHEAP_LIVE_BYTES] = own.other;
  emheap_snapshot snapshot = emheap_snapshot_take(&model.profile);
  model.profile.sample_interval = own.sample_interval;
  snapshot.origin = (emheap_origin){
      .session = own.session, .microseconds = own.minute * MINUTE, .is_change = true};
  emheap_snapshot_keep_largest(&snapshot, own.is_trimmed ? 1 : 2);
  emheap_buffer file = {0};
  emheap_writer writer = emheap_writer_to(&file);
  emheap_export_pprof(&writer, &snapshot);
  emheap_writer_flush(&writer);
  return file;
}

static void refuse_remark(uint32_t input, emheap_input_remark remark, const char *message) {
  (void)remark;
  check_failed("the upload with this number", (int)input, message);
}

static emheap_recording result;

static void merge(bool growth) {
  char request[100];
  (void)snprintf(request, sizeof request, "{\"count\": %u, \"growth\": %s}",
                 EMHEAP_COUNT(upload, uploads), growth ? "true" : "false");
  emheap_buffer file = {0};
  char buffer[256];
  emheap_writer writer = {
      .sink = append_to, .context = &file, .buffer = buffer, .capacity = sizeof buffer};
  CHECK_VALID(emheap_merge(emheap_string_of(request),
                           (emheap_merge_inputs){read_upload, refuse_remark}, &writer));
  emheap_writer_flush(&writer);
  emheap_buffer_free(&uploads);
  CHECK_VALID(emheap_open_any_file(&result, file));
}

static double figure(uint32_t snapshot, const char *name, emheap_metric metric) {
  emheap_metrics *by_stack = emheap_metrics_at(&result, snapshot);
  uint32_t frame = frame_named(&result.model.profile, name);
  double sum = 0;
  for (uint32_t stack = 1; stack <= emheap_stack_count(&result); stack++) {
    if (emheap_node_at(&result, emheap_node_of(&result, stack))->frame == frame) {
      sum += emheap_amount(&result, stack, by_stack[stack].metrics[metric]);
    }
  }
  free(by_stack);
  return sum;
}

static void close_result(void) {
  emheap_recording_free(&result);
  emheap_free_loaded_profiles(0);
}

// Each minute, a session allocates 1,000 bytes and keeps 100 of them.
static void test_sessions(void) {
  uint64_t sessions = 1 + random_below(8);
  uint64_t minutes[EMHEAP_MOMENTS] = {0};
  for (uint64_t session = 1; session <= sessions; session++) {
    uint64_t half = 1 + random_below(5);
    minutes[EMHEAP_HALFWAY] += half;
    minutes[EMHEAP_LAST] += 2 * half;
    // An upload from a hidden page, at any odd minute but halfway, has lost "other".
    for (uint64_t minute = 1; minute <= 2 * half + 1; minute++) {
      bool is_trimmed = minute % 2 == 1 && minute != half;
      for (uint64_t copies = 1 + random_below(2); copies > 0; copies--) {
        send((upload){session, minute, 100 * minute, 7, 1000, 0, is_trimmed});
      }
    }
  }
  upload *all = EMHEAP_ITEMS(upload, uploads);
  for (uint32_t i = EMHEAP_COUNT(upload, uploads); i-- > 1;) {
    upload *other = &all[random_below(i + 1)];
    upload moved = *other;
    *other = all[i];
    all[i] = moved;
  }
  merge(false);
  CHECK(result.merged.sessions == sessions);
  for (uint32_t moment = 0; moment < EMHEAP_MOMENTS; moment++) {
    CHECK(figure(moment + 1, "leak", EMHEAP_LIVE_BYTES) == (double)(100 * minutes[moment]));
    CHECK(figure(moment + 1, "leak", EMHEAP_TOTAL_BYTES) == (double)(1000 * minutes[moment]));
    CHECK(figure(moment + 1, "other", EMHEAP_LIVE_BYTES) == (double)(7 * sessions));
  }
  close_result();
}

// "leak" gains 900 bytes and loses 300, in 10 and 20 minutes. The third session shows no growth.
static void test_growth(void) {
  send((upload){.session = 1, .minute = 10, .leak = 100, .other = 500});
  send((upload){.session = 1, .minute = 20, .leak = 1000, .other = 1});
  send((upload){.session = 2, .minute = 20, .leak = 400});
  send((upload){.session = 2, .minute = 40, .leak = 100});
  send((upload){.session = 3, .minute = 90, .leak = 5000, .other = 1, .is_trimmed = true});
  merge(true);
  CHECK(result.merged.sessions == 3 && emheap_snapshot_count(&result) == 1);
  CHECK(figure(1, "leak", EMHEAP_LIVE_BYTES) == 2 * (900 - 300));
  CHECK(figure(1, "other", EMHEAP_LIVE_BYTES) == 0);
  close_result();
}

static void test_large(void) {
  for (uint64_t session = 1; session <= 32; session++) {
    send((upload){session, 1, 100, 0, UINT64_C(1) << 45, 512, false});
  }
  merge(false);
  CHECK(figure(2, "leak", EMHEAP_TOTAL_BYTES) == 0x1p50);
  CHECK(figure(2, "leak", EMHEAP_LIVE_BYTES) == 3200);
  CHECK(emheap_sample_interval_of(&result) == 512);
  close_result();
}

int main(int argc, char **argv) {
  static const seeded_test TESTS[] = {
      {"sessions", test_sessions, 20}, {"growth", test_growth, 1}, {"large", test_large, 1}, {0}};
  CHECK(argc == 2);
  run_seeded_test(TESTS, argv[1]);
  return 0;
}

#include "analyze/emscripten_buffers.h"

#include <stdlib.h>

// A function that calls the allocator for a buffer of Emscripten's.
typedef struct {
  const char *name;
  uint32_t most_blocks; // or EMHEAP_ONE_FOR_EACH
  bool is_js;
} maker;

#define JS_MAKER(name, most) {#name, most, true},

// Where the compiler may inline a function of libc, its caller is listed too.
static const maker MAKERS[] = {
    {"", 0, false}, // for every other stack
    EMHEAP_EACH_JS_BUFFER_MAKER(JS_MAKER)
    // The environment, and the message of dlerror
    {"__emscripten_environ_constructor", 2, false},
    {"__putenv", 1, false},
    {"__env_rm_add", 1, false},
    {"setenv", EMHEAP_ONE_FOR_EACH, false},
    {"__dl_vseterr", EMHEAP_ONE_FOR_EACH, false},
    // Locales, and room for more atexit handlers
    {"__get_locale", EMHEAP_ONE_FOR_EACH, false},
    {"__cxa_atexit", EMHEAP_ONE_FOR_EACH, false},
    {"___cxa_atexit", EMHEAP_ONE_FOR_EACH, false},
    // Each thread's TLS, and its queues of proxied calls
    {"_emscripten_tls_init", EMHEAP_ONE_FOR_EACH, false},
    {"_emscripten_thread_profiler_init", EMHEAP_ONE_FOR_EACH, false},
    {"em_task_queue_create", EMHEAP_ONE_FOR_EACH, false},
    {"em_task_queue_grow", EMHEAP_ONE_FOR_EACH, false},
    {"em_task_queue_enqueue", EMHEAP_ONE_FOR_EACH, false},
    {"get_or_add_tasks_for_thread", EMHEAP_ONE_FOR_EACH, false},
    // dlopen's records, which dlclose leaves
    {"load_library_start", EMHEAP_ONE_FOR_EACH, false},
    {"new_dlevent", EMHEAP_ONE_FOR_EACH, false},
};

enum { MAKER_COUNT = sizeof MAKERS / sizeof *MAKERS };

// The blocks of an EMHEAP_ONE_FOR_EACH keep rising if more marks than this see a new highest
// number.
enum { MOST_RISES = 2 };

// What one maker's stacks hold together.
typedef struct {
  double blocks;
  double highest;
  double highest_at_mark;
  uint32_t rises;
} tally;

// The index of the maker that called a stack's allocation function, or 0.
static uint8_t maker_of(const emheap_recording *recording, uint32_t stack) {
  const emheap_frames *frames = &recording->model.profile.frames;
  uint32_t leaf = emheap_node_of(recording, stack);
  uint32_t caller = leaf ? emheap_node_at(recording, leaf)->parent : 0;
  if (!caller || emheap_stats_of(recording, stack)->heap != 0) {
    return 0;
  }
  emheap_function function = emheap_frames_function(
      frames, emheap_frames_frame(frames, emheap_node_at(recording, caller)->frame).function);
  bool is_js = function.role == EMHEAP_ROLE_SCRIPT;
  if (is_js && !emheap_string_equals(emheap_text_string(function.file),
                                     emheap_string_of(EMHEAP_GLUE_FILE_NAMES[0]))) {
    return 0;
  }
  for (int i = 1; i < MAKER_COUNT; i++) {
    if (MAKERS[i].is_js == is_js &&
        emheap_string_equals(emheap_text_string(function.name), emheap_string_of(MAKERS[i].name))) {
      return (uint8_t)i;
    }
  }
  return 0;
}

static void add_snapshot(const emheap_recording *recording, uint32_t snapshot,
                         const uint8_t *makers, tally *tallies) {
  emheap_changes changes = emheap_changes_in(recording, snapshot);
  while (emheap_next_change(&changes)) {
    if (changes.metric == EMHEAP_LIVE_BLOCKS) {
      tallies[makers[changes.stack]].blocks +=
          emheap_amount(recording, changes.stack, changes.cell.change);
    }
  }
  for (tally *each = tallies; each < tallies + MAKER_COUNT; each++) {
    each->highest = each->blocks > each->highest ? each->blocks : each->highest;
    if (emheap_snapshot_at(recording, snapshot)->is_mark && each->blocks > each->highest_at_mark) {
      each->highest_at_mark = each->blocks;
      each->rises++;
    }
  }
}

// A sampled block stands for several, so its maker's number of blocks is not known.
static bool is_bounded(const emheap_recording *recording, const maker *own, const tally *found) {
  return own->most_blocks == EMHEAP_ONE_FOR_EACH || recording->model.profile.sample_interval
             ? found->rises <= MOST_RISES
             : found->highest <= own->most_blocks;
}

bool *emheap_emscripten_buffers(const emheap_recording *recording) {
  uint32_t stack_count = emheap_stack_count(recording);
  uint8_t *makers = emheap_new_array(stack_count, sizeof *makers);
  bool has_any = false;
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    makers[stack] = maker_of(recording, stack);
    has_any |= makers[stack] != 0;
  }
  tally tallies[MAKER_COUNT] = {0};
  for (uint32_t snapshot = 1; has_any && snapshot <= emheap_snapshot_count(recording); snapshot++) {
    add_snapshot(recording, snapshot, makers, tallies);
  }
  bool *is_buffer = emheap_new_array(stack_count, sizeof *is_buffer);
  for (uint32_t stack = 1; stack <= stack_count; stack++) {
    uint8_t own = makers[stack];
    is_buffer[stack] = own && is_bounded(recording, &MAKERS[own], &tallies[own]);
  }
  free(makers);
  return is_buffer;
}

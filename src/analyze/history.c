#include "analyze/history.h"

#include <stdlib.h>

static void add_step(emheap_history *history, emheap_step step) {
  uint32_t count = EMHEAP_COUNT(emheap_step, history->steps);
  emheap_step *last = count > 0 ? &EMHEAP_ITEMS(emheap_step, history->steps)[count - 1] : NULL;
  if (!last || last->cycle != step.cycle) {
    emheap_append(&history->steps, &step, sizeof step);
    return;
  }
  for (int figure = 0; figure < EMHEAP_STEP_FIGURES; figure++) {
    last->figures[figure] += step.figures[figure];
  }
}

void emheap_history_add(emheap_history *history, uint32_t cycle, double bytes, double blocks) {
  add_step(history, (emheap_step){cycle, {bytes, blocks, bytes, blocks}});
}

void emheap_history_add_part(emheap_history *sum, const emheap_history *part) {
  emheap_append(&sum->steps, part->steps.bytes, part->steps.size);
  sum->longest_life =
      part->longest_life > sum->longest_life ? part->longest_life : sum->longest_life;
  sum->deaths += part->deaths;
}

static int compare_cycles(const void *first, const void *second) {
  uint32_t a = ((const emheap_step *)first)->cycle;
  uint32_t b = ((const emheap_step *)second)->cycle;
  return (a > b) - (a < b);
}

// Where there are several steps for each cycle, adds those up, which is quicker than sorting.
static void merge_by_cycle(emheap_buffer *steps) {
  uint32_t count = EMHEAP_COUNT(emheap_step, *steps);
  const emheap_step *items = EMHEAP_ITEMS(emheap_step, *steps);
  uint32_t last = 0;
  for (uint32_t i = 0; i < count; i++) {
    last = items[i].cycle > last ? items[i].cycle : last;
  }
  if (count / 2 <= last) {
    return;
  }
  emheap_step *merged = emheap_new_array(last, sizeof *merged);
  for (uint32_t i = 0; i < count; i++) {
    for (int figure = 0; figure < EMHEAP_STEP_FIGURES; figure++) {
      merged[items[i].cycle].figures[figure] += items[i].figures[figure];
    }
  }
  steps->size = 0;
  for (uint32_t cycle = 0; cycle <= last; cycle++) {
    merged[cycle].cycle = cycle;
    emheap_append(steps, &merged[cycle], sizeof *merged);
  }
  free(merged);
}

void emheap_history_finish_sum(emheap_history *sum) {
  merge_by_cycle(&sum->steps);
  emheap_buffer parts = sum->steps;
  sum->steps = (emheap_buffer){0};
  if (parts.size > 0) {
    qsort(parts.bytes, EMHEAP_COUNT(emheap_step, parts), sizeof(emheap_step), compare_cycles);
  }
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_step, parts); i++) {
    add_step(sum, EMHEAP_ITEMS(emheap_step, parts)[i]);
  }
  emheap_buffer_free(&parts);
}

// A cycle's net change counts the deaths against its own births. This moves them to the cycle in
// which those blocks were born.
static void add_deaths(emheap_history *history, uint32_t born, uint32_t died, double bytes,
                       double blocks) {
  add_step(history, (emheap_step){died, {0, 0, bytes, blocks}});
  uint32_t index = emheap_count_up_to(&history->steps, sizeof(emheap_step), born);
  if (index > 0) {
    double *figures = EMHEAP_ITEMS(emheap_step, history->steps)[index - 1].figures;
    figures[EMHEAP_STEP_KEPT_BYTES] -= bytes;
    figures[EMHEAP_STEP_KEPT_BLOCKS] -= blocks;
  }
  history->longest_life = died - born > history->longest_life ? died - born : history->longest_life;
  history->deaths += blocks;
}

// Ages are counted between marks, and spans of time do not end at marks.
static bool knows_ages(const emheap_recording *recording, const emheap_cycles *cycles) {
  bool known = cycles->seconds == 0;
  for (uint32_t snapshot = 1; known && snapshot <= cycles->marks[cycles->count]; snapshot++) {
    emheap_cursor cursor =
        emheap_cursor_in(recording, emheap_snapshot_at(recording, snapshot)->deaths);
    known = !emheap_next_ages_fields(&cursor).incomplete;
  }
  return known;
}

bool emheap_read_histories(const emheap_recording *recording, const emheap_cycles *cycles,
                           const uint32_t *history_of, emheap_history *histories) {
  bool with_ages = knows_ages(recording, cycles);
  uint32_t last = cycles->marks[cycles->count];
  uint32_t *cycle_of = emheap_new_array(last, sizeof *cycle_of); // by interval between marks
  for (uint32_t snapshot = 1, cycle = 0; snapshot <= last; snapshot++) {
    const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, snapshot);
    cycle += snapshot > cycles->marks[cycle];
    cycle_of[entry->interval] = cycle;
    for (emheap_changes changes = emheap_changes_in(recording, snapshot);
         emheap_next_change(&changes);) {
      bool is_bytes = changes.metric == EMHEAP_LIVE_BYTES;
      if (history_of[changes.stack] && (is_bytes || changes.metric == EMHEAP_LIVE_BLOCKS)) {
        double change = emheap_amount(recording, changes.stack, changes.cell.change);
        emheap_history_add(&histories[history_of[changes.stack]], cycle, is_bytes ? change : 0,
                           is_bytes ? 0 : change);
      }
    }
    emheap_cursor cursor = emheap_cursor_in(recording, entry->deaths);
    emheap_next_ages_fields(&cursor);
    while (with_ages && cursor.at < cursor.end) {
      emheap_deaths_fields dead = emheap_next_deaths_fields(&cursor);
      if (history_of[dead.stack] && dead.interval < entry->interval &&
          cycle_of[dead.interval] < cycle) {
        add_deaths(&histories[history_of[dead.stack]], cycle_of[dead.interval], cycle,
                   emheap_amount(recording, dead.stack, dead.bytes),
                   emheap_amount(recording, dead.stack, dead.blocks));
      }
    }
  }
  free(cycle_of);
  return with_ages;
}

#include "model/ages.h"

#include "base/hash.h"
#include "base/search_tree.h"

// How many marks came before the block with this serial.
static uint32_t interval_of(const emheap_ages *ages, uint64_t serial) {
  uint32_t low = 0;
  for (uint32_t high = ages->mark_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (*emheap_ages_mark_serial(ages, middle) < serial) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static void give_up(emheap_ages *ages) {
  ages->incomplete = true;
  ages->last_mark_serial = 0;
}

typedef struct {
  const emheap_ages *ages;
  uint32_t stack;
  uint32_t interval;
} deaths_query;

static uint32_t *emheap_visit_deaths(const void *context, uint32_t id) {
  const deaths_query *query = context;
  emheap_deaths *deaths = emheap_ages_deaths(query->ages, id - 1);
  return deaths->stack == query->stack && deaths->interval == query->interval ? NULL
                                                                              : deaths->branches;
}

// The first item is always the search tree's root, so the link to it is a variable of the caller's.
EMHEAP_ALWAYS_INLINE uint32_t *link_to(deaths_query query, uint32_t *root) {
  *root = query.ages->death_count > 0;
  uint64_t hash = emheap_hash_add(0, (uint64_t)query.stack << 32 | query.interval);
  return emheap_search_tree_link(root, hash, emheap_visit_deaths, &query);
}

const emheap_deaths *emheap_ages_find(const emheap_ages *ages, uint32_t stack, uint32_t interval) {
  uint32_t root = 0;
  uint32_t id = *link_to((deaths_query){ages, stack, interval}, &root);
  return id ? emheap_ages_deaths(ages, id - 1) : NULL;
}

void emheap_ages_note_death(emheap_ages *ages, emheap_arena *arena, uint32_t stack, uint64_t serial,
                            emheap_weight weight) {
  uint32_t interval = interval_of(ages, serial);
  uint32_t root = 0;
  uint32_t *link = link_to((deaths_query){ages, stack, interval}, &root);
  if (*link) {
    emheap_deaths *deaths = emheap_ages_deaths(ages, *link - 1);
    deaths->weight.bytes += weight.bytes;
    deaths->weight.blocks += weight.blocks;
    return;
  }
  if (!emheap_vector_reserve(&ages->deaths, arena, ages->death_count + 1, sizeof(emheap_deaths))) {
    give_up(ages);
    return;
  }
  *emheap_ages_deaths(ages, ages->death_count) = (emheap_deaths){weight, stack, interval, {0, 0}};
  *link = ++ages->death_count;
}

void emheap_ages_mark(emheap_ages *ages, emheap_arena *arena, uint64_t serial) {
  ages->death_count = 0;
  if (ages->incomplete ||
      !emheap_vector_reserve(&ages->marks, arena, ages->mark_count + 1, sizeof serial)) {
    give_up(ages);
    return;
  }
  *emheap_ages_mark_serial(ages, ages->mark_count++) = serial;
  ages->last_mark_serial = serial;
}

#include "model/ages.h"

#include "base/hash.h"

static uint64_t *mark_at(const emheap_ages *ages, uint32_t index) {
  return emheap_vector_item(&ages->marks, index, sizeof(uint64_t));
}

static uint32_t interval_of(const emheap_ages *ages, uint64_t serial) {
  uint32_t low = 0;
  for (uint32_t high = ages->mark_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (*mark_at(ages, middle) < serial) {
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

void emheap_ages_note_death(emheap_ages *ages, emheap_arena *arena, uint32_t stack, uint64_t serial,
                            emheap_weight weight) {
  uint32_t interval = interval_of(ages, serial);
  uint32_t first = ages->death_count > 0;
  uint32_t *link = &first;
  for (uint64_t route = emheap_hash_add(0, (uint64_t)stack << 32 | interval); *link; route >>= 1) {
    emheap_deaths *other = emheap_ages_deaths(ages, *link - 1);
    if (other->stack == stack && other->interval == interval) {
      other->weight.bytes += weight.bytes;
      other->weight.blocks += weight.blocks;
      return;
    }
    link = &other->branches[route & 1];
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
  *mark_at(ages, ages->mark_count++) = serial;
  ages->last_mark_serial = serial;
}

// structures_test NAME: a seeded random run of one structure of base, against plain arrays.
#include "base/validate.h"
#include "unit.h"

enum { POOL_SIZE = 1 << 20 };

static _Alignas(EMHEAP_CHUNK_GRANULE) char pool[POOL_SIZE];
static size_t pool_used;

// Gives dirty chunks, some of which adjoin the one before, and now and then refuses.
static void *take_from_pool(size_t size) {
  CHECK(size > 0 && size % EMHEAP_CHUNK_GRANULE == 0);
  size_t start = pool_used + random_below(2) * EMHEAP_CHUNK_GRANULE;
  if (start + size > POOL_SIZE || random_below(8) == 0) {
    return NULL;
  }
  pool_used = start + size;
  return memset(pool + start, 0xdd, size);
}

static bool is_filled_with(const char *bytes, size_t size, char value) {
  return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void test_arena(void) {
  enum { BLOCKS = 2000 };
  static emheap_string blocks[BLOCKS];
  size_t budget = random_below(2 * (uint64_t)POOL_SIZE);
  emheap_arena arena;
  pool_used = 0;
  emheap_arena_init(&arena, take_from_pool, budget, random_below(100000));
  for (int i = 0; i < BLOCKS; i++) {
    size_t size = random_below(random_below(100) ? 500 : 200000);
    bool has_room = size + EMHEAP_ARENA_ALIGNMENT <= arena.left;
    char *block = emheap_arena_take(&arena, size);
    CHECK_VALID(emheap_arena_validate(&arena));
    CHECK(block || !has_room);
    blocks[i] = (emheap_string){block, block ? size : 0};
    if (block) {
      CHECK(is_filled_with(block, size, 0) && block + size <= pool + pool_used);
      memset(block, (char)i, size);
    }
  }
  CHECK(arena.taken <= budget);
  for (int i = 0; i < BLOCKS; i++) {
    CHECK(is_filled_with(blocks[i].bytes, blocks[i].size, (char)i));
  }
}

// Fills a vector until its arena runs out.
static void test_vector(void) {
  enum { BUDGET = 200000 };
  static char *addresses[BUDGET];
  size_t item_size = 1 + random_below(40);
  emheap_arena arena;
  emheap_arena_init(&arena, take_chunk, random_below(BUDGET), 0);
  emheap_vector vector = {0};
  uint32_t count = 0;
  for (uint32_t wanted = 1; emheap_vector_reserve(&vector, &arena, wanted, item_size);
       wanted += (uint32_t)random_below(700)) {
    CHECK_VALID(emheap_vector_validate(&vector, wanted));
    for (; count < wanted; count++) {
      addresses[count] = emheap_vector_item(&vector, count, item_size);
      CHECK(is_filled_with(addresses[count], item_size, 0));
      memset(addresses[count], (char)count, item_size);
    }
  }
  CHECK_VALID(emheap_vector_validate(&vector, count));
  for (uint32_t i = 0; i < count; i++) {
    CHECK(emheap_vector_item(&vector, i, item_size) == addresses[i]);
    CHECK(is_filled_with(addresses[i], item_size, (char)i));
  }
}

static void compare_ids(emheap_id_set *set, const bool *members, uint32_t largest) {
  emheap_id_set_compute_ranks(set);
  uint32_t rank = 0;
  uint32_t previous = 0;
  for (uint32_t id = 1; id <= largest; id++) {
    CHECK(emheap_id_set_has(set, id) == members[id] && emheap_id_set_rank(set, id) == rank);
    if (members[id]) {
      CHECK(emheap_id_set_next(set, previous) == id);
      previous = id;
      rank++;
    }
  }
  CHECK(emheap_id_set_next(set, previous) == 0);
}

static void test_id_set(void) {
  enum { ROUNDS = 12, MAX_GROWTH = 2000 };
  bool members[ROUNDS * MAX_GROWTH + 1] = {0};
  emheap_arena arena;
  emheap_arena_init(&arena, take_chunk, POOL_SIZE, 0);
  emheap_id_set set = {0};
  uint32_t largest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    largest += 1 + (uint32_t)random_below(MAX_GROWTH);
    CHECK(emheap_id_set_reserve(&set, &arena, largest));
    CHECK(emheap_id_set_reserve(&set, &arena, largest / 2)); // This takes no room away.
    CHECK_VALID(emheap_id_set_validate(&set, largest));
    if (random_below(4) == 0) {
      emheap_id_set_clear(&set);
      memset(members, 0, sizeof members);
    }
    for (uint64_t left = random_below(random_below(2) ? 10 : largest); left > 0; left--) {
      uint32_t id = largest - (uint32_t)random_below(largest);
      emheap_id_set_add(&set, id);
      members[id] = true;
    }
    CHECK_VALID(emheap_id_set_validate(&set, largest));
    compare_ids(&set, members, largest);
  }
}

// String number N is the binary digits of N after its first 1, as bytes. So the strings include the
// empty one, zero bytes, and prefixes of each other.
static emheap_string spell(uint32_t number, char *bytes) {
  size_t size = 0;
  for (; number > 1; number /= 2) {
    bytes[size++] = (char)(number % 2);
  }
  return (emheap_string){bytes, size};
}

static void test_interner(void) {
  enum { STRINGS = 1500, STEPS = 3000 };
  static emheap_interner interner; // Each run uses it again after the last one freed it.
  uint32_t ids[STRINGS + 1] = {0};
  uint32_t count = 0;
  for (int step = 0; step < STEPS; step++) {
    char bytes[32];
    uint32_t number = 1 + (uint32_t)random_below(STRINGS);
    emheap_string string = spell(number, bytes);
    CHECK(emheap_interner_find(&interner, bytes, string.size) == ids[number]);
    uint32_t id = emheap_intern(&interner, bytes, string.size);
    if (step < 100 || step % 200 == 0) {
      CHECK_VALID(emheap_interner_validate(&interner));
    }
    ids[number] = ids[number] ? ids[number] : ++count;
    CHECK(id == ids[number] && emheap_string_equals(emheap_interned(&interner, id), string));
  }
  emheap_interner_free(&interner);
}

int main(int argc, char **argv) {
  static const seeded_test TESTS[] = {{"arena", test_arena, 40},
                                      {"vector", test_vector, 40},
                                      {"id set", test_id_set, 10},
                                      {"interner", test_interner, 5},
                                      {0}};
  CHECK(argc == 2);
  run_seeded_test(TESTS, argv[1]);
  return 0;
}

// Fills, indexes, queries and prunes a table, preparing each statement anew as most apps do. After
// each round it prints SQLite's own allocation counters beside emheap's.
#include <emheap.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static long checksum;
static emheap_stats before_main; // libc's own blocks, such as the environment

static int add_row(void *unused, int count, char **values, char **names) {
  (void)unused;
  (void)names;
  for (int i = 0; i < count; i++) {
    checksum += values[i] ? values[i][0] : 0;
  }
  return 0;
}

static void run(sqlite3 *database, char *statement) {
  if (sqlite3_exec(database, statement, add_row, NULL, NULL) != SQLITE_OK) {
    abort();
  }
  sqlite3_free(statement);
}

// SQLite puts each block's size in 8 bytes before it, and leaves those out of its own figure.
static void print_counters(void) {
  sqlite3_int64 bytes = 0;
  sqlite3_int64 blocks = 0;
  sqlite3_int64 highest = 0;
  sqlite3_status64(SQLITE_STATUS_MEMORY_USED, &bytes, &highest, 0);
  sqlite3_status64(SQLITE_STATUS_MALLOC_COUNT, &blocks, &highest, 0);
  emheap_stats stats;
  if (emheap_read_stats(&stats, sizeof stats) == EMHEAP_OK) {
    (void)fprintf(stderr, "counters %lld %lld %llu %llu\n", bytes + 8 * blocks, blocks,
                  stats.live_bytes - before_main.live_bytes,
                  stats.live_blocks - before_main.live_blocks);
  }
}

static void work(int round) {
  enum { ROWS = 2000 };
  sqlite3 *database = NULL;
  sqlite3_open(":memory:", &database);
  run(database,
      sqlite3_mprintf("CREATE TABLE orders(id INTEGER PRIMARY KEY, customer, total, note);"
                      "CREATE INDEX by_customer ON orders(customer); BEGIN"));
  for (int i = 0; i < ROWS; i++) {
    run(database, sqlite3_mprintf("INSERT INTO orders VALUES(%d, 'customer %d', %d, hex(%d))", i,
                                  i * 7 % 311, i * round % 997, i));
  }
  run(database, sqlite3_mprintf("COMMIT"));
  for (int i = 0; i < ROWS / 2; i++) {
    run(database, sqlite3_mprintf("SELECT customer, sum(total), group_concat(note) FROM orders "
                                  "WHERE customer = 'customer %d' GROUP BY 1 ORDER BY 2",
                                  i % 311));
    run(database, sqlite3_mprintf("UPDATE orders SET note = note || 'x' WHERE id = %d", i));
  }
  run(database, sqlite3_mprintf("DELETE FROM orders WHERE total %% 3 = 0"));
  if (round % 10 == 0) {
    print_counters();
  }
  sqlite3_close(database);
}

int main(int argc, char **argv) {
  emheap_read_stats(&before_main, sizeof before_main);
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  for (int round = 0; round < rounds; round++) {
    work(round);
  }
  print_counters();
  printf("%ld\n", checksum);
  return 0;
}

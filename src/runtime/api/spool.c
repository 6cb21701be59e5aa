#include "runtime/api/spool.h"

#include <string.h>

#include "runtime/startup/startup.h"
#include "runtime/state/state.h"

enum { ITEM_SIZE = 16, SPOOL_PAGE_SIZE = ITEM_SIZE * EMHEAP_VECTOR_PAGE_ITEMS };

static emheap_vector spool;
static uint64_t spool_size;

// How many of `size` bytes from `at` are in one page of the vector.
static size_t rest_of_page(uint64_t at, uint64_t size) {
  uint64_t rest = SPOOL_PAGE_SIZE - at % SPOOL_PAGE_SIZE;
  return (size_t)(size < rest ? size : rest);
}

static char *spool_at(uint64_t at) {
  return spool.pages[at / SPOOL_PAGE_SIZE] + at % SPOOL_PAGE_SIZE;
}

uint64_t emheap_spool_size(void) { return spool_size; }

bool emheap_spool_reserve(uint64_t size) {
  uint64_t items = (spool_size + size) / ITEM_SIZE + 1;
  return emheap_on_main_thread() ||
         emheap_vector_reserve(&spool, &emheap_state.arena, (uint32_t)items, ITEM_SIZE);
}

int emheap_spool_write(void *context, const void *bytes, size_t size) {
  (void)context;
  if (emheap_on_main_thread()) {
    emheap_js_append_to_recording(bytes, size);
    return 0;
  }
  for (size_t done = 0, part = 0; done < size; done += part, spool_size += part) {
    part = rest_of_page(spool_size, size - done);
    memcpy(spool_at(spool_size), (const char *)bytes + done, part);
  }
  return 0;
}

void emheap_spool_flush(void) {
  for (uint64_t at = 0; at < spool_size; at += SPOOL_PAGE_SIZE) {
    emheap_js_append_to_recording(spool_at(at), rest_of_page(at, spool_size - at));
  }
  spool_size = 0;
}

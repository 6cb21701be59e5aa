// heap_graph_test RECORDING: builds seeded random heap graphs, and the recording's own. Each must
// pass the validator. The recording also lends its stacks to the random graphs' blocks.
#include <string.h>

#include "analyze/validate.h"
#include "unit.h"

enum { ROUNDS = 2000, MAX_BLOCKS = 30, MAX_ROOTS = 3, MAX_LINKS = 3, NONE = -1 };

// The test's own picture of a heap. The blocks come before the roots.
typedef struct {
  int block_count;
  int count;
  struct {
    emheap_vertex_kind kind;
    uint64_t size;
    int link_count;
    int links[MAX_LINKS];
  } vertices[MAX_BLOCKS + MAX_ROOTS];
} heap;

static heap random_heap(void) {
  heap made = {.block_count = 1 + (int)random_below(MAX_BLOCKS)};
  made.count = made.block_count + (int)random_below(MAX_ROOTS + 1);
  for (int i = 0; i < made.count; i++) {
    made.vertices[i].kind = EMHEAP_STATIC_ROOT;
    if (i < made.block_count) {
      made.vertices[i].kind = random_below(8) ? EMHEAP_BLOCK : EMHEAP_SCRIPT_BLOCK;
      made.vertices[i].size = 1 + random_below(1000);
    }
    made.vertices[i].link_count = (int)random_below(MAX_LINKS + 1);
    for (int link = 0; link < made.vertices[i].link_count; link++) {
      made.vertices[i].links[link] = (int)random_below((uint64_t)made.block_count);
    }
  }
  return made;
}

// In the format of recording/graph.h. Blocks have no type, and each root has a new name.
static emheap_buffer encode(const heap *own, uint32_t stack_count) {
  emheap_buffer bytes = {0};
  emheap_append_unsigned(&bytes, (uint64_t)own->block_count);
  for (int i = 0; i < own->count; i++) {
    bool is_block = i < own->block_count;
    if (is_block) {
      emheap_append_unsigned(&bytes, 1024); // how far past the block before
      emheap_append_unsigned(&bytes, own->vertices[i].size);
      emheap_append_unsigned(&bytes, 1 + random_below(stack_count));
      emheap_append_unsigned(&bytes, (uint64_t)i); // the serial number
    }
    emheap_append_unsigned(&bytes, own->vertices[i].kind);
    emheap_append_unsigned(&bytes, is_block ? 0 : (uint64_t)(i - own->block_count + 1));
    if (!is_block) {
      emheap_append_sized(&bytes, "root", strlen("root"));
    }
    for (int link = 0; link < own->vertices[i].link_count; link++) {
      emheap_append_unsigned(&bytes, 1 + 4 * (uint64_t)link);
      emheap_append_unsigned(&bytes, (uint64_t)own->vertices[i].links[link]);
    }
    emheap_append_unsigned(&bytes, 0);
  }
  return bytes;
}

// Sets `reached` for all that the vertices of one kind lead to, other than through `removed`.
// Returns the bytes of those.
static uint64_t reach_from(const heap *own, emheap_vertex_kind kind, int removed, bool *reached) {
  int queue[MAX_BLOCKS + MAX_ROOTS];
  int queued = 0;
  for (int i = 0; i < own->count; i++) {
    reached[i] = own->vertices[i].kind == kind && i != removed;
    if (reached[i]) {
      queue[queued++] = i;
    }
  }
  uint64_t bytes = 0;
  for (int next = 0; next < queued; next++) {
    bytes += own->vertices[queue[next]].size;
    for (int link = 0; link < own->vertices[queue[next]].link_count; link++) {
      int target = own->vertices[queue[next]].links[link];
      if (!reached[target] && target != removed) {
        reached[target] = true;
        queue[queued++] = target;
      }
    }
  }
  return bytes;
}

// By the definitions. What a vertex retains is what the roots no longer reach without it.
static void check_against_heap(const emheap_heap_graph *graph, const heap *own) {
  bool from_roots[MAX_BLOCKS + MAX_ROOTS];
  bool from_scripts[MAX_BLOCKS + MAX_ROOTS];
  bool without[MAX_BLOCKS + MAX_ROOTS];
  uint64_t reachable = reach_from(own, EMHEAP_STATIC_ROOT, NONE, from_roots);
  reach_from(own, EMHEAP_SCRIPT_BLOCK, NONE, from_scripts);
  CHECK(graph->scanned_count == (uint32_t)own->count);
  for (int i = 0; i < own->count; i++) {
    const emheap_heap_vertex *vertex = &graph->vertices[i];
    if (from_roots[i]) {
      CHECK(vertex->reach == EMHEAP_REACHABLE);
      CHECK(vertex->retained == reachable - reach_from(own, EMHEAP_STATIC_ROOT, i, without));
    } else {
      CHECK(vertex->reach == (from_scripts[i] ? EMHEAP_SCRIPT_HELD : EMHEAP_UNREACHABLE));
    }
  }
}

static emheap_heap_graph valid_graph(const emheap_recording *recording, emheap_source source) {
  emheap_heap_graph graph = emheap_heap_graph_build(recording, &source);
  CHECK_VALID(emheap_heap_graph_validate(&graph));
  return graph;
}

static void copy_bytes(const void *bytes, uint64_t at, void *to, size_t size) {
  memcpy(to, (const uint8_t *)bytes + at, size);
}

static void check_random_heap(const emheap_recording *recording) {
  heap own = random_heap();
  emheap_buffer bytes = encode(&own, emheap_stack_count(recording));
  emheap_heap_graph graph =
      valid_graph(recording, (emheap_source){copy_bytes, bytes.bytes, bytes.size});
  check_against_heap(&graph, &own);
  emheap_heap_graph_free(&graph);
  emheap_buffer_free(&bytes);
}

static void check_recorded_graphs(const emheap_recording *recording) {
  uint32_t blocks = 0;
  for (uint32_t snapshot = 1; snapshot <= emheap_snapshot_count(recording); snapshot++) {
    emheap_source source = emheap_graph_at(recording, snapshot);
    if (source.size > 0) {
      emheap_heap_graph graph = valid_graph(recording, source);
      blocks += graph.block_count;
      emheap_heap_graph_free(&graph);
    }
  }
  CHECK(blocks > 0);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  emheap_recording recording = {0};
  CHECK(!emheap_recording_open(&recording, read_file(argv[1])));
  for (int round = 0; round < ROUNDS; round++) {
    check_random_heap(&recording);
  }
  check_recorded_graphs(&recording);
  emheap_recording_free(&recording);
  emheap_free_loaded_profiles(0);
  return 0;
}

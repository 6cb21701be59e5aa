#include "runtime/inspect/heap_scan.h"

#include "model/stack_callers.h"
#include "recording/graph.h"
#include "runtime/inspect/block_index.h"
#include "runtime/startup/startup.h"
#include "runtime/state/program_break.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these
extern char __global_base, __data_end;

// What a call stack says about its blocks, as emheap_name_trait bits and one more.
enum {
  FROM_SCRIPT = EMHEAP_TRAIT_BINDING | EMHEAP_TRAIT_REGISTRAR,
  HOLDS_C_STACK = EMHEAP_TRAIT_THREAD_MAKER,
  TRAITS_KNOWN = 1 << 8,
};
enum { WORDS_BETWEEN_HEARTBEATS = 1 << 16 };

typedef struct {
  emheap_graph_writer graph;
  const emheap_site_table *table;
  emheap_block_index index;
  uintptr_t shift; // from a symbol's address to where it is
  uint32_t vertex_count;
  // The root being scanned. It is written at its first link, and left out if it has none.
  emheap_vertex_kind root_kind;
  emheap_string root_name;
} scan_state;

static char name_text[EMHEAP_MAX_GRAPH_NAME];

static emheap_string name_of_symbol(const scan_state *state, emheap_site_symbol symbol) {
  uint32_t size = symbol.name_size < sizeof name_text ? symbol.name_size : sizeof name_text;
  emheap_site_table_text(state->table, name_text, symbol.name, size);
  return (emheap_string){name_text, size};
}

static emheap_string name_of_class(uint32_t class) {
  return (emheap_string){name_text, emheap_js_class_name(class, name_text, sizeof name_text)};
}

// Links the vertex being written to the block that contains `address`, once at most.
static void put_link(scan_state *state, uintptr_t offset, uintptr_t address) {
  uint32_t target = emheap_block_containing(&state->index, address);
  uint32_t source = state->vertex_count + 1;
  if (target == EMHEAP_NO_BLOCK || target == state->vertex_count ||
      emheap_scratch_at(EMHEAP_LAST_SOURCES, target) == source) {
    return;
  }
  emheap_js_scratch_set(EMHEAP_LAST_SOURCES, target, source);
  if (state->root_kind) {
    emheap_put_root(&state->graph, state->root_kind);
    emheap_put_new_name(&state->graph, state->root_name);
    state->root_kind = EMHEAP_BLOCK;
  }
  emheap_put_link(&state->graph, (emheap_link){offset, target});
}

static uintptr_t word_at(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr,clang-analyzer-core.*): wasm may read any address
  return *(const volatile uintptr_t *)address;
}

// Scans the words from `start` to `end`. Offsets count from `origin`.
static void put_links(scan_state *state, uintptr_t origin, uintptr_t start, uintptr_t end) {
  const uintptr_t word = sizeof(uintptr_t);
  for (uintptr_t at = (start + word - 1) / word * word; at + word <= end; at += word) {
    uintptr_t value = word_at(at);
    if (value - state->index.lowest < state->index.span) {
      put_link(state, at - origin, value);
    }
    if (at / word % WORDS_BETWEEN_HEARTBEATS == 0) {
      emheap_heartbeat();
    }
  }
}

static void begin_root(scan_state *state, emheap_vertex_kind kind, emheap_string name) {
  state->root_kind = kind;
  state->root_name = name;
}

static void end_vertex(scan_state *state) {
  if (!state->root_kind) {
    emheap_end_vertex(&state->graph);
    state->vertex_count++;
  }
}

static void put_root(scan_state *state, emheap_vertex_kind kind, emheap_string name,
                     uintptr_t start, uintptr_t end) {
  begin_root(state, kind, name);
  put_links(state, start, start, end);
  end_vertex(state);
}

// The index of the vtable that the block begins with a pointer into, plus 1.
static uint32_t vtable_of(const scan_state *state, emheap_live_block block) {
  uintptr_t word = block.size >= sizeof word ? word_at(block.address) : 0;
  if (word < (uintptr_t)&__global_base || word >= (uintptr_t)&__data_end ||
      word % sizeof word != 0) {
    return 0;
  }
  word -= state->shift;
  uint32_t low = 0;
  for (uint32_t high = state->table->header.symbol_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (emheap_site_table_symbol(state->table, middle).address < word) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  emheap_site_symbol symbol =
      low ? emheap_site_table_symbol(state->table, low - 1) : (emheap_site_symbol){0};
  // An object points past the two words that a vtable begins with.
  return symbol.is_vtable && word - symbol.address >= 2 * sizeof word &&
                 word - symbol.address < symbol.size
             ? low
             : 0;
}

// Names the block's type by its vtable, or else by the embind handle that holds it.
static void put_type(scan_state *state, emheap_live_block block) {
  uint32_t vtable = vtable_of(state, block);
  uint32_t class = (uint32_t)emheap_scratch_at(EMHEAP_CLASSES, state->vertex_count);
  uint32_t type = vtable ? vtable - 1 : state->table->header.symbol_count + class - 1;
  uint32_t number = vtable || class ? (uint32_t)emheap_scratch_at(EMHEAP_TYPE_NUMBERS, type) : 0;
  if (number || !(vtable || class)) {
    emheap_put_known_name(&state->graph, number);
    return;
  }
  number = emheap_put_new_name(
      &state->graph, vtable ? name_of_symbol(state, emheap_site_table_symbol(state->table, type))
                            : name_of_class(class - 1));
  emheap_js_scratch_set(EMHEAP_TYPE_NUMBERS, type, number);
}

static uint32_t traits_of(uint32_t stack) {
  const emheap_profile *profile = &emheap_state.profile;
  uint32_t traits = (uint32_t)emheap_scratch_at(EMHEAP_STACK_TRAITS, stack);
  if (!traits) {
    uint32_t node = emheap_stack_stats_at(&profile->stacks, stack)->node;
    traits = TRAITS_KNOWN | emheap_traits_of_stack(profile, node);
    emheap_js_scratch_set(EMHEAP_STACK_TRAITS, stack, traits);
  }
  return traits;
}

// A thread's block holds its C stack and its TLS. Returns the part of the C stack at lower
// addresses than the thread's last allocation, whose stale pointers must not count.
static emheap_extent dead_stack_in(emheap_live_block block) {
  emheap_extent dead = {block.address, block.address};
  for (const emheap_thread *thread = emheap_main_thread.next; thread; thread = thread->next) {
    if (thread->c_stack_end >= block.address &&
        thread->c_stack_base <= block.address + block.size &&
        thread->c_stack_pointer > thread->c_stack_end &&
        thread->c_stack_pointer <= thread->c_stack_base &&
        (dead.start == dead.end || thread->c_stack_pointer < dead.end)) {
      dead = (emheap_extent){thread->c_stack_end, thread->c_stack_pointer};
    }
  }
  return dead;
}

static void put_blocks(scan_state *state) {
  emheap_block_order order = emheap_order_blocks();
  for (emheap_live_block block; (block = emheap_next_block(&order)).address;) {
    uint32_t traits = traits_of(block.stack);
    emheap_put_block(
        &state->graph,
        &(emheap_vertex){.kind = traits & FROM_SCRIPT ? EMHEAP_SCRIPT_BLOCK : EMHEAP_BLOCK,
                         .address = block.address,
                         .size = block.size,
                         .serial = block.serial,
                         .stack = block.stack});
    put_type(state, block);
    emheap_extent dead = traits & HOLDS_C_STACK ? dead_stack_in(block)
                                                : (emheap_extent){block.address, block.address};
    put_links(state, block.address, block.address, dead.start);
    put_links(state, block.address, dead.end, block.address + block.size);
    end_vertex(state);
  }
}

static void put_static_roots(scan_state *state) {
  emheap_string unnamed = emheap_string_of("data");
  for (uint32_t i = 0; state->table->header.anchor && i < state->table->header.symbol_count; i++) {
    emheap_site_symbol symbol = emheap_site_table_symbol(state->table, i);
    uintptr_t start = symbol.address + state->shift;
    if (!symbol.is_vtable) {
      put_root(state, EMHEAP_STATIC_ROOT, name_of_symbol(state, symbol), start,
               start + symbol.size);
    }
  }
  if (!state->table->header.anchor) {
    put_root(state, EMHEAP_STATIC_ROOT, unnamed, (uintptr_t)&__global_base,
             (uintptr_t)&emheap_state);
    put_root(state, EMHEAP_STATIC_ROOT, unnamed, (uintptr_t)(&emheap_state + 1),
             (uintptr_t)&__data_end);
  }
  // The static data of side modules that were loaded at the start.
  uintptr_t own_end = (uintptr_t)&__data_end > emheap_state.c_stack_base
                          ? (uintptr_t)&__data_end
                          : emheap_state.c_stack_base;
  put_root(state, EMHEAP_STATIC_ROOT, unnamed, own_end, emheap_break.first_break);
}

static void put_other_roots(scan_state *state, uint32_t class_count) {
  uintptr_t top = emheap_main_thread.c_stack_pointer;
  // A fiber's stack is elsewhere, and then all of the first one may be in use.
  top = top > emheap_state.c_stack_end && top <= emheap_state.c_stack_base
            ? top
            : emheap_state.c_stack_end;
  put_root(state, EMHEAP_STACK_ROOT, emheap_string_of("the C stack"), top,
           emheap_state.c_stack_base);

  begin_root(state, EMHEAP_SBRK_ROOT, emheap_string_of("memory from sbrk"));
  for (emheap_live_block block = {0}; (block = emheap_sbrk_block_after(block.address)).address;) {
    put_links(state, block.address, block.address, block.address + block.size);
  }
  end_vertex(state);

  for (uint32_t class = 0; class < class_count; class++) {
    begin_root(state,
               emheap_js_class_is_collected(class) ? EMHEAP_COLLECTED_ROOT : EMHEAP_HANDLE_ROOT,
               name_of_class(class));
    for (uintptr_t i = 0, address = 0;
         (address = (uintptr_t)emheap_js_handle_address(class, (uint32_t)i)); i++) {
      put_link(state, i, address);
    }
    end_vertex(state);
  }
}

// Gives each block that a handle points at its class. The object behind a smart pointer is named by
// its vtable, or not at all.
static void label_embind_objects(const scan_state *state, uint32_t class_count) {
  for (uint32_t class = 0; class < class_count; class++) {
    for (uintptr_t i = 0, address = 0;
         !emheap_js_class_is_collected(class) &&
         (address = (uintptr_t)emheap_js_handle_address(class, (uint32_t)i));
         i++) {
      uint32_t block = emheap_block_containing(&state->index, address);
      if (block != EMHEAP_NO_BLOCK && emheap_scratch_at(EMHEAP_STARTS, block) == address) {
        emheap_js_scratch_set(EMHEAP_CLASSES, block, class + 1);
      }
    }
  }
}

const char *emheap_why_no_thread_can_scan(void) {
  if (emheap_state.profile.sample_interval) {
    return "A heap graph needs every block, and this build records only a sample. Link without "
           "sample=.";
  }
  if (emheap_state.starts_late) {
    return "A heap graph needs every block, and this build lacks those from before start(). Link "
           "without enabled=false.";
  }
  return NULL;
}

const char *emheap_why_cannot_scan(void) {
  const char *reason = emheap_why_no_thread_can_scan();
  return reason || emheap_on_main_thread() ? reason : "Only the main thread can take a heap graph.";
}

void emheap_scan_heap(emheap_writer *writer) {
  const emheap_profile *profile = &emheap_state.profile;
  scan_state state = {.table = &profile->frames.table};
  state.shift = (uintptr_t)&emheap_state - state.table->header.anchor;
  uint32_t class_count = emheap_js_begin_scan();
  if (emheap_index_blocks(&state.index) &&
      emheap_js_scratch_make(EMHEAP_STACK_TRAITS, profile->stacks.stack_count + 1) &&
      emheap_js_scratch_make(EMHEAP_TYPE_NUMBERS, state.table->header.symbol_count + class_count)) {
    label_embind_objects(&state, class_count);
    state.graph = emheap_write_graph(writer, state.index.count);
    put_blocks(&state);
    put_static_roots(&state);
    put_other_roots(&state, class_count);
  }
  emheap_js_end_scan();
}

#include "model/stack_callers.h"

// Only this many bytes of a name are compared.
enum { NAME_WINDOW = 1024 };

static emheap_string start_of_name(const emheap_profile *profile, uint32_t function, char *window) {
  emheap_text name = emheap_frames_function(&profile->frames, function).name;
  return (emheap_string){window,
                         emheap_frames_read_text(&profile->frames, &name, window, NAME_WINDOW)};
}

bool emheap_is_library_frame(const emheap_profile *profile, emheap_shown_frame shown) {
  char window[NAME_WINDOW];
  return shown.role == EMHEAP_ROLE_PLAIN &&
         emheap_is_library_name(start_of_name(profile, shown.function, window));
}

uint32_t emheap_owner_of(const emheap_profile *profile, uint32_t node) {
  uint32_t owner = 0;
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  for (emheap_shown_frame shown; emheap_stack_walk_next(&walk, &shown);) {
    if (shown.role == EMHEAP_ROLE_SCRIPT ||
        (shown.role == EMHEAP_ROLE_PLAIN && !emheap_is_library_frame(profile, shown))) {
      return shown.function;
    }
    owner = !owner || shown.role == EMHEAP_ROLE_PLAIN ? shown.function : owner;
  }
  return owner;
}

static uint32_t traits_of_frame(const emheap_profile *profile, emheap_shown_frame shown) {
  const emheap_site_table *table = &profile->frames.table;
  char window[NAME_WINDOW];
  return table->header.is_raw && shown.frame <= table->header.frame_count
             ? emheap_site_table_raw_frame(table, shown.frame).traits
             : emheap_traits_of(start_of_name(profile, shown.function, window));
}

uint32_t emheap_traits_of_stack(const emheap_profile *profile, uint32_t node) {
  uint32_t traits = 0;
  bool is_direct_caller = false; // of the allocation function
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame shown;
  for (uint32_t depth = 0; emheap_stack_walk_next(&walk, &shown); depth++) {
    uint32_t own =
        shown.role == EMHEAP_ROLE_PLAIN ? traits_of_frame(profile, shown) : EMHEAP_TRAIT_BINDING;
    traits |= is_direct_caller ? own : own & EMHEAP_TRAIT_REGISTRAR;
    is_direct_caller = depth == 0 && shown.role == EMHEAP_ROLE_ALLOCATOR;
  }
  return is_direct_caller ? EMHEAP_TRAIT_BINDING : traits;
}

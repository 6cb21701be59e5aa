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

bool emheap_caller_matches(const emheap_profile *profile, uint32_t node,
                           const char *const *patterns, bool or_script) {
  char window[NAME_WINDOW];
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  emheap_shown_frame shown;
  if (!emheap_stack_walk_next(&walk, &shown) || shown.role != EMHEAP_ROLE_ALLOCATOR) {
    return false;
  }
  if (!emheap_stack_walk_next(&walk, &shown) || shown.role != EMHEAP_ROLE_PLAIN) {
    return or_script;
  }
  return emheap_name_matches(start_of_name(profile, shown.function, window), patterns);
}

bool emheap_any_caller_matches(const emheap_profile *profile, uint32_t node,
                               const char *const *patterns) {
  char window[NAME_WINDOW];
  emheap_stack_walk walk = emheap_stack_walk_from(profile, node);
  for (emheap_shown_frame shown; emheap_stack_walk_next(&walk, &shown);) {
    if (shown.role == EMHEAP_ROLE_PLAIN &&
        emheap_name_matches(start_of_name(profile, shown.function, window), patterns)) {
      return true;
    }
  }
  return false;
}

// What a wasm function's name says about it: whether stacks show it, and whose code it is.
#ifndef EMHEAP_MODEL_NAMES_H
#define EMHEAP_MODEL_NAMES_H

#include "base/string.h"

// The values are part of the recording format.
typedef enum {
  EMHEAP_ROLE_PLAIN,       // An ordinary wasm function.
  EMHEAP_ROLE_ALLOCATOR,   // malloc or the like. Of several at the leaf, the outermost is shown.
  EMHEAP_ROLE_WRAPPER,     // Made by the toolchain around one other function. Never shown.
  EMHEAP_ROLE_TRAMPOLINE,  // Carries a call between wasm and JS. Never stamped or shown.
  EMHEAP_ROLE_PROFILER,    // emheap's own. Never stamped or shown.
  EMHEAP_ROLE_SCRIPT,      // A JavaScript function, at one line.
  EMHEAP_ROLE_PLACEHOLDER, // Not a function, but a note that frames are missing.
  EMHEAP_ROLE_THREAD,      // The root of each stack, in a build with threads.
  EMHEAP_ROLE_HEAP,        // The leaf of each stack of a custom heap.
} emheap_role;

// What a main without parameters is renamed to. The compiler then adds a "main" that calls it.
#define EMHEAP_WRAPPED_MAIN "__original_main"

// A placeholder frame. Every app that is linked with emheap has this text, and is known by it.
#define EMHEAP_NOT_RECORDED_NAME "(stack not recorded)"

// Functions that share a name are told apart by a qualifier, as in "helper [mesh]".
#define EMHEAP_QUALIFIER_START " ["

// A wasm function's role, which is one of the first five.
emheap_role emheap_role_of(emheap_string name);

// What a function's name says about the blocks that are allocated beneath it.
typedef enum {
  EMHEAP_TRAIT_BINDING = 1,      // WebIDL's: a block that it allocates itself goes to JS.
  EMHEAP_TRAIT_REGISTRAR = 2,    // embind's: JS gets a small block for each method that is bound.
  EMHEAP_TRAIT_THREAD_MAKER = 4, // A block that it allocates itself holds a C stack.
} emheap_name_trait;

// The name's emheap_name_trait, or 0.
uint32_t emheap_traits_of(emheap_string name);

// A function template's name begins with its return type, which says nothing about whose code the
// function is: `std::string app::make<int>()` is the app's.
emheap_string emheap_without_return_type(emheap_string name);

// Whether a name, or the start of one, is embind's or the standard library's of C++ or Rust.
bool emheap_is_library_name(emheap_string name);

// Whether the function is private to libc++, or has the ABI tag that libc++ puts on functions that
// are meant to be inlined. Any compiler may remove such a frame, so no user relies on seeing it.
bool emheap_is_library_detail(emheap_string name);

// The name that the source code uses, where the toolchain gave the function another.
emheap_string emheap_source_name(emheap_string name);

// Whether functions of this role appear in the stacks that users see.
static inline bool emheap_role_is_shown(emheap_role role) {
  return role != EMHEAP_ROLE_WRAPPER && role != EMHEAP_ROLE_TRAMPOLINE &&
         role != EMHEAP_ROLE_PROFILER;
}

#endif

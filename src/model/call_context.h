// How a module that was attached as it loaded tells the profiler its call stack. The app's memory
// must stay as it is, so there is no shadow stack. This file is the contract between the code that
// src/attach adds to the module, and src/runtime/attached, which is a wasm instance of its own.
//
// Each function that can reach an allocation keeps two locals:
//
//     context   a hash of the wasm functions from the entry down to this one
//     entry     the number of that entry, which is one call from JavaScript
//
// A caller passes both in globals:
//
//     if (expected_callee != this function) {    only in an export, or a function in the table
//       caller_context = 0;
//       caller_entry = ++entries;
//     }
//     context = emheap_callee_context(caller_context, this function);
//     entry = caller_entry;
//     ...
//     caller_context = context;  caller_entry = entry;    before each call that can allocate
//
// model/shadow_stack.h explains the expected callee. Nothing is undone after a call, so longjmp and
// exceptions need no care, and there is no limit to the depth.
//
// A context says only whether a stack is new. For a new one the profiler asks the JS engine. It
// then undoes the hash, frame by frame, which proves that the two agree and shows where the entry
// is.
#ifndef EMHEAP_MODEL_CALL_CONTEXT_H
#define EMHEAP_MODEL_CALL_CONTEXT_H

#include <stdint.h>

// Their product is 1, modulo 2^64.
#define EMHEAP_CONTEXT_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define EMHEAP_CONTEXT_INVERSE UINT64_C(0xf1de83e19937733d)

enum { EMHEAP_CONTEXT_ROTATION = 29 };

static inline uint64_t emheap_callee_context(uint64_t context, uint32_t callee) {
  uint64_t rotated = context << EMHEAP_CONTEXT_ROTATION | context >> (64 - EMHEAP_CONTEXT_ROTATION);
  return (rotated + callee + 1) * EMHEAP_CONTEXT_FACTOR;
}

// The inverse: the context that `function` was called with. It is 0 for a call from JavaScript.
static inline uint64_t emheap_caller_context(uint64_t context, uint32_t function) {
  uint64_t rotated = context * EMHEAP_CONTEXT_INVERSE - function - 1;
  return rotated >> EMHEAP_CONTEXT_ROTATION | rotated << (64 - EMHEAP_CONTEXT_ROTATION);
}

// The module gains a table, and exports it under this name. Calls between the two instances go
// through it, so that the module needs no further import, and none of its indexes changes.
static const char *const EMHEAP_HOOK_TABLE_NAMES[] = {"emheap.hooks"};

typedef enum {
  // The hooks. Each takes two numbers, and then the context and the entry. Until JavaScript puts
  // the
  // profiler's exports of these names here, they do nothing.
  EMHEAP_SLOT_ALLOCATED, // malloc has returned this block, for this size.
  EMHEAP_SLOT_FREEING,   // free has been called with this block. There is no context.
  EMHEAP_SLOT_DISPOSING, // This chunk, of this size, is being cut off a block. There is no context.
  EMHEAP_SLOT_STORED,    // Code that may resize a block in place has stored at this address.
  EMHEAP_HOOK_COUNT,

  // The module's own functions, which the profiler imports. Each takes and returns a number.
  EMHEAP_SLOT_LOAD = EMHEAP_HOOK_COUNT, // the word at an address
  EMHEAP_SLOT_PAGES,                    // the size of the memory
  EMHEAP_SLOT_STATE,                    // the address of dlmalloc's state
  EMHEAP_SLOT_COUNT
} emheap_hook_slot;

static const char *const EMHEAP_SLOT_NAMES[EMHEAP_SLOT_COUNT] = {
    "allocated", "freeing", "disposing", "stored", "load", "pages", "state"};

// A custom section names the module's functions in the format of emcc's symbol maps: a line of
// "INDEX:NAME" for each. A first line gives the number of functions that it had to begin with.
static const char *const EMHEAP_NAME_SECTION_NAMES[] = {"emheap.names"};

#endif

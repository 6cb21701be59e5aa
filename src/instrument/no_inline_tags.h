// Tells wasm-opt which functions it must not inline.
//
// From -O2, wasm-opt inlines even `noinline` functions, so their frames would vanish from stacks.
// Forbidding all inlining makes C++ much slower, because libc++ relies on it. So for that one run,
// each function that can be in a stack is renamed to a tag, "emheap.frame$" and its index, and
// wasm-opt gets a --no-inline pattern that matches the tags. libc++'s private helpers get no tag.
//
// The tag replaces the whole name because wasm-opt crashes when it matches a pattern against a
// long one.
#ifndef EMHEAP_INSTRUMENT_NO_INLINE_TAGS_H
#define EMHEAP_INSTRUMENT_NO_INLINE_TAGS_H

#include "instrument/stamp_plan.h"

// For wasm-opt's --no-inline; src/port reads this. It matches the profiler's own functions too.
#define EMHEAP_NO_INLINE_PATTERN "emheap*"

// Appends a copy of the module in which tags replace those functions' names. If the build
// `has_lines`, a helper that is called from several places gets one too: once it was inlined, there
// would be no telling which of those lines a copy belongs to.
void emheap_add_no_inline_tags(const emheap_stamp_plan *plan, bool has_lines, emheap_buffer *out);

// Appends a copy of `tagged` with the names back. `untagged` is the module that was given its tags.
void emheap_remove_no_inline_tags(const emheap_module *tagged, const emheap_module *untagged,
                                  emheap_buffer *out);

#endif

// From -O2, wasm-opt inlines even `noinline` functions, so their frames would vanish. Forbidding it
// altogether makes C++ much slower, because libc++ relies on it. So for the length of that one run,
// the functions that can be in a stack are named with a mark and their number, and wasm-opt is told
// to leave the marked ones alone. (It crashes if it must match a pattern against a long name.)
// libc++'s private helpers get no mark.
#ifndef EMHEAP_INSTRUMENT_NO_INLINE_TAGS_H
#define EMHEAP_INSTRUMENT_NO_INLINE_TAGS_H

#include "base/bytes.h"

// It begins as the profiler's own names do, so that one pattern spares both.
#define EMHEAP_MARK "emheap.frame$"

// Both return NULL, or why they could not. The first also merges twins, in `wasm` too.
const char *emheap_add_marks(emheap_buffer *wasm, emheap_buffer *out);
const char *emheap_remove_marks(const emheap_buffer *wasm, const emheap_buffer *unmarked,
                                emheap_buffer *out);

#endif

// From -O2, wasm-opt inlines even `noinline` functions, so their frames would vanish. Forbidding it
// altogether makes C++ much slower, because libc++ relies on it. So for the length of that one run,
// the functions that can be in a stack carry a mark in their names, and wasm-opt is told to leave
// the marked ones alone.
#ifndef EMHEAP_MARKS_H
#define EMHEAP_MARKS_H

#include "stamp/bytes.h"

// src/port/rewrite.py has the same text.
#define EMHEAP_MARK "emheap.frame$"

// Both change nothing but the name section. They return NULL, or why they could not.
const char *emheap_add_marks(const emheap_buffer *wasm, emheap_buffer *out);
const char *emheap_remove_marks(const emheap_buffer *wasm, emheap_buffer *out);

#endif

// Follows each call site through Binaryen's tools, without changing the code.
//
// Binaryen moves code and updates DWARF only in part, so afterwards an address can lie in another
// function's inlined range. But it keeps a source map's place with each instruction, wherever the
// instruction goes. So the call sites of the linker's module are numbered from 0, and each number
// travels as the column of its call in a source map: the app's if it has one, or else an empty one.
//
//     the app's map      0x100: a.c:5:3                                         0x120: a.c:6:1
//     with call 7        0x100: a.c:5:3   0x110: a.c:5:65543   0x111: a.c:5:3   0x120: a.c:6:1
//
// Every list here is of emheap_mapping.
#ifndef EMHEAP_SYMBOLIZE_CALL_NUMBERS_H
#define EMHEAP_SYMBOLIZE_CALL_NUMBERS_H

#include "symbolize/call_sites.h"
#include "symbolize/source_map.h"

#define EMHEAP_NO_CALL_NUMBER UINT32_MAX

// Appends `mappings` to `numbered`, with a number for each call site. Both describe a module with
// the same code as `linked`, whose code section's content is at `code_offset`.
void emheap_add_call_numbers(const emheap_call_sites *linked, uint32_t code_offset,
                             const emheap_buffer *mappings, emheap_buffer *numbered);

// The number of each call of the graph, or EMHEAP_NO_CALL_NUMBER. The caller frees the array.
uint32_t *emheap_read_call_numbers(const emheap_call_graph *graph, const emheap_buffer *mappings);

// The same, for a module whose code is still the linker's.
uint32_t *emheap_count_call_numbers(const emheap_call_sites *linked);

// Gives the calls in `mappings` their own columns back. `numbered` is what emheap_add_call_numbers
// made.
void emheap_remove_call_numbers(emheap_buffer *mappings, const emheap_buffer *numbered);

#endif

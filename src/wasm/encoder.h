// Appends pieces of a wasm module, for the code that rewrites one at link time or as it loads.
#ifndef EMHEAP_WASM_ENCODER_H
#define EMHEAP_WASM_ENCODER_H

#include "wasm/instruction.h"
#include "wasm/module.h"

// An instruction with one index.
void emheap_put_indexed(emheap_buffer *out, uint8_t opcode, uint32_t index);

// An i64.const if `wide`, or else an i32.const.
void emheap_put_constant(emheap_buffer *out, bool wide, int64_t value);

// A mutable number, as an entry of the global section.
void emheap_put_global(emheap_buffer *out, bool wide, int64_t value);

// It is no function's id.
enum { EMHEAP_NO_CALLEE = -1 };

// Code that pushes a function's id, which is its index in the table. Where that is not known, it is
// a negative number, which no indirect call can have.
void emheap_put_callee_id(emheap_buffer *out, const emheap_module *module, uint32_t function);

// Copies a list, with a count that leaves room for `added` more items. No bytes are an empty list.
void emheap_extend_list(emheap_buffer *out, emheap_reader list, uint32_t added);

// Whether this is a custom section that any change to the code makes wrong.
bool emheap_has_code_offsets(const emheap_section *section);

#endif

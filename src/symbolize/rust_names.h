// Finishes the demangling of Rust's legacy symbol names, which the toolchain takes for C++'s:
//
//     _$LT$notes..Title$u20$as$u20$core..clone..Clone$GT$::clone::h393bca7ff7b09336
//     <notes::Title as core::clone::Clone>::clone
//
// The hash at the end differs between builds, so it would keep their profiles from lining up.
#ifndef EMHEAP_SYMBOLIZE_RUST_NAMES_H
#define EMHEAP_SYMBOLIZE_RUST_NAMES_H

#include "base/buffer.h"
#include "base/string.h"

// The name as Rust's own backtraces print it, held in `scratch`. Any other name comes back as it
// is.
emheap_string emheap_demangle_rust(emheap_string name, emheap_buffer *scratch);

#endif

// How the port runs the rewriter. This is the one definition: src/port/rewriter.py reads these
// macros, so keep each #define on one line.
//
//     node dist/rewriter.cjs STEP FOLDER
//
// The rewriter reads its input files from the folder, where a missing one counts as empty. On
// success it writes both output files there, and prints any warning on standard output. On failure
// it prints the reason on standard error, and exits with 1.
#ifndef EMHEAP_REWRITER_PROTOCOL_H
#define EMHEAP_REWRITER_PROTOCOL_H

// ---- The steps, in the order of a link

// Before and after wasm-opt; see instrument/no_inline_tags.h. The first also folds identical code.
#define EMHEAP_STEP_ADD_NO_INLINE_TAGS "add-no-inline-tags"
#define EMHEAP_STEP_REMOVE_NO_INLINE_TAGS "remove-no-inline-tags"

// Lists the call sites, for llvm-symbolizer to look up in the DWARF.
#define EMHEAP_STEP_LIST_CALL_SITES "list-call-sites"

// One of these comes last. The first adds stamps and the site table, the second the table alone.
#define EMHEAP_STEP_ADD_STAMPS "add-stamps"
#define EMHEAP_STEP_ADD_SITE_TABLE "add-site-table"

// ---- The input files

#define EMHEAP_IN_WASM "in.wasm"

// The module from before wasm-opt, for its function names: before the tags were added, when they
// are to be removed, and otherwise as the linker wrote it.
#define EMHEAP_IN_ORIGINAL_WASM "in.original.wasm"

// wasm-ld's map; see symbolize/link_map.h.
#define EMHEAP_IN_LINK_MAP "in.link-map"

// The fields of emheap_debug_info; see symbolize/source_lines.h.
#define EMHEAP_IN_DWARF_LINES "in.dwarf-lines"
#define EMHEAP_IN_MAPPINGS "in.mappings"
#define EMHEAP_IN_SOURCES "in.sources"

// ---- The output files

// The new module. Empty after the step that only lists the call sites.
#define EMHEAP_OUT_WASM "out.wasm"

// The list of call sites, or after a last step, the source map's new mappings.
#define EMHEAP_OUT_TEXT "out.txt"

#endif

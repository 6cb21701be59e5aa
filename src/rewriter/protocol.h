// How the port runs the rewriter. This is the one definition: src/port/rewriter.py reads these
// macros, so keep each #define on one line.
//
//     node dist/rewriter.cjs STEP FOLDER
//
// The rewriter reads its input files from the folder, where a missing one counts as empty. On
// success it writes all output files there, and prints any warning on standard output. On failure
// it prints the reason on standard error, and exits with 1.
#ifndef EMHEAP_REWRITER_PROTOCOL_H
#define EMHEAP_REWRITER_PROTOCOL_H

// ---- The steps, in the order of a link

// In a build with DWARF, this lists the call sites of the linker's output for llvm-symbolizer.
#define EMHEAP_STEP_LIST_CALLS "list-calls"

// In such a build, one of these comes before Binaryen first changes the code, if it ever does. Both
// number the call sites; see symbolize/call_numbers.h. The second also drops the DWARF, which
// spares Binaryen the work of updating what stamps would make wrong anyway.
#define EMHEAP_STEP_NUMBER_CALLS "number-calls"
#define EMHEAP_STEP_NUMBER_CALLS_AND_DROP_DWARF "number-calls-and-drop-dwarf"

// Before and after wasm-opt; see instrument/no_inline_tags.h. The first also folds identical code.
#define EMHEAP_STEP_ADD_NO_INLINE_TAGS "add-no-inline-tags"
#define EMHEAP_STEP_REMOVE_NO_INLINE_TAGS "remove-no-inline-tags"

// One of these comes last. The first adds stamps and the site table, the second the table alone.
#define EMHEAP_STEP_ADD_STAMPS "add-stamps"
#define EMHEAP_STEP_ADD_SITE_TABLE "add-site-table"

// Under symbols=external, after emcc has written its own debug files: drops the wasm's names and
// DWARF.
#define EMHEAP_STEP_STRIP "strip"

// ---- The input files

#define EMHEAP_IN_WASM "in.wasm"

// The module from before wasm-opt: before the tags were added, when they are to be removed, and
// otherwise as the linker wrote it.
#define EMHEAP_IN_ORIGINAL_WASM "in.original.wasm"

// wasm-ld's map; see symbolize/link_map.h.
#define EMHEAP_IN_LINK_MAP "in.link-map"

// The "mappings" of the source map of in.wasm.
#define EMHEAP_IN_MAPPINGS "in.mappings"

// The "sources" of that map if it is the app's own, each ending in a newline.
#define EMHEAP_IN_SOURCES "in.sources"

// The mappings that numbering the calls gave, if they have been numbered.
#define EMHEAP_IN_NUMBERED_MAPPINGS "in.numbered-mappings"

// llvm-symbolizer's --verbose output for the list of call sites.
#define EMHEAP_IN_DWARF_LINES "in.dwarf-lines"

// Empty for a site table with names. For a raw one, what it is to have: one of these two words.
#define EMHEAP_IN_RAW_TABLE "in.raw-table"
#define EMHEAP_RAW_FRAMES "frames"
#define EMHEAP_RAW_FRAMES_AND_DATA "frames-and-data"

// ---- The output files

// The new module. Empty if the step leaves it as it is.
#define EMHEAP_OUT_WASM "out.wasm"

// The source map's new mappings: with the call numbers, or after a last step, without them.
#define EMHEAP_OUT_MAPPINGS "out.mappings"

// For llvm-symbolizer: the list of call sites, and the module to look them up in. See
// symbolize/dwarf_lines.h and symbolize/dwarf_module.h.
#define EMHEAP_OUT_CALL_SITES "out.call-sites"
#define EMHEAP_OUT_DWARF_WASM "out.dwarf.wasm"

// The symbol file that goes with a raw site table.
#define EMHEAP_OUT_SYMBOLS "out.symbols"

#endif

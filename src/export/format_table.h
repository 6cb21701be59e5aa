// The export formats, one row each. formats.h says how to add one.
//
// This file is included wherever FORMAT has been given a meaning. From it come the exporters'
// declarations, the lookups of formats.h, and dist/formats.js, which gives the command line its
// help, the report its export menu, and the JS API its type `Format`.
//
// name             What users call the format. Its exporter is the function emheap_export_<name>.
// extension        Of its files.
// other extension  Also taken to mean the format, or "".
// needs            NOTHING but the snapshot, the HISTORY of all snapshots, or the heap GRAPH.
// menu title       In the report's export menu, or "" to leave the format out of that.
//
// The first row is the default format.

// clang-format off
//     name          extension           other extension  needs    menu title
FORMAT(speedscope,   ".speedscope.json", "",              NOTHING, "speedscope")
FORMAT(perfview,     ".PerfView.json",   "",              NOTHING, "PerfView")
FORMAT(pprof,        ".pb",              "",              NOTHING, "pprof")
FORMAT(collapsed,    ".folded",          "",              NOTHING, "")
FORMAT(perfetto,     ".pftrace",         "",              HISTORY, "")
FORMAT(heapsnapshot, ".heapsnapshot",    ".heaptimeline", GRAPH,   "")
FORMAT(recording,    ".emheap",          "",              HISTORY, "")

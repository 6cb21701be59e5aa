#include "import/other_formats.h"

#include <ctype.h>
#include <string.h>

#include "recording/symbols_format.h"

#define FOR_DEVTOOLS(what, panel) "a DevTools " what ", for Chrome's " panel " panel"
#define HEAP_SNAPSHOT FOR_DEVTOOLS("heap snapshot (.heapsnapshot)", "Memory")
#define CHANGED_RECORDING "a recording that was changed by being copied as text. Copy it as binary"

// A literal with its size, because some have a zero byte.
#define BYTES(literal) {literal, sizeof(literal) - 1}

static const struct {
  emheap_string start;
  const char *name;
} STARTS[] = {
    {BYTES("\0asm"), "a wasm module. Record its app with `emheap run`"},
    {BYTES("\x1f\x8b"), "a gzip file. Unpack it"},
    {BYTES(EMHEAP_SYMBOLS_SIGNATURE), "a symbol file. Give it with --symbols"},
    {BYTES("PK\3\4"), "a zip archive. Unpack it"},
    {BYTES("\x28\xb5\x2f\xfd"), "a Zstandard file. Unpack it, unless it is heaptrack's"},
    {BYTES("\n\x1a\x50\1\x68\1"), "a Perfetto trace (.pftrace), for Perfetto's viewer"},
    {BYTES("<!doctype html"), "a web page. Open a report in a browser"},
    {BYTES("<!DOCTYPE html"), "a web page. Open a report in a browser"},
    {BYTES("desc: "), "a Massif profile, for ms_print"},
    {BYTES("heap profile: "), "a gperftools profile, for pprof"},
    {BYTES("heap_v2/"), "a jemalloc profile, for jeprof"},
    // One of these can be too large to parse.
    {BYTES("{\"snapshot\":{\"meta\":"), HEAP_SNAPSHOT},
    {BYTES("\211EMHEAP\r"), CHANGED_RECORDING},
    {BYTES("\xef\xbf\xbd"
           "EMHEAP"),
     CHANGED_RECORDING},
};

// The first row whose member the object has, with the inner one if there is one.
static const struct {
  const char *member;
  const char *inner;
  const char *name;
} MEMBERS[] = {
    {"head", "selfSize", FOR_DEVTOOLS("sampling heap profile (.heapprofile)", "Memory")},
    {"snapshot", "meta", HEAP_SNAPSHOT},
    {"timeDeltas", NULL, FOR_DEVTOOLS("CPU profile (.cpuprofile)", "Performance")},
    {"traceEvents", NULL, FOR_DEVTOOLS("trace", "Performance")},
    {"meta", "interval", "a profile for the Firefox Profiler"},
    {"dhatFileVersion", NULL, "a DHAT profile, for Valgrind's dh_view.html"},
    {"mappings", NULL, "a source map"},
    {"shared", "frames",
     "a speedscope file whose first profile is not of the type \"sampled\" and the unit \"bytes\""},
    {"totalMemoryAllocated", NULL,
     "the counters of getSnapshotJson(), which have no stacks. Use downloadSnapshot()"},
    {"warnings", NULL, "what an emheap command printed with --json"},
};

// Whether the first line is like "main;load;malloc 4096".
static bool is_collapsed(emheap_string bytes) {
  const char *end = memchr(bytes.bytes, '\n', bytes.size);
  size_t size = end ? (size_t)(end - bytes.bytes) : 0;
  size -= size > 0 && bytes.bytes[size - 1] == '\r';
  size_t at = size;
  while (at > 0 && isdigit((unsigned char)bytes.bytes[at - 1])) {
    at--;
  }
  return at > 0 && at < size && bytes.bytes[at - 1] == ' ' && bytes.bytes[0] != '{' &&
         memchr(bytes.bytes, ';', at);
}

const char *emheap_name_other_file(emheap_string bytes) {
  for (size_t i = 0; i < sizeof STARTS / sizeof *STARTS; i++) {
    emheap_string start = STARTS[i].start;
    if (bytes.size >= start.size && !memcmp(bytes.bytes, start.bytes, start.size)) {
      return STARTS[i].name;
    }
  }
  return is_collapsed(bytes) ? "a list of collapsed stacks (.folded), for flamegraph.pl" : NULL;
}

const char *emheap_name_other_json(emheap_json root) {
  for (size_t i = 0; i < sizeof MEMBERS / sizeof *MEMBERS; i++) {
    emheap_json member = emheap_json_member(root, MEMBERS[i].member);
    if (emheap_json_exists(MEMBERS[i].inner ? emheap_json_member(member, MEMBERS[i].inner)
                                            : member)) {
      return MEMBERS[i].name;
    }
  }
  return NULL;
}

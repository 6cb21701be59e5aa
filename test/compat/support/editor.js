// What the stories "leaky" and "clean" do to the heap, worked out from editor.c and stories.js.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SOURCES } from "../recordings/record.js";
import { sum } from "./expect.js";

export const CYCLES = 10;
export const LEAK = 48;
export const OPENED = 100 + 3 * 1000 + 70;
export const CLOSED = 200 + 2 * 1000 + 70;
export const LEAKY_END = CLOSED + CYCLES * LEAK;
export const CLEAN_PEAK = OPENED + 5000;
// The last edit checks the spelling before it leaks.
export const LEAKY_PEAK = CLEAN_PEAK + (CYCLES - 1) * LEAK;

/** The snapshots' labels, but for the last, which says how the recording ended. */
export const MARKS = ["opened", "cycles-start", ...Array(CYCLES).fill("cycle"), "closed"];

/** The number of the first line that holds `text`. */
export function lineOf(file, text) {
  const lines = readFileSync(join(SOURCES, file), "utf8").split("\n");
  return lines.findIndex((line) => line.includes(text)) + 1;
}

const allocator = (name) => ({ name, kind: "allocator" });
const heap = (name) => ({ name, kind: "heap" });
const c = (name, text) => ({
  name,
  kind: "wasm",
  file: /editor\.c$/,
  line: lineOf("editor.c", text),
});
const js = (name, text) => ({
  name,
  kind: "script",
  file: "stories.js",
  line: lineOf("stories.js", text),
});

const story = js("leaky", "leaky:");
const opening = (text) => [c("open_document", text), js("useEditor", "._open_document"), story];
const editing = (text) => [
  c("edit", text),
  js("onEdit", "._edit("),
  js("repeat", "work(cycle)"),
  js("useEditor", "function onEdit"),
  story,
];

/** The frames of each stack of "leaky", leaf first. */
export const FRAMES = {
  clipboard: [allocator("calloc"), ...opening("clipboard = calloc")],
  pages: [allocator("calloc"), c("add_page", "sizeof *page"), ...opening("add_page();")],
  title: [allocator("calloc"), ...opening("title = calloc")],
  spelling: [
    allocator("malloc"),
    c("check_spelling", "malloc(5000)"),
    ...editing("check_spelling();"),
  ],
  undo: [allocator("calloc"), c("forget_undo", "calloc(1, 48)"), ...editing("forget_undo();")],
  newClipboard: [
    allocator("realloc"),
    c("close_page", "realloc("),
    js("useEditor", "._close_page"),
    story,
  ],
  glyphs: [heap("glyphs"), c("load_font", "emheap_heap_alloc"), ...opening("load_font();")],
  scratch: [
    heap("sbrk"),
    allocator("sbrk"),
    c("reserve_scratch", "sbrk(8192)"),
    ...opening("reserve_scratch();"),
  ],
};

const blocks = (size, allocated, freed, atPeak, temporary = 0) => ({
  liveBytes: size * (allocated - freed),
  liveBlocks: allocated - freed,
  totalBytes: size * allocated,
  totalBlocks: allocated,
  peakBytes: size * atPeak,
  temporaryBlocks: temporary,
});

/** The metrics of each of malloc's stacks, at the snapshot with this number. */
export function metricsAt(number, leaks = true) {
  const edits = Math.max(0, Math.min(number - 2, CYCLES));
  const lost = leaks ? edits : 0;
  const closed = number >= MARKS.length ? 1 : 0;
  return {
    clipboard: blocks(100, 1, closed, 1),
    pages: blocks(1000, 3, closed, 3),
    title: blocks(70, 1, 0, 1),
    spelling: blocks(5000, edits, edits, Math.min(edits, 1), edits),
    undo: blocks(LEAK, lost, 0, Math.max(0, lost - 1)),
    newClipboard: blocks(200, closed, 0, 0),
  };
}

export const METRICS_AT_END = metricsAt(MARKS.length);

/** One metric, such as "liveBytes", of the whole heap. */
export const totalAt = (number, metric, leaks = true) =>
  sum(Object.values(metricsAt(number, leaks)).map((metrics) => metrics[metric]));

/** The names of the metrics on the command line, and their keys in JSON. */
export const METRICS = {
  "live-bytes": "liveBytes",
  "live-blocks": "liveBlocks",
  "total-bytes": "totalBytes",
  "total-blocks": "totalBlocks",
  "peak-bytes": "peakBytes",
  "temporary-blocks": "temporaryBlocks",
};

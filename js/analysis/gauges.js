// Reads the gauges, which count what an app can leak outside malloc: files, WebGL objects, embind's
// handles and the C stack. js/bridge/gauges.js measures them in the app.
import {
  EMHEAP_GAUGE_CHANGE_ROW_FIELDS,
  EMHEAP_GAUGE_TREND_ROW_FIELDS,
} from "../../dist/definitions.js";
import { splitGaugeId } from "../bridge/gauges.js";
import { rowsOf } from "./rows.js";

/**
 * @typedef {object} GaugeWording
 * @property {string} [subject] begins the message of the kind's check. A kind without one is not judged.
 * @property {"bytes" | "count"} unit
 * @property {(name: string) => string} title
 */

/** @type {Record<import("../bridge/gauges.js").GaugeKind, GaugeWording>} */
export const GAUGE_KINDS = {
  stack: { subject: "The C stack pointer's drift", unit: "bytes", title: () => "C stack in use" },
  folder: { subject: "Growth of MEMFS", unit: "bytes", title: (name) => `MEMFS folder ${name}` },
  // Files are judged by folder, because one that replaces another under a new name is no leak.
  file: { unit: "bytes", title: (name) => `MEMFS file ${name}` },
  files: { subject: "Growth in MEMFS files", unit: "count", title: () => "MEMFS files" },
  webgl: { subject: "Growth in WebGL objects", unit: "count", title: (name) => `WebGL ${name}` },
  val: {
    subject: "Growth in emscripten::val handles",
    unit: "count",
    title: () => "emscripten::val handles",
  },
  embind: {
    subject: "Growth in undeleted embind objects",
    unit: "count",
    title: (name) => `undeleted embind ${name}`,
  },
  smart: {
    subject: "Growth in embind smart pointers",
    unit: "count",
    title: (name) => `embind smart pointers to ${name}, freed only by garbage collection`,
  },
  table: {
    subject: "Growth in function-table slots",
    unit: "count",
    title: () => "function-table slots, which removeFunction gives back",
  },
  descriptors: {
    subject: "Growth in file descriptors",
    unit: "count",
    title: () => "file descriptors",
  },
  open: { unit: "count", title: (name) => `file descriptors of ${name || "no path"}` },
  unlinked: {
    subject: "Growth of unlinked files",
    unit: "bytes",
    title: () => "MEMFS files that are unlinked but open",
  },
  openal: { subject: "Growth in OpenAL objects", unit: "count", title: (name) => `OpenAL ${name}` },
  overflow: { unit: "bytes", title: () => "C stack that has overflowed" },
};

/**
 * Each gauge with its value at a snapshot and its growth over some cycles, and every change of any.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} [snapshot] 0 is the start, when every value is 0
 * @param {number[]} [marks] the snapshots that begin and end the cycles
 */
export function readGauges(file, snapshot = 0, marks = []) {
  const answer = file.ask({ ask: "gauges", view: { file: file.index }, marks });
  const changes = rowsOf(EMHEAP_GAUGE_CHANGE_ROW_FIELDS, answer.changes);
  const trends = rowsOf(EMHEAP_GAUGE_TREND_ROW_FIELDS, answer.trends);
  /** @type {import("./types.js").Gauge[]} */
  const gauges = file.gaugeIds.map((id, i) => {
    const { kind, name } = splitGaugeId(id);
    // A later release may record a kind that this one does not know.
    const wording = Object.hasOwn(GAUGE_KINDS, kind) ? GAUGE_KINDS[kind] : undefined;
    const title = wording?.title(name) ?? id;
    return { kind, name, title, unit: wording?.unit ?? "count", value: 0, ...trends[i] };
  });
  for (const row of changes) {
    if (row.snapshot <= snapshot) gauges[row.gauge].value += row.change;
  }
  return { gauges, changes };
}

/**
 * Whether a filter keeps a gauge. A gauge belongs to no heap and no thread, and the user's patterns
 * match its title or its name as they would a function's name.
 * @param {{title: string, name: string}} gauge
 * @param {import("./types.js").Filter} filter
 */
export function isSelected({ title, name }, { focus, ignore, suppressions = [], heap, thread }) {
  /** @param {RegExp | undefined} pattern */
  const matches = (pattern) =>
    pattern && (pattern.test(title) || (name !== "" && pattern.test(name)));
  return (
    heap === undefined &&
    thread === undefined &&
    (!focus || matches(focus)) &&
    ![ignore, ...suppressions].some(matches)
  );
}

// Reads the gauges, which count what an app can leak outside malloc: files, WebGL objects, embind's
// handles and the C stack. js/bridge/gauges.js measures them in the app.
import {
  EMHEAP_GAUGE_CHANGE_ROW_FIELDS,
  EMHEAP_GAUGE_KIND_NAMES,
  EMHEAP_GAUGE_UNIT_NAMES,
} from "../../dist/definitions.js";
import { splitGaugeId } from "../bridge/gauges.js";
import { rowsOf } from "./rows.js";

/**
 * @typedef {object} GaugeWording
 * @property {string} [subject] begins the message of the kind's check. A kind without one has no check.
 * @property {(name: string) => string} title
 */

/** @type {Record<import("../bridge/gauges.js").GaugeKind, GaugeWording>} */
export const GAUGE_KINDS = {
  stack: { subject: "The C stack pointer's drift", title: () => "C stack in use" },
  folder: { subject: "Growth of MEMFS", title: (name) => `MEMFS folder ${name}` },
  file: { title: (name) => `MEMFS file ${name}` },
  files: { subject: "Growth in MEMFS files", title: () => "MEMFS files" },
  webgl: { subject: "Growth in WebGL objects", title: (name) => `WebGL ${name}` },
  val: {
    subject: "Growth in emscripten::val handles",
    title: () => "emscripten::val handles",
  },
  embind: {
    subject: "Growth in undeleted embind objects",
    title: (name) => `undeleted embind ${name}`,
  },
  smart: {
    subject: "Growth in embind smart pointers",
    title: (name) => `embind smart pointers to ${name}, freed only by garbage collection`,
  },
  table: {
    subject: "Growth in function-table slots",
    title: () => "function-table slots, which removeFunction gives back",
  },
  descriptors: {
    subject: "Growth in file descriptors",
    title: () => "file descriptors",
  },
  open: { title: (name) => `file descriptors of ${name || "no path"}` },
  unlinked: {
    subject: "Growth of unlinked files",
    title: () => "MEMFS files that are unlinked but open",
  },
  openal: { subject: "Growth in OpenAL objects", title: (name) => `OpenAL ${name}` },
  note: { title: (name) => /^instances:[\d,]*:(.*)/s.exec(name)?.[1] ?? "" },
  overflow: { title: () => "C stack that has overflowed" },
};

/** @param {string} id */
export function describeGauge(id) {
  const { kind, name } = splitGaugeId(id);
  // A later release may record a kind that this one does not know.
  const index = EMHEAP_GAUGE_KIND_NAMES.indexOf(kind);
  const title = index < 0 ? id : GAUGE_KINDS[kind].title(name);
  return { kind, name, title, unit: EMHEAP_GAUGE_UNIT_NAMES[index] ?? "count" };
}

/**
 * Each gauge with its value at a snapshot, and every change of any.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} [snapshot] 0 is the start, when every value is 0
 */
export function readGauges(file, snapshot = 0) {
  const answer = file.ask({ ask: "gauges", view: { file: file.index } });
  const changes = rowsOf(EMHEAP_GAUGE_CHANGE_ROW_FIELDS, answer.changes);
  /** @type {import("./types.js").Gauge[]} */
  const gauges = file.gaugeIds.map((id) => ({ ...describeGauge(id), value: 0 }));
  for (const row of changes) {
    if (row.snapshot <= snapshot) gauges[row.gauge].value += row.change;
  }
  return { gauges, changes };
}

/** @typedef {{title: string, name: string, folder?: Named}} Named */

/**
 * @param {Named} gauge
 * @param {RegExp} pattern matches a gauge's title or its name, as it would a function's name
 * @returns {boolean}
 */
const matches = ({ title, name, folder }, pattern) =>
  pattern.test(title) ||
  (name !== "" && pattern.test(name)) ||
  (folder !== undefined && matches(folder, pattern));

/**
 * Whether a filter keeps a gauge, apart from its suppressions. A gauge belongs to no heap and no thread.
 * @param {Named} gauge
 * @param {import("./types.js").Filter} filter
 */
export function isSelected(gauge, { focus, ignore, heap, thread }) {
  return (
    heap === undefined &&
    thread === undefined &&
    (!focus || matches(gauge, focus)) &&
    !(ignore && matches(gauge, ignore))
  );
}

/**
 * The indexes of the gauges that a filter leaves out.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {import("./types.js").Filter} filter
 */
export function matchGauges(file, filter) {
  // A file can stand for its folder in a verdict, so a pattern for the folder matches it too.
  const gauges = file.gaugeIds.map(describeGauge).map((gauge) => ({
    ...gauge,
    name: gauge.kind === "note" ? "" : gauge.name,
    folder:
      gauge.kind === "file"
        ? describeGauge(`folder:${gauge.name.replace(/[^/]*$/, "")}`)
        : undefined,
  }));
  return {
    ignoredGauges: gauges.flatMap((gauge, index) => (isSelected(gauge, filter) ? [] : index)),
    suppressedGauges: gauges.flatMap((gauge, index) =>
      filter.suppressions?.some((pattern) => matches(gauge, pattern)) ? index : [],
    ),
  };
}

// What is counted outside malloc. js/bridge/gauges.js collects it.

/**
 * Files are judged by folder, because one that replaces another under a new name is no leak.
 * @type {Record<string, {subject: string, unit: "bytes" | "count", title: (name: string) => string, unjudged?: boolean}>}
 */
export const GAUGE_KINDS = {
  stack: { subject: "The C stack pointer's drift", unit: "bytes", title: () => "C stack in use" },
  folder: { subject: "Growth of MEMFS", unit: "bytes", title: (name) => `MEMFS folder ${name}` },
  file: { subject: "", unit: "bytes", title: (name) => `MEMFS file ${name}`, unjudged: true },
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
};

/**
 * Their values at a snapshot, and their growth over the cycles that `marks` bound.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} snapshot
 * @param {number[]} [marks]
 * @returns {{gauges: import("./types.js").Gauge[], changes: number[][]}} A change is snapshot, gauge and amount.
 */
export function readGauges(file, snapshot, marks = []) {
  const { changes, trends } = file.ask({ ask: "gauges", view: { file: file.index }, marks });
  const gauges = file.gaugeNames.map((text, i) => {
    const [kind, name = ""] = text.split(/:(.*)/s);
    const about = Object.hasOwn(GAUGE_KINDS, kind) ? GAUGE_KINDS[kind] : undefined;
    return {
      kind,
      name,
      title: about?.title(name) ?? text,
      unit: about?.unit ?? "count",
      value: 0,
      perCycle: trends[i][0],
      grewIn: trends[i][1],
    };
  });
  for (const [number, gauge, change] of changes)
    gauges[gauge].value += number <= snapshot ? change : 0;
  return { gauges, changes };
}

/**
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

// The tables of `emheap sql`. docs/sql.md describes them.
import { InputError } from "../analysis/errors.js";
import { readGauges } from "../analysis/gauges.js";
import { METRICS } from "../analysis/profile-file.js";
import { REACHES } from "../analysis/retainers.js";
import { readHistory, sizesInClass } from "../analysis/space.js";

/**
 * @typedef {import("../analysis/profile-file.js").ProfileFile} ProfileFile
 * @typedef {{file: ProfileFile, snapshot: import("../analysis/types.js").Snapshot, ask: (what: string) => number[][], askGraph: (what: string) => any}} Source
 * @typedef {(string | number | null)[]} Row
 */

const METRIC_COLUMNS = METRICS.map((metric) => metric.replace("-", "_"));

/** @type {Record<string, string>} */
const MAPPINGS = { wasm: "wasm", library: "wasm", allocator: "wasm", script: "js" };

/** @param {Source} source */
function survivors({ file, snapshot, ask }) {
  if (snapshot.label === undefined)
    throw new InputError(
      `snapshot ${snapshot.number} is an automatic one, and only marks have survivors. Name one with --at.`,
    );
  const marks = file.snapshots.filter(({ label }) => label !== undefined);
  return ask("cohorts").map(([node, interval, bytes, blocks]) => [
    node,
    marks[interval - 1]?.number ?? 0,
    marks[interval].number,
    bytes,
    blocks,
  ]);
}

/**
 * @param {Source} source
 * @returns {Row[]}
 */
function vertices({ askGraph }) {
  /** @type {{names: string[], rows: number[][]}} */
  const { names, rows } = askGraph("blocks");
  return rows.map(([id, name, address, size, retained, node, reach, parent, dominator]) => [
    id,
    names[name],
    REACHES[reach],
    address,
    size,
    retained,
    node,
    parent,
    dominator || null,
  ]);
}

/** @type {Record<string, {columns: string[], rows: (source: Source) => Row[]}>} */
export const TABLES = {
  settings: {
    columns: ["name TEXT", "value"],
    rows: ({ file }) =>
      Object.entries({ ...file.settings, sample: file.sampleBytes, startTime: file.startTime }).map(
        ([name, value]) => [name, typeof value === "number" ? value : String(value)],
      ),
  },
  frames: {
    columns: [
      "id INTEGER PRIMARY KEY",
      "name TEXT",
      "kind TEXT",
      "mapping_name TEXT",
      "source_file TEXT",
      "line_number INTEGER",
    ],
    rows: ({ file }) =>
      file.frames
        .map(({ name, kind, file, line }, id) => [
          id,
          name,
          kind,
          MAPPINGS[kind] ?? null,
          file ?? null,
          line ?? null,
        ])
        .slice(1),
  },
  stacks: {
    columns: [
      "id INTEGER PRIMARY KEY",
      ...[
        "parent_id",
        "frame_id",
        ...METRIC_COLUMNS,
        ...METRIC_COLUMNS.map((name) => `cumulative_${name}`),
      ].map((name) => `${name} INTEGER`),
    ],
    rows: ({ file, ask }) =>
      ask("tree").map(([id, parent, frame, ...figures]) => [
        id,
        parent || null,
        frame,
        ...figures.map((figure, i) =>
          file.metrics.includes(METRICS[i % METRICS.length]) ? figure : null,
        ),
      ]),
  },
  snapshots: {
    columns: [
      "id INTEGER PRIMARY KEY",
      "time_ms REAL",
      "label TEXT",
      "live_bytes INTEGER",
      "highest_bytes INTEGER",
    ],
    rows: ({ file }) =>
      file.snapshots.map(({ number, timeMs, label, counters, highestBytes }) => [
        number,
        timeMs,
        label ?? null,
        counters.liveBytes,
        highestBytes,
      ]),
  },
  counters: {
    columns: ["snapshot_id INTEGER", "name TEXT", "value INTEGER"],
    rows: ({ file }) =>
      file.snapshots.flatMap(({ number, counters }) =>
        Object.entries(counters).map((entry) => [number, ...entry]),
      ),
  },
  changes: {
    columns: ["snapshot_id INTEGER", "stack_id INTEGER", "metric TEXT", "change INTEGER"],
    rows: ({ ask }) =>
      ask("changes").map(([snapshot, node, metric, change]) => [
        snapshot,
        node,
        METRICS[metric],
        change,
      ]),
  },
  sizes: {
    columns: ["snapshot_id", "min_size", "max_size", ...METRIC_COLUMNS.slice(0, 4)].map(
      (name) => `${name} INTEGER`,
    ),
    rows: ({ ask }) =>
      ask("sizes").map(([snapshot, bits, bytes, blocks, freedBytes, freedBlocks]) => [
        snapshot,
        ...Object.values(sizesInClass(bits)),
        bytes - freedBytes,
        blocks - freedBlocks,
        bytes,
        blocks,
      ]),
  },
  survivors: {
    columns: ["stack_id", "born_after", "born_by", "live_bytes", "live_blocks"].map(
      (name) => `${name} INTEGER`,
    ),
    rows: survivors,
  },
  accounts: {
    columns: ["snapshot_id INTEGER", "name TEXT", "bytes INTEGER"],
    rows: ({ file }) =>
      readHistory(file, 0).accounts.flatMap((accounts, i) =>
        Object.entries(accounts).map((entry) => [i + 1, ...entry]),
      ),
  },
  outside: {
    columns: ["snapshot_id INTEGER", "kind TEXT", "name TEXT", "value INTEGER"],
    rows: ({ file }) => {
      const { gauges, changes } = readGauges(file, 0);
      return changes.map(([snapshot, i, change]) => {
        gauges[i].value += change;
        return [snapshot, gauges[i].kind, gauges[i].name, gauges[i].value];
      });
    },
  },
  blocks: {
    columns: [
      "id INTEGER PRIMARY KEY",
      "type TEXT",
      "reach TEXT",
      ...["address", "size", "retained_size", "stack_id", "parent_id", "dominator_id"].map(
        (name) => `${name} INTEGER`,
      ),
    ],
    rows: (source) => vertices(source).filter((row) => row[6]),
  },
  roots: {
    columns: ["id INTEGER PRIMARY KEY", "name TEXT", "retained_size INTEGER"],
    rows: (source) => vertices(source).flatMap((row) => (row[6] ? [] : [[row[0], row[1], row[5]]])),
  },
  refs: {
    columns: ["from_id INTEGER", "to_id INTEGER", "offset INTEGER"],
    rows: ({ askGraph }) => askGraph("links"),
  },
};

export const VIEWS = {
  types: `SELECT type AS name, count(*) AS count, sum(size) AS size,
      sum(reach != 'unreachable') AS reachable_count, sum(size * (reach != 'unreachable')) AS reachable_size
    FROM blocks GROUP BY type`,
  summary_tree: `SELECT stacks.id, parent_id, name, mapping_name, source_file, line_number,
      live_bytes AS self_size, cumulative_live_bytes AS cumulative_size,
      total_bytes AS self_alloc_size, cumulative_total_bytes AS cumulative_alloc_size
    FROM stacks JOIN frames ON frames.id = frame_id
    WHERE cumulative_live_bytes > 0 OR cumulative_total_blocks > 0`,
};

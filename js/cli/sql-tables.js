// The tables of `emheap sql`. docs/sql.md describes them.

import {
  EMHEAP_CHANGE_ROW_FIELDS,
  EMHEAP_COHORT_ROW_FIELDS,
  EMHEAP_LINK_ROW_FIELDS,
  EMHEAP_NODE_ROW_FIELDS,
  EMHEAP_REACH_NAMES,
  EMHEAP_SIZE_ROW_FIELDS,
  EMHEAP_VERTEX_ROW_FIELDS,
} from "../../dist/definitions.js";
import { InputError } from "../analysis/errors.js";
import { readGauges } from "../analysis/gauges.js";
import { readMemoryHistory } from "../analysis/memory-breakdown.js";
import { METRICS } from "../analysis/metrics.js";
import { rowsOf } from "../analysis/rows.js";
import { sizesInClass } from "../analysis/sizes.js";

/**
 * @typedef {import("../analysis/profile-file.js").ProfileFile} ProfileFile
 * @typedef {(question: import("../analysis/types.js").Question) => any} Ask
 * @typedef {{file: ProfileFile, snapshot: import("../analysis/types.js").Snapshot, ask: Ask, askGraph: Ask}} Source
 * @typedef {(string | number | null)[]} Row
 */

const METRIC_COLUMNS = METRICS.map((metric) => metric.replace("-", "_"));

/** @type {Partial<Record<import("../analysis/types.js").Frame["kind"], string>>} */
const MAPPINGS = { wasm: "wasm", library: "wasm", allocator: "wasm", script: "js" };

/** @param {Source} source */
function survivors({ file, snapshot, ask }) {
  if (snapshot.label === undefined)
    throw new InputError(
      `snapshot ${snapshot.number} is an automatic one, and only marks have survivors. Name one with --at.`,
    );
  const marks = file.snapshots.filter(({ label }) => label !== undefined);
  return rowsOf(EMHEAP_COHORT_ROW_FIELDS, ask("cohorts")).map(
    ({ node, interval, bytes, blocks }) => [
      node,
      marks[interval - 1]?.number ?? 0,
      marks[interval].number,
      bytes,
      blocks,
    ],
  );
}

/**
 * The heap graph's blocks, which have a node, and its roots, which have none.
 * @param {Source} source
 */
function vertices({ askGraph }) {
  /** @type {{names: string[], rows: number[][]}} */
  const { names, rows } = askGraph("blocks");
  return { names, all: rowsOf(EMHEAP_VERTEX_ROW_FIELDS, rows) };
}

/** @type {Record<string, {columns: string[], rows: (source: Source) => Row[]}>} */
export const TABLES = {
  settings: {
    columns: ["name TEXT", "value"],
    rows: ({ file }) =>
      Object.entries({
        ...file.settings,
        sample: file.sampleBytes,
        startTime: file.startTime,
        ...(file.buildId && { buildId: file.buildId }),
        ...(file.session && { session: file.session }),
        ...(file.sessions && { sessions: file.sessions }),
      }).map(([name, value]) => [name, typeof value === "number" ? value : String(value)]),
  },
  labels: {
    columns: ["name TEXT", "value TEXT"],
    rows: ({ file }) => Object.entries(file.labels),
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
    rows: ({ file, ask }) => {
      const { nodes, own, cumulative } = ask("tree");
      /** @param {number[]} metrics */
      const known = (metrics) =>
        METRICS.map((name, i) => (file.metrics.includes(name) ? metrics[i] : null));
      return rowsOf(EMHEAP_NODE_ROW_FIELDS, nodes).map(({ node, parent, frame }, i) => [
        node,
        parent || null,
        frame,
        ...known(own[i]),
        ...known(cumulative[i]),
      ]);
    },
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
      rowsOf(EMHEAP_CHANGE_ROW_FIELDS, ask("changes")).map(({ snapshot, node, metric, change }) => [
        snapshot,
        node,
        METRICS[metric],
        change,
      ]),
  },
  sizes: {
    columns: [
      "snapshot_id",
      "min_size",
      "max_size",
      "live_bytes",
      "live_blocks",
      "total_bytes",
      "total_blocks",
    ].map((name) => `${name} INTEGER`),
    rows: ({ ask }) =>
      rowsOf(EMHEAP_SIZE_ROW_FIELDS, ask("sizes")).map((row) => [
        row.snapshot,
        ...Object.values(sizesInClass(row.sizeClass)),
        row.allocatedBytes - row.freedBytes,
        row.allocatedBlocks - row.freedBlocks,
        row.allocatedBytes,
        row.allocatedBlocks,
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
      readMemoryHistory(file).accounts.flatMap((accounts, i) =>
        Object.entries(accounts).map((entry) => [i + 1, ...entry]),
      ),
  },
  outside: {
    columns: ["snapshot_id INTEGER", "kind TEXT", "name TEXT", "value INTEGER"],
    rows: ({ file }) => {
      const { gauges, changes } = readGauges(file);
      return changes.map(({ snapshot, gauge: i, change }) => {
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
    rows: (source) => {
      const { names, all } = vertices(source);
      return all
        .filter(({ node }) => node)
        .map((block) => [
          block.id,
          names[block.name],
          EMHEAP_REACH_NAMES[block.reach],
          block.address,
          block.size,
          block.retainedBytes,
          block.node,
          block.parent,
          block.dominator || null,
        ]);
    },
  },
  roots: {
    columns: ["id INTEGER PRIMARY KEY", "name TEXT", "retained_size INTEGER"],
    rows: (source) => {
      const { names, all } = vertices(source);
      return all
        .filter(({ node }) => !node)
        .map((root) => [root.id, names[root.name], root.retainedBytes]);
    },
  },
  refs: {
    columns: ["from_id INTEGER", "to_id INTEGER", "offset INTEGER"],
    rows: ({ askGraph }) =>
      rowsOf(EMHEAP_LINK_ROW_FIELDS, askGraph("links")).map(({ from, to, offset }) => [
        from,
        to,
        offset,
      ]),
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

// Reads a recording through `emheap sql`, and joins its rows into stacks.
import { readTables } from "./emheap.js";
import { sum } from "./expect.js";

const TABLES = {
  settings: "name value",
  snapshots: "id time_ms label live_bytes highest_bytes",
  counters: "snapshot_id name value",
  accounts: "snapshot_id name bytes",
  changes: "snapshot_id stack_id metric change",
  frames: "id name kind mapping_name source_file line_number",
  stacks: "id parent_id frame_id",
};

export const GRAPH_TABLES = {
  blocks: "id type reach address size retained_size stack_id parent_id dominator_id",
  roots: "id name retained_size",
  refs: "from_id to_id offset",
  types: "name count size reachable_count reachable_size",
};

const byName = (rows, column) => Object.fromEntries(rows.map((row) => [row.name, row[column]]));

/** `moreTables` maps names to columns, as GRAPH_TABLES does. */
export async function readRecording(file, moreTables = {}, flags = []) {
  const tables = await readTables(file, { ...TABLES, ...moreTables }, flags);
  const at = (rows, snapshot) => rows.filter((row) => row.snapshot_id === snapshot);

  /** Leaf first, and with the keys that the commands' JSON has. */
  function framesOf(stackId) {
    if (stackId === null) return [];
    const stack = tables.stacks.find(({ id }) => id === stackId);
    const frame = tables.frames.find(({ id }) => id === stack.frame_id);
    const { name, kind, source_file, line_number } = frame;
    return [{ name, kind, file: source_file, line: line_number }, ...framesOf(stack.parent_id)];
  }

  return {
    ...tables,
    settings: byName(tables.settings, "value"),
    labels: tables.snapshots.map(({ label }) => label),
    framesOf,
    countersAt: (snapshot) => byName(at(tables.counters, snapshot), "value"),
    accountsAt: (snapshot) => byName(at(tables.accounts, snapshot), "bytes"),
    /** The sum of a metric's changes up to a snapshot, in the stacks whose frames match. */
    valueAt(snapshot, metric, matches = () => true) {
      const rows = tables.changes.filter(
        (row) =>
          row.snapshot_id <= snapshot && row.metric === metric && matches(framesOf(row.stack_id)),
      );
      return sum(rows.map(({ change }) => change));
    },
  };
}

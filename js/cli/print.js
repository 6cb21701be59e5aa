// Tables and warnings on the terminal.
import picocolors from "picocolors";
import { describeStack } from "../analysis/describe.js";
import { METRICS } from "../analysis/metrics.js";
import { formatNumber, formatSeconds } from "../analysis/sizes.js";
import { printable, printableJson } from "../bridge/printable.js";

export const colors = picocolors.createColors(
  !process.env.NO_COLOR && (Boolean(process.stdout.isTTY) || Number(process.env.FORCE_COLOR) > 0),
);

/**
 * Prints a line about the command itself, on standard error.
 * @param {string} message
 */
export function printNote(message) {
  console.error(`emheap: ${printable(message)}`);
}

/** @param {string[]} warnings */
export function printWarnings(warnings) {
  for (const warning of warnings) printNote(`warning: ${warning}`);
}

/** @param {unknown} value */
export function printJson(value) {
  console.log(printableJson(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined)));
}

/**
 * @param {string[]} heading
 * @param {string[][]} rows
 * @param {(column: number) => boolean} isNumeric
 */
export function printTable(heading, rows, isNumeric) {
  const widths = heading.map((title, i) =>
    rows.reduce((width, row) => Math.max(width, row[i]?.length ?? 0), title.length),
  );
  /** @param {string[]} row */
  const line = (row) =>
    row
      .map((cell, i) => (isNumeric(i) ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join("  ")
      .trimEnd();
  console.log([colors.bold(line(heading)), ...rows.map(line)].join("\n"));
}

/**
 * @param {string[]} heading of the figures
 * @param {{cells: string[], frames: import("../analysis/types.js").Frame[]}[]} stacks
 * @param {number} count with those that are not shown
 * @param {number} depth
 */
export function printStacks(heading, stacks, count, depth) {
  if (count === 0) return;
  const rows = stacks.flatMap(({ cells, frames }) => [
    [],
    ...describeStack(frames, depth).map((text, i) => [
      ...cells.map((cell) => (i === 0 ? cell : "")),
      text,
    ]),
  ]);
  console.log();
  printTable(
    [...heading, "stack, from the leaf"],
    rows.slice(1),
    (column) => column < heading.length,
  );
  printRest(count - stacks.length);
}

/** @param {number} count */
export function printRest(count) {
  if (count > 0) console.log(`\nand ${formatNumber(count)} more; --limit 0 shows all`);
}

/** @param {import("../analysis/types.js").Snapshot | undefined} snapshot */
export function describeSnapshot(snapshot) {
  if (!snapshot) return "the start";
  const label = snapshot.label === undefined ? "" : `"${printable(snapshot.label)}", `;
  return `snapshot ${snapshot.number} (${label}${formatSeconds(snapshot.timeMs)})`;
}

/** @param {import("../analysis/types.js").Snapshot | undefined} snapshot */
export function snapshotAsJson(snapshot) {
  return {
    number: snapshot?.number ?? 0,
    label: snapshot?.label ?? null,
    timeMs: snapshot?.timeMs ?? 0,
  };
}

/**
 * {liveBytes, …}, in whole numbers.
 * @param {number[]} figures
 * @param {import("../analysis/metrics.js").Metric[]} known
 * @returns {Record<string, number>}
 */
export function metricsAsJson(figures, known) {
  /** @param {string} metric */
  const key = (metric) => metric.replace("-b", "B");
  return Object.fromEntries(
    known.map((metric) => [key(metric), Math.round(figures[METRICS.indexOf(metric)])]),
  );
}

/** @param {string[]} lines of a suppression file */
export function printUnusedSuppressions(lines) {
  if (lines.length === 0) return;
  console.log("\nThese suppressions matched nothing:");
  for (const line of lines) console.log(`  ${printable(line)}`);
}

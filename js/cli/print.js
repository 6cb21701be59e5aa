// Tables and warnings on the terminal.
import picocolors from "picocolors";
import { describeStack } from "../analysis/describe.js";
import { headlineOf } from "../analysis/findings.js";
import { describeFrame, shortName } from "../analysis/frame-text.js";
import { METRICS } from "../analysis/metrics.js";
import { countOf, formatNumber, formatSeconds } from "../analysis/sizes.js";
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
 * @typedef {import("./types.js").Unit} Unit
 * @typedef {Pick<import("../analysis/types.js").RankedStack, "frames" | "class">} Row
 */

/** @type {(count: number, unit: Unit) => string} */
export const countOfRows = (count, unit) =>
  unit === "class" && count !== 1 ? `${formatNumber(count)} classes` : countOf(count, unit);

/**
 * What a row of a ranking stands for. A function is at no one line.
 * @param {Row} row
 * @param {Unit} unit
 */
export function rowAsJson({ frames, class: name }, unit) {
  if (unit === "stack") return { frames };
  if (unit === "class") return { class: name ?? null, frames };
  const own = unit === "line" ? frames : frames.map(({ line, column, ...rest }) => rest);
  return { frame: own[0], frames: own };
}

/**
 * @param {Row} row
 * @param {Unit} unit other than "stack"
 * @param {boolean} whole
 */
function describeRow(row, unit, whole) {
  const { frames } = rowAsJson(row, unit);
  if (unit !== "class") return frames[0] ? describeFrame(frames[0], whole) : "(no stack)";
  return row.class ? printable(whole ? row.class : shortName(row.class)) : "(no class)";
}

/**
 * A line for each finding.
 * @param {import("../analysis/types.js").Finding[]} findings
 * @param {number} count with those that are not shown
 */
export function printFindings(findings, count) {
  if (count === 0) return;
  console.log(`\n${countOf(count, "finding")}:\n`);
  /** @param {number} estimate */
  const whole = (estimate) => Math.round(estimate) || estimate;
  for (const each of findings) {
    const facts = [
      countOf(whole(each.bytes), "byte"),
      ...(each.blocks > 0 ? [countOf(whole(each.blocks), "block")] : []),
      countOf(each.stackCount, "stack"),
    ];
    console.log(`  ${headlineOf(each)}: ${facts.join(", ")}`);
  }
  printRest(count - findings.length);
}

/**
 * @param {string[]} heading of the figures
 * @param {(Row & {cells: string[]})[]} stacks
 * @param {number} count with those that are not shown
 * @param {{depth: number, by: Unit}} options
 */
export function printStacks(heading, stacks, count, { depth, by }) {
  if (count === 0) return;
  /** @param {number} column */
  const isNumeric = (column) => column < heading.length;
  console.log();
  if (by !== "stack") {
    const rows = stacks.map((row) => [...row.cells, describeRow(row, by, depth === 0)]);
    printTable([...heading, by], rows, isNumeric);
    printRest(count - stacks.length);
    return;
  }
  const rows = stacks.flatMap(({ cells, frames }) => [
    [],
    ...describeStack(frames, depth).map((text, i) => [
      ...cells.map((cell) => (i === 0 ? cell : "")),
      text,
    ]),
  ]);
  printTable([...heading, "stack, from the leaf"], rows.slice(1), isNumeric);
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

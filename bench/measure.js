import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Runs a script in a new Node process, and times the whole process. */
export function timeRun(script, ...parameters) {
  const start = performance.now();
  const result = spawnSync(process.execPath, [script, ...parameters.map(String)], {
    encoding: "utf8",
  });
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) throw new Error(`${script} failed:\n${result.stderr}`);
  const counters = /^emheap (.*)$/m.exec(result.stderr);
  return { ...result, seconds, counters: counters && JSON.parse(counters[1]) };
}

const CLI = fileURLToPath(new URL("../js/cli/main.js", import.meta.url));
const PRINT_MEMORY = fileURLToPath(new URL("print-memory.cjs", import.meta.url));

/** The time and the most resident memory of a whole Node process. */
export function measureProcess(...parameters) {
  const { seconds, stderr } = timeRun("--require", PRINT_MEMORY, ...parameters);
  return { seconds, stderr, megabytes: Number(/^resident (\d+)$/m.exec(stderr)[1]) / 1024 };
}

export const measureCommand = (parameters) => measureProcess(CLI, ...parameters);

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export const kilobytes = (bytes) => `${(bytes / 1024).toFixed(1)} KB`;

export function formatRatio(ratio) {
  return `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
}

/** "1.20× (1.15–1.31)": the median, and the range when there is more than one. */
export function formatSpread(ratios) {
  const range = [Math.min(...ratios), Math.max(...ratios)].map((r) => formatRatio(r).slice(0, -1));
  return formatRatio(median(ratios)) + (ratios.length > 1 ? ` (${range.join("–")})` : "");
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows) {
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] + 3))
        .join("")
        .trimEnd(),
    );
  }
  console.log();
}

/** Prints one target and whether it is met. A miss makes the exit status 1. */
export function judge(met, text) {
  console.log(`${met ? "met   " : "MISSED"} ${text}`);
  if (!met) process.exitCode = 1;
}

export function judgeAtMost(ratio, limit, what) {
  judge(ratio <= limit, `${what}: ${formatRatio(ratio)}, at most ${limit}×`);
}

// How the commands grow with the recording.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { formatRatio, judgeAtMost, measureCommand, median, printTable } from "./measure.js";
import { build, folder } from "./programs.js";

const COMMANDS = {
  top: (file) => measureCommand(["top", file]),
  diff: (file) => measureCommand(["diff", file, "--from", "cycle:1"]),
  check: (file) => measureCommand(["check", file, "--max-growth", "1MB"]),
};

export function recordManyStacks(stacks, snapshots) {
  const file = `${folder}/stacks-${stacks}-${snapshots}.emheap`;
  execFileSync(
    process.execPath,
    [build("many-stacks", "stamped"), String(stacks), String(snapshots)],
    {
      env: { ...process.env, EMHEAP_OUT: file },
      stdio: "pipe",
    },
  );
  return file;
}

/** Prints the medians of interleaved runs on a small file and a large one, and judges their ratios. */
export function compareSizes(commands, files, rounds) {
  const rows = Object.entries(commands).map(([name, measure]) => {
    const runs = Array.from({ length: rounds }, () => files.map((file) => measure(file)));
    const pair = (key) => [0, 1].map((i) => median(runs.map((round) => round[i][key])));
    return { name, seconds: pair("seconds"), megabytes: pair("megabytes") };
  });
  const cell = ([small, large], unit, digits) =>
    `${small.toFixed(digits)} → ${large.toFixed(digits)} ${unit}, ${formatRatio(large / small)}`;
  printTable([
    ["", "time", "memory"],
    ...rows.map(({ name, seconds, megabytes }) => [
      name,
      cell(seconds, "s", 2),
      cell(megabytes, "MB", 0),
    ]),
  ]);
  const worst = Math.max(
    ...rows.flatMap((row) => [row.seconds, row.megabytes].map(([small, large]) => large / small)),
  );
  judgeAtMost(worst, 12, "the worst ratio");
  return rows;
}

export function benchAnalysis({ rounds }) {
  const files = [recordManyStacks(10_000, 100), recordManyStacks(100_000, 1000)];
  const [small, large] = files.map((file) => (statSync(file).size / 2 ** 20).toFixed(1));
  console.log(`10,000 stacks × 100 snapshots (${small} MB) → 100,000 × 1,000 (${large} MB)`);
  compareSizes(COMMANDS, files, rounds);
}

// Times real programs under each profiler, as ratios over the plain build in the same round.
import { statSync } from "node:fs";
import { compare } from "./comparison.js";
import { formatRatio, formatSpread, geometricMean, judge, median, printTable } from "./measure.js";

const SLOW = ["engine", "memoryprofiler", "lsan"];

function sizeRatio({ scripts }) {
  const size = (variant) => statSync(scripts[variant].replace(/js$/, "wasm")).size;
  return size("stamped") / size("plain");
}

function judgeExactness(results) {
  for (const { name, seconds, counters, runs } of results) {
    const rate = Math.round(counters.totalTimesMallocCalled / seconds);
    judge(seconds >= 1 && rate >= 500_000, `${name} makes ${rate} allocations a second`);
    judge(
      counters.stacks === "stamped" && counters.untrackedBlocks === 0,
      `${name} ran with ${counters.stacks} stacks and ${counters.untrackedBlocks} untracked blocks`,
    );
    for (const { counters: verified } of runs.verify) {
      judge(
        verified.stacks === "verify" && verified.stackMismatches === 0,
        `${name}: ${verified.stackMismatches} mismatches in ${verified.totalTimesMallocCalled} stacks`,
      );
    }
  }
  const { stderr } = results.find(({ name }) => name === "sqlite").runs.stamped[0];
  const points = [...stderr.matchAll(/^counters (\d+ \d+) (\d+ \d+)$/gm)];
  const agreeing = points.filter(([, own, ours]) => own === ours).length;
  judge(
    points.length > 1 && agreeing === points.length,
    `live bytes and blocks equal SQLite's own at ${agreeing} of ${points.length} points`,
  );
}

export function benchRealPrograms(settings) {
  const results = ["sqlite", "duktape", "json"].map((name) =>
    compare(name, { fast: ["stamped"], slow: [...SLOW, "verify"] }, settings),
  );
  const columns = ["stamped", ...(settings.slowRounds > 0 ? SLOW : [])];
  const mean = (variant) => geometricMean(results.map((result) => median(result.ratios(variant))));
  printTable([
    ["", "plain", "allocations", ...columns, "wasm size"],
    ...results.map((result) => [
      ...result.heading,
      ...columns.map((variant) => formatSpread(result.ratios(variant))),
      formatRatio(sizeRatio(result)),
    ]),
    ["geometric mean", "", "", ...columns.map((variant) => formatRatio(mean(variant))), ""],
  ]);

  const worst = Math.max(...results.map((result) => median(result.ratios("stamped"))));
  judge(
    mean("stamped") <= 1.5,
    `stamped over plain: ${formatRatio(mean("stamped"))}, at most 1.5×`,
  );
  judge(worst <= 2, `the worst program: ${formatRatio(worst)}, at most 2×`);
  if (settings.slowRounds > 0) {
    const faster = mean("memoryprofiler") / mean("stamped");
    judge(faster >= 20, `faster than --memoryprofiler: ${formatRatio(faster)}, at least 20×`);
  }
  judgeExactness(results);
}

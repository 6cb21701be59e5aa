// Times real programs under each profiler, as ratios over the plain build in the same round.
import { statSync } from "node:fs";
import {
  formatRatio,
  formatSpread,
  geometricMean,
  judge,
  median,
  printTable,
  timeRun,
} from "./measure.js";
import { build, PROGRAMS, VARIANTS } from "./programs.js";

const SLOW = ["engine", "memoryprofiler", "lsan"];
const PLAIN_SECONDS = 1.25;

function findWork(script, work) {
  for (;;) {
    const { seconds } = timeRun(script, work);
    if (seconds >= PLAIN_SECONDS) return work;
    work = Math.ceil((work * PLAIN_SECONDS * 1.05) / seconds);
  }
}

function measure(name, { rounds, slowRounds }) {
  const wanted = Object.keys(VARIANTS).filter(
    (variant) => slowRounds > 0 || ["plain", "stamped"].includes(variant),
  );
  const scripts = Object.fromEntries(wanted.map((variant) => [variant, build(name, variant)]));
  const work = findWork(scripts.plain, PROGRAMS[name].work);
  const runs = Object.fromEntries(Object.keys(VARIANTS).map((variant) => [variant, []]));
  for (let round = 0; round < rounds; round++) {
    console.error(`${name}: round ${round + 1} of ${rounds}`);
    const fast = round % 2 ? ["stamped", "plain"] : ["plain", "stamped"];
    for (const variant of [...fast, ...(round < slowRounds ? SLOW : [])]) {
      runs[variant].push(timeRun(scripts[variant], work));
    }
  }
  if (slowRounds > 0) runs.verify.push(timeRun(scripts.verify, work));

  for (const run of Object.values(runs).flat()) {
    if (run.stdout !== runs.plain[0].stdout) throw new Error(`${name}: the builds' results differ`);
  }
  if (runs.memoryprofiler.some((run) => !/memoryprofiler saw [1-9]/.test(run.stderr))) {
    throw new Error(`${name}: --memoryprofiler saw no allocation`);
  }
  const size = (variant) => statSync(scripts[variant].replace(/cjs$/, "wasm")).size;
  return {
    name,
    runs,
    seconds: median(runs.plain.map((run) => run.seconds)),
    counters: runs.stamped[0].counters,
    sizeRatio: size("stamped") / size("plain"),
    ratios: (variant) => runs[variant].map((run, i) => run.seconds / runs.plain[i].seconds),
  };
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
  const results = Object.keys(PROGRAMS).map((name) => measure(name, settings));
  const columns = ["stamped", ...(settings.slowRounds > 0 ? SLOW : [])];
  const mean = (variant) => geometricMean(results.map((result) => median(result.ratios(variant))));
  printTable([
    ["", "plain", "allocations", ...columns, "wasm size"],
    ...results.map((result) => [
      result.name,
      `${result.seconds.toFixed(2)} s`,
      String(result.counters.totalTimesMallocCalled),
      ...columns.map((variant) => formatSpread(result.ratios(variant))),
      formatRatio(result.sizeRatio),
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

// Real programs under emheap and under other profilers, as ratios over the plain build.
import { compare, meanRatio, printComparisons } from "./comparison.js";
import { formatRatio, judge, judgeAtMost, timeRun } from "./measure.js";
import { build, PROGRAMS, REAL_PROGRAMS } from "./programs.js";

function judgeExactness(results) {
  for (const { name, seconds, counters } of results) {
    const rate = Math.round(counters.totalTimesMallocCalled / seconds);
    const isExact = counters.stacks === "stamped" && counters.untrackedBlocks === 0;
    judge(
      isExact && seconds >= 1 && rate >= 500_000,
      `${name} is exact at ${rate} allocations a second`,
    );
  }
  const { stderr } = results.find(({ name }) => name === "sqlite").runs.stamped[0];
  const points = [...stderr.matchAll(/^counters (\d+ \d+) (\d+ \d+)$/gm)];
  const agreeing = points.filter(([, own, ours]) => own === ours).length;
  judge(
    points.length > 1 && agreeing === points.length,
    `live bytes and blocks equal SQLite's own at ${agreeing} of ${points.length} points`,
  );
}

export function benchRealPrograms({ rounds }) {
  const variants = ["stamped", "sampled"];
  const results = REAL_PROGRAMS.map((name) => compare(name, variants, rounds));
  printComparisons(results, variants);
  judgeAtMost(meanRatio(results, "stamped"), 1.15, "stamped, the geometric mean");
  judgeAtMost(
    Math.max(...results.map((result) => result.ratio("stamped"))),
    1.35,
    "stamped, at worst",
  );
  judgeExactness(results);
}

export function benchPeers({ slowRounds, slowShare }) {
  const variants = ["stamped", "engine", "memoryprofiler", "lsan"];
  const results = REAL_PROGRAMS.map((name) => compare(name, variants, slowRounds, slowShare));
  printComparisons(results, variants);
  for (const [peer, least] of Object.entries({ memoryprofiler: 30, lsan: 20 })) {
    const faster = meanRatio(results, peer) / meanRatio(results, "stamped");
    judge(faster >= least, `faster than ${peer}: ${formatRatio(faster)}, at least ${least}×`);
  }
}

export function benchVerify() {
  for (const name of REAL_PROGRAMS) {
    const { stacks, stackMismatches, totalTimesMallocCalled } = timeRun(
      build(name, "verify"),
      PROGRAMS[name].work,
    ).counters;
    judge(
      stacks === "verify" && stackMismatches === 0,
      `${name}: ${stackMismatches} mismatches in ${totalTimesMallocCalled} stacks`,
    );
  }
}

export function benchCalls({ rounds }) {
  const results = ["stb-jpeg", "virtual-calls"].map((name) => compare(name, ["stamped"], rounds));
  for (const result of results) printComparisons([result], ["stamped"]);
  judgeAtMost(results[0].ratio("stamped"), 1.05, "a compute-bound program");
}

export function benchThreads({ rounds }) {
  const results = ["json-threads-dlmalloc", "json-threads-mimalloc"].map((name) =>
    compare(name, ["stamped"], rounds),
  );
  printComparisons(results, ["stamped"]);
  for (const { name, ratio, counters } of results) {
    judge(counters.stacks === "stamped" && counters.untrackedBlocks === 0, `${name} is exact`);
    judgeAtMost(ratio("stamped"), 1.5, name);
  }
}

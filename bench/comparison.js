// Times the builds of one program against its plain build, in interleaved rounds.
import {
  formatRatio,
  formatSpread,
  geometricMean,
  median,
  printTable,
  timeRun,
} from "./measure.js";
import { build, PROGRAMS } from "./programs.js";

const PLAIN_SECONDS = 1.25;

/** By program, so that every part gives it the same work. */
const works = new Map();

/** The program's argument, raised until the plain build takes over a second. */
export function findWork(name, script) {
  for (let { work } = PROGRAMS[name]; !works.has(name); ) {
    const seconds = Math.min(...[1, 2].map(() => timeRun(script, work).seconds));
    if (seconds >= PLAIN_SECONDS) works.set(name, work);
    work = Math.ceil((work * PLAIN_SECONDS * 1.05) / seconds);
  }
  return works.get(name);
}

export function compare(name, variants, rounds, share = 1) {
  const all = ["plain", ...variants];
  const scripts = Object.fromEntries(all.map((variant) => [variant, build(name, variant)]));
  const work = Math.ceil(share * findWork(name, scripts.plain));
  const runs = Object.fromEntries(all.map((variant) => [variant, []]));
  console.error(`${name}: ${all.join(", ")}`);
  for (let round = 0; round < rounds; round++) {
    for (const variant of round % 2 ? all.toReversed() : all) {
      runs[variant].push(timeRun(scripts[variant], work));
    }
  }
  for (const run of Object.values(runs).flat()) {
    if (run.stdout !== runs.plain[0].stdout) throw new Error(`${name}: the builds' results differ`);
  }
  if (runs.memoryprofiler?.some((run) => !/memoryprofiler saw [1-9]/.test(run.stderr))) {
    throw new Error(`${name}: --memoryprofiler saw no allocation`);
  }
  const seconds = median(runs.plain.map((run) => run.seconds));
  const { counters } = runs[variants[0]][0];
  const ratios = (variant) => runs[variant].map((run, i) => run.seconds / runs.plain[i].seconds);
  return {
    name,
    runs,
    seconds,
    counters,
    heading: [name, `${seconds.toFixed(2)} s`, String(counters.totalTimesMallocCalled)],
    ratios,
    ratio: (variant) => median(ratios(variant)),
  };
}

export const meanRatio = (results, variant) =>
  geometricMean(results.map((result) => result.ratio(variant)));

export function printComparisons(results, variants) {
  const means = [
    "geometric mean",
    "",
    "",
    ...variants.map((variant) => formatRatio(meanRatio(results, variant))),
  ];
  printTable([
    ["", "plain", "allocations", ...variants],
    ...results.map(({ heading, ratios }) => [
      ...heading,
      ...variants.map((variant) => formatSpread(ratios(variant))),
    ]),
    ...(results.length > 1 ? [means] : []),
  ]);
}

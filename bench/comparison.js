// Times the builds of one program against its plain build, in interleaved rounds.
import { median, timeRun } from "./measure.js";
import { build, PROGRAMS } from "./programs.js";

const PLAIN_SECONDS = 1.25;

function findWork(script, work) {
  for (;;) {
    const { seconds } = timeRun(script, work);
    if (seconds >= PLAIN_SECONDS) return work;
    work = Math.ceil((work * PLAIN_SECONDS * 1.05) / seconds);
  }
}

/** `fast` variants run in every round, and `slow` ones in the first `slowRounds`. */
export function compare(name, { fast, slow = [] }, { rounds, slowRounds }) {
  const variants = ["plain", ...fast, ...(slowRounds > 0 ? slow : [])];
  const scripts = Object.fromEntries(variants.map((variant) => [variant, build(name, variant)]));
  const work = findWork(scripts.plain, PROGRAMS[name].work);
  const runs = Object.fromEntries(["plain", ...fast, ...slow].map((variant) => [variant, []]));
  for (let round = 0; round < rounds; round++) {
    console.error(`${name}: round ${round + 1} of ${rounds}`);
    const order = round % 2 ? [...fast, "plain"] : ["plain", ...fast];
    for (const variant of [...order, ...(round < slowRounds ? slow : [])]) {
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
  const { counters } = runs[fast[0]][0];
  return {
    name,
    runs,
    scripts,
    seconds,
    counters,
    heading: [name, `${seconds.toFixed(2)} s`, String(counters.totalTimesMallocCalled)],
    ratios: (variant) => runs[variant].map((run, i) => run.seconds / runs.plain[i].seconds),
  };
}

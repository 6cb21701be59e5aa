// The tables at size: their memory, and the time of an allocation by count, depth and address pattern.
import { formatRatio, judge, judgeAtMost, median, printTable, timeRun } from "./measure.js";
import { build } from "./programs.js";

const CASES = {
  "1 million blocks": ["mixed", 1e6, 10],
  "10 million blocks": ["mixed", 1e7, 10],
  "1 million, 200 deep": ["mixed", 1e6, 200],
  "10 million of one size": ["one", 1e7, 10],
  "200,000 page-aligned": ["page", 2e5, 10],
  "25,000 over 3.1 GB": ["sparse", 25_000, 10],
};

function measure(script, parameters) {
  const { stdout, counters } = timeRun(script, ...parameters);
  const [nanoseconds, pause] = stdout.split(" ").map(Number);
  if (counters?.untrackedBlocks) throw new Error(`${parameters} has untracked blocks`);
  return { nanoseconds, pause, bytes: counters && counters.profilerMemory / counters.liveBlocks };
}

export function benchScaling({ rounds }) {
  const scripts = ["plain", "stamped"].map((variant) => build("scaling", variant));
  const runs = Array.from({ length: Math.min(rounds, 5) }, () =>
    Object.values(CASES).map((parameters) => scripts.map((script) => measure(script, parameters))),
  );
  const rows = Object.keys(CASES).map((name, i) => {
    const of = (variant, key) => median(runs.map((round) => round[i][variant][key]));
    return {
      name,
      plain: of(0, "nanoseconds"),
      time: of(1, "nanoseconds"),
      plainPause: of(0, "pause"),
      pause: of(1, "pause"),
      bytes: of(1, "bytes"),
    };
  });
  printTable([
    ["", "an allocation, plain → stamped", "the slowest 256", "table bytes a block"],
    ...rows.map(({ name, plain, time, plainPause, pause, bytes }) => [
      name,
      `${plain.toFixed(0)} → ${time.toFixed(0)} ns, ${formatRatio(time / plain)}`,
      `${plainPause.toFixed(0)} → ${pause.toFixed(0)} µs`,
      bytes.toFixed(1),
    ]),
  ]);
  const [million, tenMillion, deep] = rows;
  judge(
    tenMillion.bytes <= 24,
    `table memory: ${tenMillion.bytes.toFixed(1)} bytes a block, at most 24`,
  );
  judgeAtMost(tenMillion.time / million.time, 1.5, "10 million blocks over 1 million");
  judgeAtMost(deep.time / million.time, 1.5, "depth 200 over depth 10");
}

// A real program on two threads.
import { compare } from "./comparison.js";
import { formatRatio, formatSpread, judge, median, printTable } from "./measure.js";

export function benchThreads(settings) {
  const results = ["json-threads-dlmalloc", "json-threads-mimalloc"].map((name) =>
    compare(name, { fast: ["stamped"] }, settings),
  );
  printTable([
    ["", "plain", "allocations", "stamped"],
    ...results.map(({ heading, ratios }) => [...heading, formatSpread(ratios("stamped"))]),
  ]);
  for (const { name, ratios, counters } of results) {
    const ratio = median(ratios("stamped"));
    const exact = counters.stacks === "stamped" && counters.untrackedBlocks === 0;
    judge(exact && ratio <= 2, `${name}: ${formatRatio(ratio)}, at most 2×`);
  }
}

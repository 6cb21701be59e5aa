// What a change costs: this checkout over another one, both timed in the same rounds.
import { compare } from "./comparison.js";
import { formatRatio, formatSpread, geometricMean, median, printTable } from "./measure.js";
import { REAL_PROGRAMS } from "./programs.js";

const CASES = [
  ...REAL_PROGRAMS.map((name) => [name, "stamped"]),
  ["json-threads-dlmalloc", "stamped"],
  ["json-threads-mimalloc", "stamped"],
  ["embind", "callers=none"],
];

export function benchAgainst({ rounds }) {
  const results = CASES.map(([name, variant]) => {
    const other = `${variant}, other checkout`;
    const { ratios } = compare(name, [variant, other], rounds);
    return [`${name}, ${variant}`, ratios(variant).map((ratio, i) => ratio / ratios(other)[i])];
  });
  printTable([
    ["", `this checkout over ${process.env.AGAINST}`],
    ...results.map(([title, ratios]) => [title, formatSpread(ratios)]),
    ["geometric mean", formatRatio(geometricMean(results.map(([, ratios]) => median(ratios))))],
  ]);
}

// The cost of JavaScript callers, where it is highest: a JS loop of small embind calls.
import { compare } from "./comparison.js";
import { formatSpread, printTable } from "./measure.js";

export function benchEntries(settings) {
  const fast = ["callers=none", "callers=sampled"];
  const slow = ["stamped", "memoryprofiler"];
  const { heading, ratios } = compare("embind", { fast, slow }, settings);
  const columns = [...fast, ...(settings.slowRounds > 0 ? slow : [])];
  printTable([
    ["", "plain", "allocations", ...columns.map((name) => name.replace("stamped", "callers=all"))],
    [...heading, ...columns.map((variant) => formatSpread(ratios(variant)))],
  ]);
}

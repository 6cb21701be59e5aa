// The cost of JavaScript callers, where it is highest: a JS loop of small embind calls.
import { compare, printComparisons } from "./comparison.js";
import { judgeAtMost } from "./measure.js";

export function benchEntries({ rounds, slowRounds, slowShare }) {
  const [fast, slow] = [
    ["callers=none", "callers=auto", "callers=sampled"],
    ["stamped", "memoryprofiler"],
  ];
  const result = compare("embind", fast, rounds);
  printComparisons([result], fast);
  judgeAtMost(result.ratio(fast[0]), 1.3, fast[0]);
  judgeAtMost(result.ratio(fast[1]), 1.3, fast[1]);
  judgeAtMost(result.ratio(fast[2]), 1.5, fast[2]);
  const captured = compare("embind", slow, slowRounds, slowShare);
  printComparisons([captured], slow);
  judgeAtMost(
    captured.ratio("stamped") / captured.ratio("memoryprofiler"),
    1,
    "callers=all, over --memoryprofiler",
  );
}

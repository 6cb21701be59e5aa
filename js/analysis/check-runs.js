// Checks every file of one or more runs, and adds up their verdicts.
import { resolve } from "node:path";
import { CannotJudgeError, check, unusedSuppressions } from "./check.js";
import { findGarbage } from "./garbage.js";
import { openFile } from "./open.js";
import { ProfileFile } from "./profile-file.js";
import { siblingsOf } from "./run-files.js";

/**
 * @typedef {import("./types.js").Verdict} Verdict
 * @typedef {object} FileResult
 * @property {string} file its path
 * @property {Verdict} [verdict] There is none if the file could not be judged,
 * @property {CannotJudgeError} [error] and then this says why.
 * @property {import("./types.js").Garbage} [garbage]
 * @property {string[]} warnings
 * @property {string[]} unusedSuppressions
 * @property {Pick<ProfileFile, "heaps" | "threads">} names
 * @typedef {Omit<import("./check.js").Limits, "baseline"> & {baseline?: string}} Limits
 */

/**
 * A process has another id in each run.
 * @param {string} suffix
 */
const roleOf = (suffix) => suffix.replace(/pid\d+/, "pid");

/**
 * @param {ProfileFile} file
 * @param {string | undefined} baselinePath
 * @param {import("./types.js").Filter} filter
 * @param {Limits} limits
 * @returns {FileResult}
 */
function checkFile(file, baselinePath, filter, limits) {
  const baseline = baselinePath === undefined ? undefined : openFile(baselinePath, file.analyzer);
  file.addLibraries(filter.library);
  const facts = {
    file: file.name,
    garbage: findGarbage(file, filter, limits.limit),
    unusedSuppressions: unusedSuppressions([file], filter),
    names: { heaps: file.heaps, threads: file.threads },
  };
  try {
    const verdict = check(file, filter, { ...limits, baseline });
    const alone = limits.baseline !== undefined && !baseline;
    const note = alone ? [`${file.name} has no counterpart in the baseline's run.`] : [];
    return { ...facts, verdict, warnings: [...verdict.warnings, ...note] };
  } catch (error) {
    if (!(error instanceof CannotJudgeError)) throw error;
    return { ...facts, error, warnings: [...file.warnings(), `not judged: ${error.message}`] };
  }
}

/**
 * Each file has an analyzer of its own, which is dropped before the next is opened.
 * @param {ProfileFile} first
 * @param {import("./types.js").Filter} filter
 * @param {Limits} limits
 */
function checkRun(first, filter, limits) {
  const bases =
    limits.baseline === undefined || first.notes("run").length === 0
      ? []
      : Array.from(siblingsOf(openFile(limits.baseline), openFile), ({ file, suffix }) => ({
          path: file.name,
          role: roleOf(suffix),
        }));
  const others = Array.from(siblingsOf(first, openFile), ({ file, suffix }) => {
    const at = bases.findIndex(({ role }) => role === roleOf(suffix));
    return checkFile(file, at < 0 ? undefined : bases.splice(at, 1)[0].path, filter, limits);
  });
  return [checkFile(first, limits.baseline, filter, limits), ...others];
}

/**
 * Passes if every file passes that can be judged. Unless something fails, throws if a run has none.
 * @param {string[]} paths
 * @param {import("./types.js").Filter} filter
 * @param {Limits} limits
 */
export function checkRuns(paths, filter, limits) {
  /** @type {Map<string, FileResult>} */
  const byPath = new Map();
  /** @type {FileResult[][]} */
  const runs = [];
  /**
   * The files that do not say which run they begin are taken for one.
   * @type {FileResult[]}
   */
  const loose = [];
  for (const path of paths) {
    if (byPath.has(resolve(path))) continue;
    const first = openFile(path);
    const run = checkRun(first, filter, limits);
    for (const each of run) byPath.set(resolve(each.file), each);
    if (first.notes("run").length > 0) runs.push(run);
    else loose.push(...run);
  }
  const results = [...byPath.values()];
  ProfileFile.checkFilter(
    filter,
    results.map(({ names }) => names),
  );
  const passed = results.every(({ verdict }) => verdict?.passed ?? true);
  const unjudged = [...runs, loose.filter((each) => results.includes(each))].find(
    (run) => run.length > 0 && run.every(({ error }) => error),
  );
  if (passed && unjudged) throw unjudged[0].error;
  return {
    passed,
    results,
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    unusedSuppressions: results[0].unusedSuppressions.filter((line) =>
      results.every((each) => each.unusedSuppressions.includes(line)),
    ),
  };
}

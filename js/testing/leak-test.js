// What "emheap/test" and "emheap/playwright" share: repeats an action, and judges the recordings.
import { CannotJudgeError, check, DEFAULT_WARMUP, FEWEST_CYCLES } from "../analysis/check.js";
import { DEFAULT_DEPTH, describeCauses, describeGarbage } from "../analysis/describe.js";
import { findGarbage } from "../analysis/garbage.js";
import { newAnalyzer, readSuppressions } from "../analysis/open.js";
import { parseSize } from "../analysis/sizes.js";
import { openMapped } from "../analysis/source-maps.js";
import { parseLibrary, parseSuppressions } from "../analysis/suppressions.js";
import { printable, printableLines } from "../bridge/printable.js";
import { RunNotes, withNotes } from "../session/run-notes.js";
import { runCycles, withOwnStack } from "../session/scenario.js";
import { scriptFilesOf } from "../symbolize/symbolize.js";

/** Of findings, and of the stacks of garbage. */
const SHOWN = 10;

/**
 * @typedef {import("../symbolize/types.js").FindScripts} FindScripts
 * @typedef {ReturnType<typeof planTest>} Plan
 * @typedef {{recording: Buffer, isJudged: boolean, failures: string[], warnings: string[], bytesPerCycle: number,
 *   needsGraph?: boolean}} Instance A heap graph helps to fold several stacks into findings.
 */

/**
 * Refuses bad options before anything runs, and fills in the defaults.
 * @param {(cycle: number) => unknown} action
 * @param {import("./test.cjs").CycleOptions} options
 */
export function planTest(action, options) {
  const { cycles = 10, warmup = DEFAULT_WARMUP, suppressions = [], library = [] } = options;
  const areWhole = Number.isInteger(cycles) && Number.isInteger(warmup);
  if (!areWhole || cycles < FEWEST_CYCLES || warmup < 0) {
    throw new RangeError(
      `cycles must be a whole number of ${FEWEST_CYCLES} or more, and warmup one of 0 or more.`,
    );
  }
  if (typeof action !== "function")
    throw new TypeError("expectNoLeak() takes a function that does one cycle of the app's work.");
  return {
    action: withOwnStack(action),
    cycles,
    warmup,
    maxGrowth: parseSize(options.maxGrowth ?? 0, "maxGrowth"),
    library: [library].flat().map((pattern) => parseLibrary(pattern, "library")),
    suppressions:
      typeof suppressions === "string"
        ? readSuppressions(suppressions)
        : parseSuppressions(suppressions.join("\n"), "suppressions"),
  };
}

/**
 * An instance that a late cycle made has too few cycles of its own, and is not judged.
 * @param {Buffer} raw a recording
 * @param {Plan} plan
 * @param {FindScripts} find
 * @returns {Instance}
 */
function judge(raw, { suppressions, library, maxGrowth, warmup }, find) {
  const { file, bytes: recording } = openMapped(newAnalyzer(), "the recording", raw, { find });
  file.addLibraries(library);
  let verdict;
  try {
    verdict = check(file, { suppressions }, { maxGrowth, warmup, limit: SHOWN });
  } catch (error) {
    if (!(error instanceof CannotJudgeError)) throw error;
    return { recording, isJudged: false, failures: [], warnings: [], bytesPerCycle: 0 };
  }
  const { checks, warnings } = verdict;
  const garbage = findGarbage(file, { suppressions }, SHOWN);
  return {
    recording,
    isJudged: true,
    needsGraph: checks.some(({ name, stackCount }) => name === "growth" && stackCount > 1),
    failures: checks
      .filter(({ passed }) => !passed)
      .flatMap((failed) => [
        printable(failed.message),
        ...describeCauses(failed, checks, { depth: DEFAULT_DEPTH }),
      ]),
    warnings: [
      ...warnings.map(printable),
      ...(garbage ? [describeGarbage(garbage, DEFAULT_DEPTH).join("\n")] : []),
    ],
    bytesPerCycle: checks.find(({ name }) => name === "growth")?.value ?? 0,
  };
}

/**
 * Prints the warnings, and returns the lines that say why the test has failed, if it has.
 * @param {Plan} plan
 * @param {import("../session/driver.js").AppHost} host
 * @param {import("../session/scenario.js").WaitForAgents} waitForAgents
 * @param {(files: string[]) => Promise<FindScripts>} getScripts gets the scripts that frames name
 */
export async function runTest(plan, host, waitForAgents, getScripts) {
  /** @type {Set<string>} */
  const runWarnings = new Set();
  const notes = new RunNotes();
  await runCycles(host, waitForAgents, plan.action, plan.warmup + plan.cycles, (progress) => {
    if (progress.warning) runWarnings.add(progress.warning);
    notes.update({ ...progress, missedWorker: false }); // That has its warning already.
  });
  const { agents } = await waitForAgents(true);
  const getRecordings = async () => {
    const texts = await Promise.all(agents.map((agent) => agent("recordings")));
    const all = texts.flat().map((text) => Buffer.from(text, "base64"));
    return all.map((bytes, i) => (i === 0 ? withNotes(bytes, notes.list()) : bytes));
  };
  const recordings = await getRecordings();
  const find = await getScripts(recordings.flatMap(scriptFilesOf));
  let instances = recordings.map((bytes) => judge(bytes, plan, find));
  // A scan of the heap is slow, so only a test that has failed pays for one.
  if (instances.some(({ needsGraph }) => needsGraph)) {
    await Promise.all(agents.map((agent) => agent("addGraphs")));
    instances = (await getRecordings()).map((bytes) => judge(bytes, plan, find));
  }
  if (instances.length === 0 || !instances.every((each) => each.isJudged)) {
    runWarnings.add(
      "an instance that the action made lived for too few cycles, so its heap was not judged. To judge one, make it before the action, or only once.",
    );
  }
  const warnings = [...runWarnings, ...instances.flatMap((each) => each.warnings)];
  for (const warning of warnings) console.warn(`emheap: warning: ${printableLines(warning)}`);
  return {
    instances,
    failures: instances.flatMap((each) => each.failures),
    result: {
      bytesPerCycle: instances.reduce((sum, each) => sum + each.bytesPerCycle, 0),
      warnings,
    },
  };
}

// Options that several commands share.
import { parseArgs } from "node:util";
import { Option } from "commander";
import { EMHEAP_UNIT_NAMES } from "../../dist/definitions.js";
import { DEFAULT_WARMUP } from "../analysis/check.js";
import { DEFAULT_DEPTH } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { findSymbols } from "../analysis/find-symbols.js";
import { DEFAULT_METRIC, METRICS } from "../analysis/metrics.js";
import { readSuppressions, useSymbols } from "../analysis/open.js";
import { parseFilter } from "../analysis/patterns.js";
import { parseSize } from "../analysis/sizes.js";
import { useSourceMapsIn } from "../analysis/source-maps.js";
import { parseLibrary } from "../analysis/suppressions.js";

const STACKS_SHOWN = 10;

/**
 * An option's value, from a command line that may be wrong in other ways.
 * @param {string} name
 */
export function valueOnCommandLine(name) {
  const value = parseArgs({ options: { [name]: { type: "string" } }, strict: false }).values[name];
  return typeof value === "string" ? value : undefined;
}

/** @param {string} flag */
export const sizeFor = (flag) => (/** @type {string} */ text) => parseSize(text, flag);

/**
 * @param {string} flag
 * @param {number} [least]
 */
export const countFor =
  (flag, least = 0) =>
  (/** @type {string} */ text) => {
    if (!/^\d{1,9}$/.test(text) || Number(text) < least) {
      throw new InputError(`${flag} cannot be "${text}". Use a whole number, ${least} or more.`);
    }
    return Number(text);
  };

/** @param {string} flag */
const regExpFor = (flag) => (/** @type {string} */ text) => {
  try {
    return parseFilter(text);
  } catch (error) {
    throw new InputError(
      `${flag}: ${/** @type {Error} */ (error).message}. Put \\ before a character that stands for itself.`,
    );
  }
};

export const metricOption = () =>
  new Option("--metric <name>", `what to measure (default: ${DEFAULT_METRIC})`).choices(METRICS);
export const atOption = () =>
  new Option("--at <mark>", "a label, label:N or a snapshot's number (default: the last snapshot)");

export const byOption = () =>
  new Option("--by <unit>", "add up the stacks of each line, function or class of your own code")
    .choices(EMHEAP_UNIT_NAMES)
    .default("stack");
export const libraryOption = () =>
  new Option(
    "--library <pattern>",
    "code that is not yours, as in a suppression; may be repeated",
  ).argParser((text, /** @type {RegExp[]} */ others = []) => [
    ...others,
    parseLibrary(text, "--library"),
  ]);

/** @param {import("commander").Command} command */
export function addFilterOptions(command) {
  return command
    .addOption(libraryOption())
    .option(
      "--focus <regex>",
      "only stacks with a matching function, file or file:line",
      regExpFor("--focus"),
    )
    .option("--ignore <regex>", "only stacks without one", regExpFor("--ignore"))
    .option("--heap <name>", "a custom heap, or malloc")
    .option("--thread <name>", 'one thread, such as "main thread" or "thread 2"');
}

/** @param {import("commander").Command} command */
export function addStackOptions(command) {
  return addFilterOptions(command)
    .option(
      "--limit <n>",
      `how many findings or stacks to show; 0 for all (default: a few, and all in JSON)`,
      countFor("--limit"),
    )
    .option(
      "--depth <n>",
      "how many frames to show of each; 0 for all, with whole names",
      countFor("--depth"),
      DEFAULT_DEPTH,
    )
    .option("--json", "print JSON");
}

/**
 * For the commands that judge growth.
 * @param {import("commander").Command} command
 */
export function addJudgingOptions(command) {
  return command
    .option(
      "--warmup <n>",
      "how many first cycles to leave out",
      countFor("--warmup"),
      DEFAULT_WARMUP,
    )
    .option("--suppressions <file>", "stacks to leave out, as lines of leak:PATTERN");
}

/**
 * A command's options as a filter, with the file of its --suppressions read.
 * @template {{suppressions?: string}} Options
 * @param {Options} options
 */
export const withSuppressions = (options) => ({
  ...options,
  suppressions: options.suppressions === undefined ? [] : readSuppressions(options.suppressions),
});

/** @param {import("commander").Command} command */
export function addSourceOptions(command) {
  return command
    .option(
      "--source-root <folder>",
      "where the report's sources are; may be repeated (default: this folder)",
      (folder, /** @type {string[]} */ others = []) => [...others, folder],
    )
    .option("--no-sources", "put no source code into the file");
}

/**
 * For every command that reads a profile.
 * @param {import("commander").Command} command
 */
export function addResolvingOptions(command) {
  return command
    .option(
      "--symbols <path>",
      "a .emheap-symbols file or a folder of them, for builds with symbols=external; may be repeated",
      (path, /** @type {string[]} */ others = []) => [...others, path],
    )
    .option(
      "--source-maps <folder>",
      "a build's folder, for the JavaScript frames that the file has not resolved; may be repeated",
      (folder, /** @type {string[]} */ others = []) => [...others, folder],
    )
    .hook("preAction", () => {
      useSymbols(findSymbols(command.opts().symbols ?? []));
      useSourceMapsIn(command.opts().sourceMaps ?? []);
    });
}

/** @param {{limit?: number, json?: boolean}} options */
export function stackLimit({ limit, json }, shown = STACKS_SHOWN) {
  return (limit ?? (json ? 0 : shown)) || undefined;
}

/**
 * How many stacks each finding lists. Text has one, and JSON a few, unless all are asked for.
 * @param {{limit?: number}} options
 */
export const stacksEach = ({ limit }) => (limit === 0 ? Number.MAX_SAFE_INTEGER : undefined);

/**
 * @param {import("commander").Command} command
 * @param {string[]} lines
 */
export function addExamples(command, lines) {
  return command.addHelpText(
    "after",
    `\nExamples:\n${lines.map((line) => `  emheap ${line}`).join("\n")}`,
  );
}

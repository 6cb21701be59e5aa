// Gives a recording's JavaScript frames the names, files and lines of their sources. The maps are
// those that the app has put into the recording (js/bridge/scripts.js), and those that a FindScripts
// gives. The result has what was resolved in their place, and so opens without the build.
import { EMHEAP_LONGEST_WRITTEN_LINE } from "../../dist/definitions.js";
import { mapUrlIn } from "../bridge/scripts.js";
import { excerptOf } from "./excerpt.js";
import { ScriptRecords } from "./script-records.js";
import { DAMAGED, MISSING, SourceMap, STALE, UnusableMap } from "./source-map.js";

/**
 * @typedef {import("./types.js").Call} Call
 * @typedef {import("./types.js").FoundScript} FoundScript
 * @typedef {import("../bridge/types.js").Script} Script
 * @typedef {Map<Call, Call & {text?: string}>} Origins
 */

/**
 * @typedef {object} Options
 * @property {import("./types.js").FindScripts} [find]
 * @property {boolean} [expectsMaps] whether to warn of a minified script that names no map
 * @property {boolean} [keepsSources] whether the result has the source lines around its frames
 */

const SCRIPTS_NAMED = 3;

/** @param {Script} script */
const namesMap = ({ map, code = "" }) => map !== undefined || mapUrlIn(code) !== undefined;

/** @param {Call} call */
const isMinified = ({ column }) => column > EMHEAP_LONGEST_WRITTEN_LINE;

/**
 * Divides the calls among the scripts that the app saw. A page that has reloaded a module has several
 * for one file.
 * @param {ScriptRecords} records
 */
function callsByScript({ calls, known }) {
  /** @type {Map<string, Script[]>} */
  const byFile = new Map();
  for (const script of known.scripts)
    byFile.set(script.file, [script, ...(byFile.get(script.file) ?? [])]);
  /** @type {Map<Script, Call[]>} */
  const groups = new Map();
  for (const call of calls.filter(({ file }) => !file.startsWith("<"))) {
    const versions = byFile.get(call.file) ?? [{ file: call.file }];
    byFile.set(call.file, versions);
    /** @param {import("../bridge/types.js").ScriptCall} seen */
    const isCall = ({ name, line, column }) =>
      name === call.name && line === call.line && column === (call.column || column);
    const script =
      (versions.length > 1 && versions.find((each) => each.calls?.some(isCall))) || versions[0];
    if (!groups.has(script)) groups.set(script, []);
    groups.get(script)?.push(call);
  }
  return groups;
}

/**
 * Resolves a script's calls with the first map that fits them, and adds them to `origins`. If there
 * is none, returns the script with why not, and without its code.
 * @param {Script} script as the recording has it
 * @param {Call[]} calls
 * @param {import("./types.js").FindScripts} find
 * @param {Origins} origins
 * @returns {Script | undefined}
 */
function resolveScript(script, calls, find, origins) {
  const { file, checksum } = script;
  let { problem } = script;
  for (const lookUp of [() => [script], find]) {
    for (const candidate of /** @type {FoundScript[]} */ (lookUp(file)).filter(namesMap)) {
      try {
        const map = new SourceMap({ ...candidate, calls: script.calls });
        const sums = [checksum, candidate.checksum];
        if (!sums.includes(undefined) && sums[0] !== sums[1]) throw new UnusableMap(STALE);
        map.requireFit(calls);
        const found = calls.map((call) => map.originOf(call));
        for (const [i, origin] of found.entries()) if (origin) origins.set(calls[i], origin);
        return undefined;
      } catch (error) {
        // A map of the wrong shape can fail anywhere, and must not cost the recording.
        const reason = error instanceof UnusableMap ? error.message : DAMAGED;
        if (!problem || reason !== MISSING) problem = reason;
      }
    }
  }
  return { file, checksum, problem, calls: script.calls };
}

/**
 * @param {Origins} origins
 * @returns {import("./types.js").Sources}
 */
function sourcesOf(origins) {
  /** @type {Map<string, {text: string, numbers: number[]}>} */
  const files = new Map();
  for (const { file, line, text } of origins.values()) {
    if (text === undefined) continue;
    if (!files.has(file)) files.set(file, { text, numbers: [] });
    files.get(file)?.numbers.push(line);
  }
  return Array.from(files, ([name, { text, numbers }]) => ({
    name,
    lines: excerptOf(text, numbers),
  }));
}

/**
 * One warning for all of a file's scripts, or none. Packages often name maps that they do not ship.
 * @param {Script[]} scripts
 */
function warningsOf(scripts) {
  const failed = scripts.filter(({ file, problem }) => problem && !file.includes("node_modules"));
  const reasons = [...new Set(failed.map(({ file, problem }) => `of ${file} ${problem}`))];
  if (reasons.length === 0) return [];
  const rest = reasons.length - SCRIPTS_NAMED;
  const list = reasons.slice(0, SCRIPTS_NAMED).join(", and that ");
  return [
    `the source map ${list}${rest > 0 ? `, and ${rest} more cannot be used` : ""}, so those JavaScript frames are shown as built. Give the folder of the build that ran with --source-maps.`,
  ];
}

/**
 * The files whose frames have not been resolved.
 * @param {Buffer} recording
 */
export function scriptFilesOf(recording) {
  return Array.from(callsByScript(new ScriptRecords(recording)).keys(), ({ file }) => file);
}

/**
 * @param {Buffer} recording
 * @param {Options} [options]
 */
export function symbolize(recording, options = {}) {
  const { find = () => [], expectsMaps = false, keepsSources = true } = options;
  const records = new ScriptRecords(recording);
  /** @type {Origins} */
  const origins = new Map();
  const scripts = [...callsByScript(records)].flatMap(([script, calls]) => {
    const left = resolveScript(script, calls, find, origins);
    if (left && expectsMaps && calls.some(isMinified)) left.problem ??= MISSING;
    return left ?? [];
  });
  const sources = [...records.known.sources, ...sourcesOf(origins)];
  const isChanged =
    origins.size > 0 || records.spans.length > 0 || scripts.some(({ problem }) => problem);
  return {
    recording: isChanged
      ? records.rewrite(origins, { scripts, sources: keepsSources ? sources : [] })
      : recording,
    sources,
    warnings: warningsOf(scripts),
  };
}

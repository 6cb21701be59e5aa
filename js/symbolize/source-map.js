// One script with its source map: whether the two belong to the frames, and where each frame's call
// is in the sources.
import * as fs from "node:fs";
import { posix } from "node:path";
import { EMHEAP_LONGEST_WRITTEN_LINE } from "../../dist/definitions.js";
import { decodeText } from "../bridge/bytes.js";
import { mapUrlIn, pathFrom, readRegularFile } from "../bridge/scripts.js";
import { libraries } from "./load-libraries.js";
import { ScriptText } from "./script-text.js";

/**
 * @typedef {import("./types.js").Call} Call
 * @typedef {import("@jridgewell/trace-mapping").SourceMapSegment} Segment
 *   a column of the script, and perhaps the indices of a source, its line and column, and a name
 */

/** Why a map cannot be used. The message follows "the source map of FILE". */
export class UnusableMap extends Error {}

export const MISSING = "is missing";
export const STALE = "is from another build";
export const DAMAGED = "is damaged";

// A map is checked by this many segments on each side of a call. Tools that edit a script after it
// was mapped misplace a few of them, and another build's map about a third.
const SEGMENTS_CHECKED = 30;
const MOST_MISPLACED = 0.1;

// Segments that are further apart than this stand for statements or lines, and not for tokens.
const LONGEST_TOKEN = 30;

/** @param {string} url */
function textOfDataUrl(url) {
  const comma = url.indexOf(",");
  const data = url.slice(comma + 1);
  return url.slice(0, comma).endsWith(";base64")
    ? Buffer.from(data, "base64").toString()
    : decodeURIComponent(data);
}

/**
 * A source's path, in the terms of the map's own: a path on disk, or on the page's server. webpack's
 * are from the project's folder.
 * @param {string} source
 * @param {string} mapFile
 */
function sourcePath(source, mapFile) {
  const inProject = /^webpack(?:-internal)?:\/\/(?:@[^/]*\/)?[^/]*\/([^?]*)/.exec(source)?.[1];
  const path = (inProject ?? pathFrom(source, mapFile)).replaceAll("\\", "/");
  const [, start, rest] = /^((?:[\w-]+:)?\/\/[^/]*|)(.*)$/s.exec(path) ?? [];
  // Vite's server has a prefix for the files outside its root.
  return start + posix.normalize(rest).replace(/^\/@fs\//, "/");
}

/**
 * Undefined for a file that has been edited since the build, whose lines are no longer the map's.
 * @param {string} path
 * @param {string} mapPath
 */
function readSource(path, mapPath) {
  const bytes = /\.([cm]?[jt]sx?|vue|svelte)$/i.test(path) && readRegularFile(fs, path);
  return bytes && fs.statSync(path).mtimeMs <= fs.statSync(mapPath).mtimeMs
    ? decodeText(bytes)
    : undefined;
}

export class SourceMap {
  /**
   * By the source's index.
   * @type {Map<number, ScriptText | undefined>}
   */
  texts = new Map();

  /**
   * Throws UnusableMap.
   * @param {import("./types.js").FoundScript} script
   */
  constructor(script) {
    const { file, code, map } = script;
    const url = code && mapUrlIn(code);
    this.script = script;
    this.isInline = map === undefined && Boolean(url?.startsWith("data:"));
    if (map === undefined && !this.isInline) throw new UnusableMap(MISSING);
    // A server for a single-page app answers with its page for any file that it lacks.
    if (/^\s*</.test(map ?? "")) throw new UnusableMap(MISSING);
    const { AnyMap, decodedMappings } = libraries();
    try {
      const json = JSON.parse((map ?? textOfDataUrl(url ?? "")).replace(/^\)]}'.*/, ""));
      if (json.version !== 3 || /[^\w+/,;]/.test(json.mappings)) throw new Error();
      this.map = new AnyMap(json);
      this.lines = decodedMappings(this.map);
      // The library has put `sourceRoot` before each source.
      const mapFile = url && !url.startsWith("data:") ? pathFrom(url, file) : file;
      this.files = this.map.resolvedSources.map((source) => sourcePath(source, mapFile));
    } catch {
      throw new UnusableMap(DAMAGED);
    }
    this.code = code === undefined ? undefined : new ScriptText(code, ".js");
  }

  /**
   * The index of the segment that holds a place in the script, or -1. Lines and columns count from 0.
   * @param {number} line
   * @param {number} column
   */
  indexAt(line, column) {
    const segments = this.lines[line] ?? [];
    let [low, high] = [0, segments.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (segments[middle][0] <= column) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /**
   * Whether the segments around a call start where the script's tokens do.
   * @param {ScriptText} code
   * @param {Call} call
   */
  fitsAround(code, { line, column }) {
    let [count, misplaced] = [0, 0];
    const check = (/** @type {number} */ at, /** @type {number} */ from, to = Infinity) => {
      const segments = this.lines[at] ?? [];
      for (let i = Math.max(0, from); i < Math.min(to, segments.length); i++, count++) {
        // Some maps have a segment for every character.
        const isNext = segments[i - 1]?.[0] === segments[i][0] - 1;
        if (!isNext && !code.isBoundary(at, segments[i][0])) misplaced++;
      }
    };
    const index = this.indexAt(line - 1, column - 1);
    check(line - 1, index - SEGMENTS_CHECKED, index + SEGMENTS_CHECKED);
    for (let step = 1; step <= SEGMENTS_CHECKED && count < SEGMENTS_CHECKED; step++) {
      check(line - 1 - step, (this.lines[line - 1 - step]?.length ?? 0) - SEGMENTS_CHECKED);
      check(line - 1 + step, 0, SEGMENTS_CHECKED);
    }
    return misplaced <= count * MOST_MISPLACED;
  }

  /**
   * Whether a call is inside what the map takes for one token.
   * @param {Call} call
   */
  splitsToken({ line, column }) {
    const index = this.indexAt(line - 1, column - 1);
    const [start, end] = [index, index + 1].map((i) => this.lines[line - 1]?.[i]?.[0]);
    return start < column - 1 && end - start <= LONGEST_TOKEN;
  }

  /**
   * Throws UnusableMap unless the calls are in this script, and the map is this script's.
   * @param {Call[]} calls
   */
  requireFit(calls) {
    const { code, isInline } = this;
    const exact = calls.filter(({ column }) => column > 0);
    /** @param {Call} call */
    const isInCode = ({ line, column }) =>
      /\S/.test(code?.line(line - 1)[column - 1] ?? "") && code?.isBoundary(line - 1, column - 1);
    const isEmpty = calls.every(({ line }) => !this.lines[line - 1]?.length);
    const fits = code
      ? (this.script.isFromEngine || exact.every(isInCode)) &&
        (isInline || calls.every((call) => this.fitsAround(code, call)))
      : exact.filter((call) => this.splitsToken(call)).length <= exact.length * MOST_MISPLACED;
    if (!fits || (isEmpty && !isInline)) throw new UnusableMap(STALE);
  }

  /**
   * From the map, or else from beside a map that is on this machine.
   * @param {number} source
   */
  textOf(source) {
    if (!this.texts.has(source)) {
      const held = this.map.sourcesContent?.[source];
      const { mapPath } = this.script;
      const text =
        typeof held === "string"
          ? held
          : mapPath && readSource(sourcePath(this.map.resolvedSources[source], mapPath), mapPath);
      this.texts.set(
        source,
        text === undefined ? undefined : new ScriptText(text, this.files[source]),
      );
    }
    return this.texts.get(source);
  }

  /**
   * The name of the function around a place in the script, as the source has it.
   * @param {number} line
   * @param {number} column
   * @param {Exclude<Segment, [number]>} segment that holds the place
   */
  functionName(line, column, [start, source, sourceLine, sourceColumn]) {
    const text = this.textOf(source);
    // A segment may stand for a whole line, in which the callee's name shows where the call is.
    const callee = start < column && /^[\w$]+/.exec(this.code?.line(line).slice(column) ?? "")?.[0];
    const found = callee ? (text?.line(sourceLine).indexOf(callee, sourceColumn) ?? -1) : -1;
    const original = text?.functionAt(sourceLine, Math.max(found, sourceColumn));
    if (original) return original.prefix + original.name;

    const compiled = this.code?.functionAt(line, column);
    if (compiled?.line === undefined || compiled.column === undefined) return undefined;
    const named = this.lines[compiled.line]?.[this.indexAt(compiled.line, compiled.column)];
    const name = named?.[0] === compiled.column ? this.map.names[named[4] ?? -1] : undefined;
    return compiled.prefix + (typeof name === "string" ? name : compiled.name);
  }

  /**
   * @param {Call} call
   * @param {number} column from 1
   * @returns {(Call & {text?: string}) | undefined}
   */
  originAt({ name, line }, column) {
    const segment = this.lines[line - 1]?.[this.indexAt(line - 1, column - 1)];
    if (!segment || segment.length === 1) return undefined;
    const [, source, sourceLine, sourceColumn] = segment;
    const file = this.files[source];
    if (file === undefined || sourceLine < 0 || sourceColumn < 0) throw new UnusableMap(DAMAGED);
    return {
      name: name === "EM_ASM" ? name : (this.functionName(line - 1, column - 1, segment) ?? name),
      file,
      line: sourceLine + 1,
      column: sourceColumn < EMHEAP_LONGEST_WRITTEN_LINE ? 0 : sourceColumn + 1,
      text: this.textOf(source)?.text,
    };
  }

  /**
   * Undefined for code that the build added. A call with no column is resolved only if every place
   * where it can be has the same line in the source.
   * @param {Call} call
   */
  originOf(call) {
    if (call.column > 0) return this.originAt(call, call.column);
    const seen = (this.script.calls ?? []).filter(
      ({ name, line }) => name === call.name && line === call.line,
    );
    const columns =
      seen.length > 0
        ? seen.map(({ column }) => column)
        : (this.lines[call.line - 1] ?? []).map(([start]) => start + 1);
    const origins = columns
      .filter((column) => column <= EMHEAP_LONGEST_WRITTEN_LINE)
      .flatMap((column) => this.originAt(call, column) ?? []);
    const [first] = origins;
    if (origins.some(({ file, line }) => file !== first.file || line !== first.line))
      return undefined;
    return origins.some(({ name }) => name !== first.name) ? { ...first, name: call.name } : first;
  }
}

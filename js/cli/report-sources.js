// The source lines that a report carries.
//
// A recording may come from anyone, and the report may go to anyone. So a frame can name only a source
// file inside one of the roots.
import * as fs from "node:fs";
import { isAbsolute, join } from "node:path";
import { asUtf8 } from "../analysis/encoding.js";
import { explainFileError } from "../analysis/errors.js";
import { excerptOf } from "../symbolize/excerpt.js";
import { isBeneath } from "./paths.js";

const SOURCE =
  /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|m|mm|rs|zig|[cm]?[jt]sx?|html?)$/i;
const LARGEST_SOURCE = 64 * 2 ** 20;

/**
 * The build may have been elsewhere, so this takes the longest ending of the path that a root has.
 * @param {string} name
 * @param {string[]} roots
 */
function findSource(name, roots) {
  const parts = name.split(/[\\/]/).filter(Boolean);
  const endings = parts.map((_, i) => parts.slice(i).join("/"));
  /** @param {string} path */
  const isInRoot = (path) => roots.some((root) => isBeneath(root, path));
  const candidates = [
    // On Windows, merely looking at a path that names a server connects to that server.
    ...(isAbsolute(name) && isInRoot(name) ? [name] : []),
    ...endings.flatMap((ending) => roots.map((root) => join(root, ending))),
  ];
  return candidates.find((path) => {
    try {
      const real = fs.realpathSync(path);
      const stats = fs.statSync(real);
      return isInRoot(real) && SOURCE.test(real) && stats.isFile() && stats.size <= LARGEST_SOURCE;
    } catch {
      return false;
    }
  });
}

/**
 * @param {import("../analysis/types.js").Frame[]} frames
 * @param {string[]} folders
 * @param {import("../symbolize/types.js").Sources} [fromMaps] These are as they were built, so they come first.
 * @returns {import("../report/payload.js").SourceFiles}
 */
export function collectSources(frames, folders, fromMaps = []) {
  const roots = folders.map((folder) =>
    explainFileError(`open ${folder}`, () => fs.realpathSync(folder)),
  );
  /** @type {Map<string, Set<number>>} */
  const wanted = new Map();
  for (const { file, line } of frames) {
    if (file && line) wanted.set(file, (wanted.get(file) ?? new Set()).add(line));
  }
  return [...wanted].flatMap(([name, numbers]) => {
    const mapped = fromMaps.filter((source) => source.name === name).flatMap(({ lines }) => lines);
    if (mapped.length > 0) return [{ name, lines: [...new Map(mapped)].sort(([a], [b]) => a - b) }];
    const path = findSource(name, roots);
    if (!path) return [];
    const bytes = explainFileError(`read ${path}`, () => fs.readFileSync(path));
    return [{ name, lines: excerptOf(new TextDecoder().decode(asUtf8(bytes)), numbers) }];
  });
}

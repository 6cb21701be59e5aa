// Which C files make up each program, according to src/sources.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
const SRC = join(ROOT, "src");

export const INCLUDE_FLAGS = [`-I${SRC}`, `-I${join(ROOT, "include")}`];

/** @typedef {"app" | "rewriter" | "analyzer" | "hook-adder" | "attached-runtime"} Program */

/**
 * A folder stands for its own .c files, not its subfolders'.
 * @param {string} entry
 */
const filesOf = (entry) =>
  entry.endsWith(".c")
    ? [join(SRC, entry)]
    : readdirSync(join(SRC, entry)).flatMap((name) =>
        name.endsWith(".c") ? join(SRC, entry, name) : [],
      );

/**
 * The absolute paths. A program that extends another has that one's files, but for those that it
 * does without, and then its own.
 * @param {Program} program
 * @returns {string[]}
 */
export function sourcesOf(program) {
  /** @type {{extends?: Program, with: string[], without: string[]}} */
  const list = JSON.parse(readFileSync(join(SRC, "sources.json"), "utf8"))[program];
  const [own, excluded] = [list.with.flatMap(filesOf), list.without.flatMap(filesOf)];
  const kept = (list.extends ? sourcesOf(list.extends) : own).filter(
    (path) => !excluded.includes(path),
  );
  return list.extends ? [...kept, ...own] : kept;
}

// Fails if source folders depend on each other in a cycle, through C includes or JS imports.
//
//     node scripts/folder-cycles.js [ROOT]
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const C_INCLUDE = /^#include "([^"]+)"/gm;
// Also finds `import("./types.js")` in a JSDoc comment, which a bundler's parser would skip.
const JS_IMPORT = /\b(?:from |import ?\(?)"(\.[^"]*)"/g;

/**
 * Each use of one source file by another, as paths from the root.
 * @param {string} root
 * @returns {[user: string, used: string][]}
 */
function findUses(root) {
  const files = ["src", "js"].flatMap((top) =>
    readdirSync(join(root, top), { recursive: true, encoding: "utf8" }).map((path) =>
      posix.join(top, ...path.split(sep)),
    ),
  );
  return files.flatMap((file) => {
    const isC = /\.[ch]$/.test(file);
    if (!isC && !/\.(js|tsx?)$/.test(file)) return [];
    const matches = readFileSync(join(root, file), "utf8").matchAll(isC ? C_INCLUDE : JS_IMPORT);
    return Array.from(matches, ([, name]) => {
      // C includes go by their path from src/. The one without a folder is the public header.
      const includeFolder = name.includes("/") ? "src" : "include";
      return [file, posix.join(isC ? includeFolder : posix.dirname(file), name)];
    });
  });
}

/**
 * The uses that form a cycle, or undefined if there is none.
 * @param {[string, string][]} uses
 * @param {(file: string) => string} folderOf
 */
function findCycle(uses, folderOf) {
  const crossings = uses.filter(([user, used]) => folderOf(user) !== folderOf(used));
  const cleared = new Set();
  /**
   * @param {string} folder
   * @param {[string, string][]} path the uses that led here
   * @returns {[string, string][] | undefined}
   */
  function search(folder, path) {
    const start = path.findIndex(([user]) => folderOf(user) === folder);
    if (start >= 0) return path.slice(start);
    if (cleared.has(folder)) return undefined;
    for (const use of crossings.filter(([user]) => folderOf(user) === folder)) {
      const cycle = search(folderOf(use[1]), [...path, use]);
      if (cycle) return cycle;
    }
    cleared.add(folder);
    return undefined;
  }
  return crossings.map(([user]) => search(folderOf(user), [])).find(Boolean);
}

/**
 * A subfolder counts as a folder of its own, and also as a part of its parent.
 * @param {string} file
 */
const stageOf = (file) => posix.dirname(file).split("/", 2).join("/");

const uses = findUses(process.argv[2] ?? ".");
const cycle = findCycle(uses, posix.dirname) ?? findCycle(uses, stageOf);
if (cycle) {
  console.error("These folders depend on each other in a cycle. Move what they share lower down.");
  for (const [user, used] of cycle) console.error(`  ${user} uses ${used}`);
  process.exitCode = 1;
}

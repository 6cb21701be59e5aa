// Which C files make up each program, according to src/sources.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
const SRC = join(ROOT, "src");

export const INCLUDE_FLAGS = [`-I${SRC}`, `-I${join(ROOT, "include")}`];

/**
 * The absolute paths. A folder in the list stands for its own .c files, not its subfolders'.
 * @param {"app" | "rewriter" | "analyzer"} program
 * @returns {string[]}
 */
export function sourcesOf(program) {
  /** @type {{with: string[], without: string[]}} */
  const list = JSON.parse(readFileSync(join(SRC, "sources.json"), "utf8"))[program];
  return list.with
    .flatMap((entry) =>
      entry.endsWith(".c")
        ? entry
        : readdirSync(join(SRC, entry)).map((name) => `${entry}/${name}`),
    )
    .filter((path) => path.endsWith(".c") && !list.without.includes(path))
    .map((path) => join(SRC, path));
}

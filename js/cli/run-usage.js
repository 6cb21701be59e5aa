// What `emheap run` refuses before it starts anything.
import * as fs from "node:fs";
import { relative } from "node:path";
import { explainFileError, InputError } from "../analysis/errors.js";
import { refuseToReplace } from "../analysis/open.js";
import { EXTENSION } from "./run-files.js";

/**
 * Returns whether the target is a page.
 * @param {string} target
 * @param {string[]} parameters
 * @param {import("./run.js").Options} options
 */
export function checkUsage(
  target,
  parameters,
  { out, browser, browserPath, root, scenario, cycles, cpu, duration },
) {
  const isUrl = /^https?:\/\//.test(target);
  const isPage = isUrl || /\.html?$/i.test(target);
  for (const path of [isUrl ? undefined : target, scenario, root]) {
    if (path !== undefined) explainFileError(`open ${path}`, () => fs.accessSync(path));
  }
  /** @type {[unknown, string][]} */
  const problems = [
    [
      !isPage && !/\.[cm]?js$/i.test(target),
      `${target} is not a .js, .mjs, .cjs or .html file, or an http(s) URL.`,
    ],
    [
      out !== undefined && !out.toLowerCase().endsWith(EXTENSION),
      `--out must end in ${EXTENSION}. \`emheap export\` makes the other formats from it.`,
    ],
    [cycles !== undefined && !scenario, "--cycles needs a --scenario to repeat."],
    [duration !== undefined && scenario, "--duration is for a run without a --scenario."],
    [
      !isPage && (browser || browserPath || root),
      `${target} runs under Node. For a browser, name an .html file or a URL.`,
    ],
    [
      isPage && parameters.length > 0,
      "a page takes no arguments. Name a URL with a query instead.",
    ],
    [
      root && (isUrl || relative(root, target).startsWith("..")),
      "--root must be a folder that holds the local page.",
    ],
    [cpu && browser === "firefox", "Firefox offers --cpu no profiler. Use --browser chromium."],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new InputError(problem[1]);
  if (cpu) refuseToReplace(cpu, [target, scenario]);
  return isPage;
}

// `emheap flag`: prints the emcc flag that links the profiler in, and checks its options.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../analysis/errors.js";

/**
 * The port's own data, so that this command and the link agree.
 * @param {string} name
 */
function readPortFile(name) {
  return JSON.parse(readFileSync(new URL(`../../src/port/${name}`, import.meta.url), "utf8"));
}

/** @type {Record<string, {default: string, production?: string, pattern: string, expected: string, help: string}>} */
const OPTIONS = readPortFile("options.json");
/** @type {string} */
const OLDEST_EMSCRIPTEN = readPortFile("versions.json").oldest;

/**
 * @param {string[]} options
 * @returns {string | undefined}
 */
function findProblem(options) {
  const seen = new Set();
  for (const option of options) {
    const [name, value] = option.split(/=(.*)/s);
    if (!Object.hasOwn(OPTIONS, name)) {
      return `unknown option \`${name}\`. The options are ${Object.keys(OPTIONS).join(", ")}.`;
    }
    if (!new RegExp(`^(?:${OPTIONS[name].pattern})$`).test(value ?? "")) {
      return `\`${option}\` is not valid. Use ${OPTIONS[name].expected}.`;
    }
    if (seen.has(name)) return `\`${name}\` is given twice. Give it once.`;
    seen.add(name);
  }
  return undefined;
}

/**
 * On Windows the path gets forward slashes, because emcc reads a backslash in EMCC_CFLAGS or in a
 * response file as an escape.
 * @param {string} port the path of emheap.py
 * @param {string[]} options
 * @param {string} separator of the system's paths
 */
export function linkFlag(port, options, separator) {
  return [`--use-port=${port.replaceAll(separator, "/")}`, ...options].join(":");
}

// An emcc that is too old to load a port from a file never runs emheap's own check of the version.
// This is only a warning, because the build may use another emcc than the one on PATH.
function warnOfOldEmcc() {
  const { stdout } = spawnSync("emcc -dumpversion", { encoding: "utf8", shell: true });
  const found = /\d+\.\d+\.\d+/.exec(stdout ?? "")?.[0];
  if (found && found.localeCompare(OLDEST_EMSCRIPTEN, "en", { numeric: true }) < 0) {
    console.error(
      `emheap: the emcc on PATH is ${found}, which is too old. Use ${OLDEST_EMSCRIPTEN} or later.`,
    );
  }
}

function describeOptions() {
  const rows = Object.entries(OPTIONS).map(
    ([name, option]) =>
      `  ${`${name}=${option.default}`.padEnd(18)}${option.help}\n${" ".repeat(20)}(${option.expected}${option.production ? `; in production, ${option.production}` : ""})`,
  );
  return `\nLink options, with their defaults:\n${rows.join("\n")}\n`;
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("print the emcc link flag")
    .argument("[option=value...]", "link options")
    .addHelpText("after", describeOptions())
    .addHelpText("after", 'Example:\n  emcc app.c -o app.html "$(npx emheap flag budget=64MB)"')
    .addHelpText(
      "after",
      'In cmd, which has no $(…):\n  emcc app.c -o app.html "--use-port=node_modules/emheap/emheap.py:budget=64MB"',
    )
    .action((/** @type {string[]} */ options) => {
      const port = fileURLToPath(new URL("../../emheap.py", import.meta.url));
      const problem = port.includes(":", 2)
        ? `emcc cannot take a port whose path has a colon. Move ${port}.`
        : findProblem(options);
      // A shell ignores the status of $(…), so even a bad flag is printed, for emcc to refuse.
      console.log(linkFlag(port, options, sep));
      if (problem) throw new InputError(problem);
      warnOfOldEmcc();
    });
}

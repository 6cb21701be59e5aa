import { EMHEAP_REACH_NAMES } from "../../dist/definitions.js";
import { describeStack, describeStep } from "../analysis/describe.js";
import { shortName } from "../analysis/frame-text.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { REACH_TITLES, readRetainers } from "../analysis/retainers.js";
import { countOf, formatNumber } from "../analysis/sizes.js";
import { printable } from "../bridge/printable.js";
import { addExamples, addStackOptions, atOption, stackLimit } from "./options.js";
import * as print from "./print.js";

/**
 * @param {string} title
 * @param {ReturnType<typeof readRetainers>["held"]} ranked
 * @param {number} depth
 */
function printGroups(title, { groups, count }, depth) {
  if (count > 0) console.log(`\n${print.colors.bold(title)}`);
  for (const { name, blocks, retainedBytes, path, frames } of groups) {
    console.log(
      `\n${countOf(retainedBytes, "byte")} retained by ${formatNumber(blocks)} × ${printable(depth ? shortName(name) : name)}`,
    );
    const lines = [
      blocks > 1 ? "  path to the largest:" : "  path:",
      ...path.map((step) => `      ${describeStep(step, depth === 0)}`),
      blocks > 1 ? "  the largest was allocated at:" : "  allocated at:",
      ...describeStack(frames, depth).map((line) => `      ${line}`),
    ];
    console.log(lines.join("\n"));
  }
  print.printRest(count - groups.length);
}

/**
 * @param {string} path
 * @param {import("./types.js").StackOptions & {at?: string}} options
 */
function retainers(path, options) {
  const [file] = openFiles(path);
  file.addLibraries(options.library);
  ProfileFile.checkFilter(options, [file]);
  const snapshot = file.findGraph(options.at);
  const { totals, held, unreachable } = readRetainers(
    file,
    snapshot.number,
    options,
    stackLimit(options),
  );
  const warnings = file.warnings();
  print.printWarnings(warnings);
  if (options.json) {
    print.printJson({
      snapshot: print.snapshotAsJson(snapshot),
      totals,
      retainers: held.groups,
      unreachable: unreachable.groups,
      warnings,
    });
    return;
  }
  console.log(`The heap graph at ${print.describeSnapshot(snapshot)}\n`);
  print.printTable(
    ["bytes", "blocks", ""],
    EMHEAP_REACH_NAMES.map((reach) => [
      formatNumber(totals[reach].bytes),
      formatNumber(totals[reach].blocks),
      REACH_TITLES[reach],
    ]),
    (column) => column < 2,
  );
  printGroups("What retains the most", held, options.depth);
  printGroups("Unreachable", unreachable, options.depth);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("show what keeps the most alive, and the path from a root to it")
    .argument("<file>", "a recording with a heap graph, as from `emheap run`")
    .addOption(atOption())
    .action(retainers);
  addExamples(addStackOptions(command), [
    "retainers run.emheap",
    "retainers run.emheap --focus Texture --limit 3",
  ]);
}

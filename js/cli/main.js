#!/usr/bin/env node
// The `emheap` command: loads the subcommands, runs one, and turns its errors into an exit status.
import { BAD_USAGE, exitUnlessInstalled, MANIFEST } from "../install/check.js";

// In the order of the help. NAME.js in this folder exports `define`, which is given the subcommand
// to describe. It may export `onError`, which is told of any error that ends that subcommand.
const COMMANDS = [
  "flag",
  "run",
  "top",
  "diff",
  "check",
  "export",
  "merge",
  "sql",
  "memory",
  "retainers",
  "report",
];

// A shell ignores the status of "$(emheap flag)", so the link would go on without the profiler. This
// flag names a port that does not exist, which makes emcc fail.
exitUnlessInstalled(() => {
  if (process.argv[2] === "flag") console.log("--use-port=emheap-is-not-installed");
});

const [
  { Command, CommanderError },
  { printable, printableLines },
  { InputError, ProgramError },
  output,
  { addResolvingOptions },
  modules,
] = await Promise.all([
  import("commander"),
  import("../bridge/printable.js"),
  import("../analysis/errors.js"),
  import("./standard-output.js"),
  import("./options.js"),
  Promise.all(COMMANDS.map((name) => import(`./${name}.js`))),
]);

output.checkStandardOutput();

const program = new Command("emheap")
  .description("The heap profiler for Emscripten builds.")
  .version(MANIFEST.version)
  .configureOutput({
    writeOut: output.writeToStandardOutput,
    // The message quotes the argument that was wrong, and may have a second line of its own.
    outputError: (message, write) => {
      const quoted = process.argv.reduce((text, part) => text.replaceAll(part, printable), message);
      write(printableLines(quoted));
    },
  })
  .exitOverride();
for (const [i, name] of COMMANDS.entries()) modules[i].define(program.command(name));
for (const command of program.commands) if (command.name() !== "flag") addResolvingOptions(command);

/** @param {unknown} error */
function report(error) {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or what is wrong.
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  } else if (error instanceof InputError) {
    const escaped = error instanceof ProgramError ? printableLines : printable;
    console.error(`emheap: ${escaped(error.message)}`);
    process.exitCode = BAD_USAGE;
  } else {
    // This is a fault in emheap. It keeps its stack, but must not exit with 1, the status of a failed check.
    console.error(error);
    process.exitCode = BAD_USAGE;
  }
}

try {
  await program.parseAsync();
} catch (error) {
  report(error);
  try {
    if (process.exitCode) modules[COMMANDS.indexOf(process.argv[2])]?.onError?.(error);
  } catch (second) {
    if (String(second) !== String(error)) report(second);
  }
}

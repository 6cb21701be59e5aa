#!/usr/bin/env node
// The `emheap` command: loads the subcommands, runs one, and turns its errors into an exit status.
import { BAD_USAGE, exitUnlessInstalled, MANIFEST } from "../install/check.js";

// In the order of the help. NAME.js in this folder exports `define`, which is given the subcommand
// to describe.
const COMMANDS = [
  "flag",
  "run",
  "top",
  "diff",
  "check",
  "export",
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

const [{ Command }, { printable }, { InputError }, modules] = await Promise.all([
  import("commander"),
  import("../analysis/describe.js"),
  import("../analysis/errors.js"),
  Promise.all(COMMANDS.map((name) => import(`./${name}.js`))),
]);

const program = new Command("emheap")
  .description("The heap profiler for Emscripten builds.")
  .version(MANIFEST.version)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : BAD_USAGE));
for (const [i, name] of COMMANDS.entries()) modules[i].define(program.command(name));

// The reader has closed the pipe, as `head` does when it has seen enough.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  // Any other error is a fault in emheap. It keeps its stack, but must not exit with 1, the status
  // of a failed check.
  console.error(
    error instanceof InputError
      ? `emheap: ${error.message.split("\n").map(printable).join("\n")}`
      : error,
  );
  process.exitCode = BAD_USAGE;
}

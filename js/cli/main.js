#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { printable } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { addCheckCommand } from "./check.js";
import { addDiffCommand } from "./diff.js";
import { addExportCommand } from "./export.js";
import { addFlagCommand } from "./flag.js";
import { addMemoryCommand } from "./memory.js";
import { addReportCommand } from "./report.js";
import { addRetainersCommand } from "./retainers.js";
import { addRunCommand } from "./run.js";
import { addSqlCommand } from "./sql.js";
import { addTopCommand } from "./top.js";

const BAD_USAGE = 2;

const { version } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);

const program = new Command("emheap")
  .description("The heap profiler for Emscripten builds.")
  .version(version)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : BAD_USAGE));

addFlagCommand(program);
addRunCommand(program);
addTopCommand(program);
addDiffCommand(program);
addCheckCommand(program);
addExportCommand(program);
addSqlCommand(program);
addMemoryCommand(program);
addRetainersCommand(program);
addReportCommand(program);

// As when `head` has seen enough.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  // Anything else is a fault in emheap, but must not look like a failed check either.
  console.error(
    error instanceof InputError
      ? `emheap: ${error.message.split("\n").map(printable).join("\n")}`
      : error,
  );
  process.exitCode = BAD_USAGE;
}

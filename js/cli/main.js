#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { addFlagCommand } from "./flag.js";

const BAD_USAGE = 2;

const { version } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);

const program = new Command("emheap")
  .description("The heap profiler for Emscripten builds.")
  .version(version)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : BAD_USAGE));

addFlagCommand(program);
program.parse();

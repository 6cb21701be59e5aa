// What all commands share: help, the version, the status for bad usage, and colour.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { COMMAND, emheap, MANIFEST } from "./support/emheap.js";
import { assertHas, isText } from "./support/expect.js";
import { newFolder, run } from "./support/process.js";

const LEAKY = saved("leaky.emheap");

// One word that each command's help must have.
const COMMANDS = {
  flag: "budget",
  run: "--scenario",
  top: "--metric",
  diff: "--alive-at",
  check: "--max-growth",
  export: "--out",
  sql: "summary_tree",
  memory: "--at",
  retainers: "--at",
  report: "--source-root",
};

test("--version and -V", async () => {
  for (const flag of ["--version", "-V"]) {
    assert.equal((await emheap([flag])).stdout, `${MANIFEST.version}\n`);
  }
});

test("--help, -h and help list the commands", async () => {
  for (const word of ["--help", "-h", "help"]) {
    const { stdout } = await emheap([word]);
    for (const name of Object.keys(COMMANDS)) assert.match(stdout, new RegExp(`\\b${name}\\b`));
  }
});

test("each command has its own help", async () => {
  for (const [name, word] of Object.entries(COMMANDS)) {
    assert.ok((await emheap([name, "--help"])).stdout.includes(word), name);
  }
  assert.match((await emheap(["diff", "-h"])).stdout, /--alive-at/);
  assert.match((await emheap(["help", "diff"])).stdout, /--alive-at/);
});

test("bad usage and bad input exit with 2, and replace no file", async () => {
  const cwd = newFolder({ "notes.txt": "not a profile", "old.pb": "old" });
  for (const parameters of [
    ["no-such-command"],
    ["top", LEAKY, "--no-such-flag"],
    ["check", "missing.emheap"],
    ["top", "notes.txt"],
    ["sql", LEAKY, "SELECT * FROM no_such_table"],
    ["export", LEAKY, "--at", "no-such-mark", "--out", "old.pb"],
  ]) {
    assertHas(await emheap(parameters, { cwd, status: 2 }), { stdout: "", stderr: isText });
  }
  assert.equal(readFileSync(`${cwd}/old.pb`, "utf8"), "old");
});

test("there is colour in a terminal, but not outside one or under NO_COLOR", async () => {
  const command = [process.execPath, COMMAND, "check", saved("clean.emheap")];
  const inTerminal = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...command];
  async function hasColour([program, ...parameters], NO_COLOR) {
    const env = { NO_COLOR, FORCE_COLOR: undefined, TERM: "xterm" };
    const { stdout } = await run(program, parameters, { env });
    assertHas(stdout, isText);
    return stdout.includes("\x1b[");
  }
  assert.equal(await hasColour(inTerminal, undefined), true);
  assert.equal(await hasColour(inTerminal, "1"), false);
  assert.equal(await hasColour(command, undefined), false);
});

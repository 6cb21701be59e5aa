// No name, label or path may act on the terminal, or pass for a line of emheap's own.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { test } from "node:test";
import { build, executeNode, newFolder } from "../helpers/build.js";
import { emheap, once } from "../helpers/cli.js";

// As in programs/controls.c.
const CONTROLS = "\x1b[2J\nFORGED\x7f\x9b\u202e";

const app = once(() => build("controls.c"));

/** The output must show the escape sequence, and have nothing that a terminal would obey. */
function assertEscaped({ stdout, stderr }, what) {
  const text = stdout + stderr;
  assert.match(text, /\\(x|u00)1b\[2J/, `${what}: ${text}`);
  assert.doesNotMatch(text, /[^\P{Cc}\n]|\u202e|^FORGED/mu, `${what}: ${JSON.stringify(text)}`);
}

test("the app's console", async () => {
  const result = await executeNode([(await app()).script, "oom"]);
  const own = result.stderr.slice(0, result.stderr.indexOf("Aborted"));
  assert.match(own, /emheap_write: .*path\\x1b.*Out of memory.*odd\\x1b/s);
  assertEscaped({ stdout: result.stdout, stderr: own }, "console");
});

test("every command", async () => {
  const folder = newFolder();
  const [file, copy] = ["a", "b"].map((name) => `${folder}/${name}${CONTROLS}.emheap`);
  assertEscaped(await emheap(["run", (await app()).script, "--out", file]), "run");
  copyFileSync(file, copy);
  const label = `label${CONTROLS}`;
  for (const [status, ...parameters] of [
    [0, "top", file, "--at", label, "--heap", `heap${CONTROLS}`],
    [0, "top", file, "--json"],
    [0, "diff", file, "--from", "cycle:1", "--to", label],
    [0, "diff", file, copy],
    [1, "check", file],
    [0, "memory", file, "--at", label],
    [0, "retainers", file],
    [0, "sql", file, `SELECT label AS "${CONTROLS}" FROM snapshots`],
    [0, "report", file, "--no-sources", "--out", `${copy}.html`],
    [2, "top", file, "--at", "missing"],
    [2, "top", file, "--heap", "missing"],
    [2, "top", `${file}-missing`],
    [2, "top", file, "--metric", CONTROLS],
    [2, "check", file, "--suppressions", copy],
  ]) {
    const result = await emheap(parameters);
    assert.equal(result.status, status, result.stderr);
    assertEscaped(result, parameters[0]);
  }
  const { stdout } = await emheap(["top", file, "--at", label, "--json"]);
  assert.equal(JSON.parse(stdout).snapshot.label, label);
});

import assert from "node:assert/strict";
import { linkSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { cyclesApp, steady } from "../helpers/apps.js";
import { newFolder } from "../helpers/build.js";
import { assertBadInput, emheap, saved } from "../helpers/cli.js";

test("bad input exits 2 with the cause, and loses nothing", async () => {
  const file = await steady();
  const bytes = readFileSync(file);
  const changed = (at, value) => saved("a.emheap", Buffer.from(bytes).fill(value, at, at + 1));
  const kept = saved("kept.pb", "precious");
  // A hard link is a second name for a file, as another letter case is on Windows and macOS.
  const alias = `${newFolder()}/RUN.emheap`;
  linkSync(file, alias);
  const cases = [
    [["top", "missing.emheap"], /missing.emheap: there is no such file/],
    [["top", newFolder()], /it is a folder.*emheap merge/],
    [["top", saved("a.emheap", "")], /it is empty/],
    [["top", saved("a.json", '{"name": "x"}')], /not a heap profile/],
    [["top", (await cyclesApp()).wasm], /not a heap profile/],
    [["top", saved("a.json", '{"Samples": [')], /ends too soon/],
    [["top", saved("a.json", `{"a":${"[".repeat(1e6)}`)], /JSON is wrong or ends too soon/],
    [["top", changed(8, 9)], /version 9, and this emheap reads up to version 1/],
    [["top", changed(200, bytes[200] ^ 1)], /damaged, in the record at byte \d+/],
    [["top", file, "--focus", "("], /--focus: Invalid regular expression/],
    [["top", file, "--at", "cycle:11"], /Its marks are: cycle:1 to cycle:10, exit/],
    [["top", file, "--metric", "size"], /live-bytes, live-blocks/],
    [["check", file, "--max-live", "lots"], /--max-live cannot be "lots"/],
    [["diff", file], /two files, or one file and --from/],
    [["sql", file, "SELECT * FROM nowhere"], /no such table: nowhere. The tables are/],
    [["export", file, "--out", `${newFolder()}/a.bmp`], /names no known format/],
    [["export", file, "--out", file], /is an input too/],
    [["export", file, "--out", alias], /is an input too/],
    [["export", file, "--out", `${newFolder()}/missing/a.pb`], /Check that its folder exists/],
    [["export", changed(200, bytes[200] ^ 1), "--out", kept], /damaged/],
  ];
  for (const [parameters, message] of cases) await assertBadInput(parameters, message);
  assert.equal(readFileSync(kept, "utf8"), "precious");
  assert.deepEqual(readdirSync(kept.replace("kept.pb", "")), ["kept.pb"]);
  assert.deepEqual(readFileSync(file), bytes);
});

test("each command's help has examples", async () => {
  const commands = [...(await emheap(["--help"])).stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)];
  assert.ok(commands.length >= 7);
  for (const [, name] of commands) {
    assert.match(
      (await emheap([name, "--help"])).stdout,
      new RegExp(`Examples?:\\n.*emheap ${name}`),
    );
  }
});

// `emheap run`, which drives a process or a page and records it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once as eventFrom } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { serve } from "../../js/session/serve.js";
import { cyclesApp, spritesApp } from "../helpers/apps.js";
import { build, newFolder, ROOT } from "../helpers/build.js";
import { ask, assertBadInput, CLI, emheap, sql } from "../helpers/cli.js";
import { writePage } from "../helpers/pages.js";
import { RUN_BROWSERS, test, testVariants } from "../helpers/variants.js";

function scenario(text) {
  const path = `${newFolder()}/scenario.mjs`;
  writeFileSync(path, text);
  return ["--scenario", path];
}

async function capture(target, flags, status = 0) {
  const file = `${newFolder()}/run.emheap`;
  const result = await emheap(["run", target, "--out", file, ...flags]);
  assert.equal(result.status, status, result.stdout + result.stderr);
  return { ...result, file };
}

async function assertOnlyTilesLeak({ file, stderr }, caller) {
  assert.match(stderr, /cycle 4 of 4/);
  assert.doesNotMatch(stderr, /warning/);
  const [{ value, stacks }] = (await ask(["check", file], 1)).checks;
  assert.deepEqual([value, stacks.length], [300, 1]);
  assert.ok(stacks[0].frames.some(({ name }) => name.endsWith(caller)));
  const files = stacks[0].frames.map(({ file }) => file ?? "");
  assert.ok(
    files.some((file) => /\/(scenario\.mjs|index\.html)$/.test(file)),
    `${files}`,
  );
  assert.deepEqual(
    files.filter((file) => file.includes(`${ROOT}js/`)),
    [],
  );
}

test("a Node program: its arguments, its marks and its own failure", async () => {
  const { file } = await capture((await cyclesApp()).script, ["--", "failing", 3], 7);
  assert.deepEqual(
    (await sql(file, "SELECT label FROM snapshots WHERE label NOT NULL")).map((row) => row.label),
    ["cycle", "cycle", "cycle", "exit"],
  );
});

test("a scenario drives an instance, with finalizers run before each mark", async () => {
  const steps = scenario(
    "export default function forgetful(app) { app.makeSprite(); new app.Tile(); }",
  );
  const cpu = `${newFolder()}/a.cpuprofile`;
  await assertOnlyTilesLeak(
    await capture((await spritesApp()).script, [...steps, "--cycles", 4, "--cpu", cpu]),
    "forgetful",
  );
  assert.ok(JSON.parse(readFileSync(cpu)).samples.length > 0);
});

testVariants("a scenario drives a page", { name: RUN_BROWSERS }, async ({ name }) => {
  const browser = name.toLowerCase();
  const steps = scenario(
    'export default async (page) => { await page.waitForSelector("#leaky"); await page.click("#leaky"); };',
  );
  const cpu = browser === "chromium" ? ["--cpu", `${newFolder()}/a.cpuprofile`] : [];
  const flags = [...steps, "--cycles", 4, "--browser", browser, ...cpu];
  await assertOnlyTilesLeak(
    await capture(`${(await spritesApp()).folder}/index.html`, flags),
    "forgetful",
  );
  if (cpu[1]) assert.ok(JSON.parse(readFileSync(cpu[1])).samples.length > 0);
});

test("a local page with threads, and the same by its URL", async (t) => {
  const app = await build("cycles.c", {
    flags: ["-O2", "-pthread", "-sPROXY_TO_PTHREAD"],
  });
  writePage(
    app,
    '<script>var Module = { arguments: ["steady", "5"] };</script><script src="app.js"></script>',
  );
  const server = await serve(app.folder);
  t.after(server.close);
  for (const target of [`${app.folder}/index.html`, server.url]) {
    const { checks } = await ask(["check", (await capture(target, [])).file], 1);
    assert.deepEqual([checks[0].cycles, checks[0].value], [4, 16]);
  }
  assert.match(
    (await capture(`${server.url}missing.html`, [], 2)).stderr,
    /the server answers 404/,
  );
});

test("a page's console: Emscripten's own throws are no errors, and only hints are hidden", async () => {
  const app = await build("cycles.c", { options: "sample=4KB" });
  const runPage = (script, status) => {
    writePage(
      app,
      `<script>var Module = { arguments: ["steady", "1"] };</script><script src="app.js"></script>
      <script>console.log("Press Ctrl+Shift+H in my app"); ${script}</script>`,
    );
    return capture(`${app.folder}/index.html`, [], status);
  };
  const { stdout, stderr } = await runPage(
    'setTimeout(() => { throw "unwind"; }); setTimeout(() => { throw new ExitStatus(0); });',
    0,
  );
  assert.match(stdout, /^Press Ctrl\+Shift\+H in my app$/m);
  assert.match(stderr, /^\[MemoryProfiler\] It samples/m);
  assert.doesNotMatch(stdout + stderr, /activated|PerfView/);
  const failed = await runPage('throw new Error("ExitStatus is unknown");', 1);
  assert.match(failed.stderr, /the page threw ExitStatus is unknown/);
});

test("a page that crashes fails, and what it recorded is saved", async () => {
  const steps = scenario(
    "export default (page, { cycle }) => page.evaluate(cycle < 3 ? 'void new app.Tile()' : 'app.crash()');",
  );
  const { file, stderr } = await capture(
    `${(await spritesApp()).folder}/index.html`,
    [...steps, "--cycles", 5],
    1,
  );
  assert.match(stderr, /the scenario failed/);
  assert.equal((await ask(["top", file, "--focus", "Tile"])).total, 600);
});

test("at the time-out and at Ctrl+C, it saves what it has", async () => {
  const app = await cyclesApp();
  writePage(
    app,
    '<script>var Module = { arguments: ["endless", "3"] };</script><script src="app.js"></script>',
  );
  const assertSaved = async (file) =>
    assert.equal((await ask(["top", file, "--at", "cycle:3"])).total, 50_000);
  const late = await capture(app.script, ["--timeout", 4, "--", "endless", 3], 124);
  assert.match(late.stderr, /stopped after 4 s/);
  await assertSaved(late.file);

  const folder = newFolder();
  const child = spawn(process.execPath, [
    CLI,
    "run",
    `${app.folder}/index.html`,
    "--out",
    `${folder}/a.emheap`,
  ]);
  await eventFrom(child.stdout, "data");
  child.kill("SIGINT");
  assert.deepEqual(await eventFrom(child, "exit"), [130, null]);
  assert.deepEqual(readdirSync(folder), ["a.emheap"]);
  await assertSaved(`${folder}/a.emheap`);
});

test("a target linked without the flag is told so, and an old recording is kept", async () => {
  const plain = await build("library.c", { options: null, output: "index.html" });
  const out = `${plain.folder}/old.emheap`;
  writeFileSync(out, "precious");
  for (const name of ["index.js", "index.html"]) {
    const { status, stderr } = await emheap(["run", `${plain.folder}/${name}`, "--out", out]);
    assert.deepEqual(
      [status, /has no profiled module. Link it with the flag/.test(stderr)],
      [2, true],
      stderr,
    );
  }
  assert.equal(readFileSync(out, "utf8"), "precious");
  await assertBadInput(["run", "missing.js"], /no such file/);
  await assertBadInput(["run", plain.script, "--cycles", 3], /--cycles needs a --scenario/);
});

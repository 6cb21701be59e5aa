// `emheap run`, which drives a process or a page and records it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once as eventFrom } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { serve } from "../../js/session/serve.js";
import { cyclesApp, spritesApp } from "../helpers/apps.js";
import { build, newFolder, ROOT } from "../helpers/build.js";
import { ask, assertBadInput, CLI, emheap, sql } from "../helpers/cli.js";
import { writeLazyPages, writePage } from "../helpers/pages.js";
import { matrixTest, RUN_BROWSERS, test, testVariants } from "../helpers/variants.js";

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

/** The growth a cycle, and what waited at each collection, of a run whose cycles call `work()`. */
async function judgeWork(file) {
  const { checks, garbage } = await ask(["check", file], 1);
  return [checks[0].cycles, checks[0].value, garbage.collections.at(-1).bytes];
}

// A Sprite, its reference counts, and the shared_ptr that embind makes for the handle.
const SPRITE = 5000 + 12 + 8;

test("under Node, the first cycle may start the module, in a worker too", async () => {
  const { folder } = await spritesApp();
  const work = 'app ??= await require("./app.js")(); app.makeSprite(); new app.Tile();';
  writeFileSync(`${folder}/lazy.cjs`, `let app; globalThis.work = async () => { ${work} };`);
  writeFileSync(
    `${folder}/workers.cjs`,
    `const { Worker, parentPort } = require("node:worker_threads");
    let app, worker;
    parentPort?.on("message", async () => { ${work} parentPort.postMessage(0); });
    globalThis.work = () =>
      new Promise((done) => (worker ??= new Worker(__filename)).once("message", done).postMessage(0));`,
  );
  const flags = [...scenario("export default () => work();"), "--cycles", 4];
  for (const name of ["lazy.cjs", "workers.cjs"]) {
    const { file, stderr } = await capture(`${folder}/${name}`, flags);
    assert.doesNotMatch(stderr, /warning/);
    assert.deepEqual(await judgeWork(file), [3, 300, SPRITE]);
  }
});

testVariants(
  "in a page, the first cycle may start the module",
  { name: RUN_BROWSERS, page: { test: ["workers"], matrix: ["lazy"] } },
  async ({ name, page }) => {
    const app = await spritesApp();
    writeLazyPages(app);
    const steps = scenario('export default (page) => page.evaluate("work()");');
    const flags = [...steps, "--cycles", 4, "--browser", name.toLowerCase()];
    const { file, stderr } = await capture(`${app.folder}/${page}.html`, flags);
    // Firefox lets no script be run in a worker.
    if (name === "Firefox" && page === "workers")
      return assert.match(stderr, /warning: a worker .* its garbage could not be collected/);
    assert.doesNotMatch(stderr, /warning/);
    const leaking = page === "workers" ? file.replace(/\.emheap$/, "-2.emheap") : file;
    assert.deepEqual(await judgeWork(leaking), [3, 300, SPRITE]);
  },
);

matrixTest("--duration counts from the module's start", async () => {
  const app = await spritesApp();
  const late =
    "setTimeout(async () => { new (await create()).Tile(); setInterval(() => {}, 100); }, 1500);";
  writeFileSync(`${app.folder}/late.cjs`, `const create = require("./app.js"); ${late}`);
  writeFileSync(
    `${app.folder}/late.html`,
    `<script src="app.js"></script><script>${late}</script>`,
  );
  for (const name of ["late.cjs", "late.html"]) {
    const { file } = await capture(`${app.folder}/${name}`, ["--duration", 1]);
    assert.equal((await ask(["top", file, "--focus", "Tile"])).total, 300);
  }
});

matrixTest("a local page with threads, and the same by its URL", async (t) => {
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

matrixTest(
  "a page's console: Emscripten's own throws are no errors, and only hints are hidden",
  async () => {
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
  },
);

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

matrixTest(
  "a target linked without the flag is told so, and an old recording is kept",
  async () => {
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
    const steps = scenario("export default (app) => app._leak(1);");
    assert.match(
      (await capture(`${plain.folder}/index.js`, steps, 2)).stderr,
      /no profiled module/,
    );
    assert.equal(readFileSync(out, "utf8"), "precious");
    await assertBadInput(["run", "missing.js"], /no such file/);
    await assertBadInput(["run", plain.script, "--cycles", 3], /--cycles needs a --scenario/);
  },
);

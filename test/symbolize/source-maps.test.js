// JavaScript frames, as the sources have them.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expectNoLeak } from "../../js/testing/playwright.js";
import { downloadFrom, pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { executeNode, newFolder } from "../helpers/build.js";
import {
  assertOriginalFrames,
  BUNDLERS,
  describeFrames,
  loadVite,
  placeOfComment,
  scriptFrames,
  typescriptProject,
} from "../helpers/bundlers.js";
import { ask, assertBadInput, exported, once, record, succeedWith } from "../helpers/cli.js";
import { eventually } from "../helpers/eventually.js";
import { openPage, whenReady } from "../helpers/pages.js";
import { test, testVariants } from "../helpers/variants.js";

/** What `top --json` prints, and its warnings. */
async function top(file, ...flags) {
  const { stdout, stderr } = await succeedWith(["top", file, "--json", ...flags]);
  return { ...JSON.parse(stdout), warnings: stderr.match(/warning: .*/g) ?? [] };
}

async function assertResolved(file, ...flags) {
  const result = await top(file, ...flags);
  assertOriginalFrames(result);
  assert.deepEqual(result.warnings, []);
  return result;
}

/** Runs `emheap run`, and returns the recording. */
async function run(target, ...flags) {
  const out = join(newFolder(), "run.emheap");
  const { stderr } = await succeedWith(["run", target, "--out", out, ...flags]);
  assert.doesNotMatch(stderr, /warning/);
  return out;
}

/** Puts lines above the program's, and a statement into it, as a later commit might. */
function edit(root) {
  const path = join(root, "src/main.ts");
  const text = readFileSync(path, "utf8").replace("function declared", "console.assert(Date);$&");
  writeFileSync(path, `\n\n${text}`);
}

const BUILDS = {
  test: ["esbuild node linked", "esbuild page hidden"],
  matrix: [
    ...["esbuild node inline", "esbuild node hidden", "tsc node linked", "tsc node inline"],
    ...["Vite page linked", "Vite page inline", "Vite page hidden"],
    ...["webpack node linked", "webpack node inline", "webpack page hidden"],
  ],
};

testVariants("`run` keeps the sources' frames", { build: BUILDS }, async ({ build }) => {
  const [bundler, host, map] = build.split(" ");
  const root = await typescriptProject();
  const file = await run(await BUNDLERS[bundler](root, host, map));
  rmSync(root, { recursive: true });
  await assertResolved(file);
});

testVariants(
  "`run` and the hotkey on Vite's dev server",
  { browser: { matrix: ["chromium", "firefox"] } },
  async ({ browser }, t) => {
    const root = await typescriptProject();
    const options = { root, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } };
    const server = await (await (await loadVite()).createServer(options)).listen();
    t.after(() => server.close());
    const result = await top(await run(server.resolvedUrls.local[0], "--browser", browser));
    assertOriginalFrames(result, { hasAwaits: browser === "chromium" });
    assert.equal(scriptFrames(result, 101)[0].file, "/src/main.ts");
    if (browser !== "chromium") return;
    const page = await (await chromium()).newPage();
    t.after(() => page.close());
    await page.goto(server.resolvedUrls.local[0]);
    await whenReady(page);
    await assertResolved(await (await pressHotkey(page)).path());
  },
);

testVariants(
  "`run` on a development build of webpack's",
  { map: { matrix: ["eval"] } },
  async ({ map }) => {
    const root = await typescriptProject();
    await assertResolved(
      await run(await BUNDLERS.webpack(root, "page", map, { mode: "development" })),
    );
  },
);

testVariants(
  "EMHEAP_OUT, with maps that say less",
  { build: { matrix: ["minified, without sources", "tsc", "webpack, lines only"] } },
  async ({ build }) => {
    const root = await typescriptProject();
    const script = await {
      "minified, without sources": () =>
        BUNDLERS.esbuild(root, "node", "linked", { sourcesContent: false }),
      tsc: () => BUNDLERS.tsc(root, "node", "linked"),
      "webpack, lines only": () =>
        BUNDLERS.webpack(root, "node", "cheap-module", { mode: "development" }),
    }[build]();
    await assertResolved(await record({ script }));
  },
);

/** A minified program with a linked map, and its recording from EMHEAP_OUT. */
const linked = once(async () => {
  const root = await typescriptProject();
  const script = await BUNDLERS.esbuild(root, "node", "linked");
  return { root, script, file: await record({ script }) };
});

test("EMHEAP_OUT carries the map, and exports and reports need no build", async () => {
  const root = await typescriptProject();
  // These lines are too short to be taken for minified ones, so no frame shows its column.
  const script = await BUNDLERS.esbuild(root, "node", "inline", { lineLimit: 60 });
  const file = await record({ script });
  rmSync(root, { recursive: true });
  const result = await assertResolved(await exported(file, "copy.emheap"));
  assert.equal(scriptFrames(result, 101)[0].file, join(root, "src/main.ts"));
  assert.equal(
    describeFrames(scriptFrames(result, 101))[1],
    `work (${placeOfComment("calls declared")})`,
  );

  const sourcesIn = async (...flags) => {
    const out = join(newFolder(), "report.html");
    await succeedWith(["report", file, "--out", out, ...flags]);
    const parts = readFileSync(out, "utf8").matchAll(/>(H4sI[\w+/=]+)</g);
    return Array.from(parts, ([, text]) => gunzipSync(Buffer.from(text, "base64"))).join();
  };
  assert.match(await sourcesIn(), /function declared\(app: App\): void/);
  assert.doesNotMatch(await sourcesIn("--no-sources"), /app: App|sourceMappingURL/);
});

test("--source-maps resolves a hidden map afterwards, and refuses another build's", async () => {
  const root = await typescriptProject();
  const build = () => BUNDLERS.esbuild(root, "node", "hidden", { entryNames: "bundle" });
  const script = await build();
  const file = await record({ script });
  const raw = await top(file);
  assert.deepEqual([scriptFrames(raw, 101)[0].file, raw.warnings], [script, []]);
  await assertResolved(file, "--source-maps", root);
  const onlyMaps = newFolder();
  cpSync(`${script}.map`, join(onlyMaps, "bundle.js.map"));
  await assertResolved(file, "--source-maps", onlyMaps);
  const merged = `${newFolder()}/merged.emheap`;
  await succeedWith(["merge", file, "--source-maps", root, "--out", merged]);
  await assertResolved(merged);

  edit(root);
  await build();
  cpSync(`${script}.map`, join(onlyMaps, "bundle.js.map"));
  for (const [folder, reason] of [
    [root, "from another build"],
    [onlyMaps, "from another build"],
    [newFolder(), "missing"],
  ]) {
    const { stacks, warnings } = await top(file, "--source-maps", folder);
    assert.deepEqual(stacks, raw.stacks);
    assert.equal(warnings.length, 1);
    assert.ok(warnings[0].includes(`${script} is ${reason}`), warnings[0]);
  }
  await assertBadInput(["top", file, "--source-maps", join(root, "none")], /the folder .*none: /);
});

test("a missing, damaged or stale map leaves the raw frames and one warning", async () => {
  const root = await typescriptProject();
  const build = () => BUNDLERS.esbuild(root, "node", "linked", { entryNames: "bundle" });
  const old = readFileSync(`${await build()}.map`, "utf8");
  edit(root);
  const script = await build();
  for (const [reason, map] of [
    ["missing", undefined],
    ["damaged", old.slice(0, -20)],
    ["from another build", old],
    ["from another build", JSON.stringify({ ...JSON.parse(old), mappings: "" })],
  ]) {
    if (map) writeFileSync(`${script}.map`, map);
    else rmSync(`${script}.map`);
    const result = await top(await record({ script }));
    const files = result.stacks.flatMap(({ frames }) => frames.flatMap(({ file }) => file ?? []));
    assert.deepEqual([...new Set(files)], [script]);
    assert.equal(result.warnings.length, 1);
    assert.ok(result.warnings[0].includes(`${script} is ${reason}`), result.warnings[0]);
  }
});

test("diff matches the stacks of two builds whose hashes and minified names differ", async () => {
  const before = await linked();
  const root = await typescriptProject();
  edit(root);
  const main = join(root, "src/main.ts");
  writeFileSync(main, readFileSync(main, "utf8").replace("_leak(103)", "_leak(1103)"));
  const script = await BUNDLERS.esbuild(root, "node", "linked");
  const result = await ask(["diff", before.file, await record({ script })]);
  assert.equal(result.net, 1000);
  assert.deepEqual(
    result.stacks.map(({ frames }) => frames[3].name),
    ["arrow"],
  );
});

test("the hotkey's download carries the maps, and nothing is requested before it", async (t) => {
  const root = await typescriptProject();
  const folder = dirname(await BUNDLERS.esbuild(root, "page", "linked", { entryNames: "page" }));
  const { page, lines } = await openPage(t, await chromium(), folder);
  await whenReady(page);
  const requests = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname));
  await page.evaluate("work().then(() => emheap.exportSnapshot('recording'))");
  assert.deepEqual(requests, []);
  const speedscope = await (await pressHotkey(page)).path();
  assert.deepEqual(requests, ["/page.js", "/page.js.map"]);
  await eventually(() => assert.match(lines.at(-1), /npx emheap export memory-profile-/));
  const recording = await downloadFrom(page, () => page.evaluate("downloadSnapshot('recording')"));

  const leaky = expectNoLeak(page, () => page.evaluate("work()"), { cycles: 3, warmup: 0 });
  await assert.rejects(leaky, /keepForever \(index.js:2\)/);

  rmSync(root, { recursive: true });
  await assertResolved(speedscope);
  await assertResolved(await recording.path());
});

test("emheap/test names the sources' lines, and takes suppressions by their names", async () => {
  const root = await typescriptProject();
  writeFileSync(
    join(root, "src/node.ts"),
    `import { expectNoLeak } from "emheap/test";
    import { work } from "./main.js";
    require("../public/app.js")().then((app) =>
      expectNoLeak(() => work(app), { cycles: 3, suppressions: ["leak:scene.ts", "leak:keepForever"] }));`,
  );
  const external = ["../public/app.js", "emheap/test"];
  const script = await BUNDLERS.esbuild(root, "node", "hidden", { external });
  const { stderr } = await executeNode([script], { cwd: root });
  assert.match(stderr, new RegExp(`${101 + 102 + 103 + 104 + 105 + 106 + 107} bytes a cycle`));
  assert.ok(stderr.includes(`(anonymous) (${placeOfComment("107 (anonymous)")})`), stderr);
  rmSync(join(root, "dist"), { recursive: true });
  await assertResolved(join(root, "emheap-recordings/heap-1.emheap"));
});

// Attaching in browsers: by a script tag, by a bundler's import, and by `run --attach`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as esbuild from "esbuild";
import { expectNoLeak } from "../../js/testing/playwright.js";
import { pressHotkey } from "../../scripts/browser.js";
import { publishedApp, stackHolding } from "../helpers/attach.js";
import { browserNamed, chromium } from "../helpers/browsers.js";
import { ask, saved, succeedWith } from "../helpers/cli.js";
import { openPage, whenReady } from "../helpers/pages.js";
import { BROWSERS, matrixTest, RUN_BROWSERS, test, testVariants } from "../helpers/variants.js";

const PACKAGE = '<script src="node_modules/pkg/app.js"></script>';

const DRAW = `create().then((app) => {
  globalThis.draw = function draw() {
    app._drop_image(app._make_image(50));
    return app._make_image(300);
  };
  for (let i = 0; i < 4; i++) draw();
  if (globalThis.document) document.title = "ready";
});`;

async function site(files, flags) {
  const { project } = await publishedApp(flags);
  for (const [name, text] of Object.entries({ "draw.js": DRAW, ...files }))
    writeFileSync(`${project}/${name}`, text);
  return project;
}

const WITH_TAG = {
  "index.html": `<script src="node_modules/emheap/dist/attach.js"></script>${PACKAGE}<script src="draw.js"></script>`,
};

const wasmAndCaller = async (file) => (await stackHolding(file, 1200)).slice(0, 4).join();

testVariants("a script tag attaches", { browser: BROWSERS }, async ({ browser }, t) => {
  const folder = await site(WITH_TAG, ["--emit-symbol-map"]);
  const { page } = await openPage(t, await browserNamed(browser), folder);
  await whenReady(page);
  const bytes = await page.evaluate(() => [...emheap.exportSnapshot("recording")]);
  assert.equal(
    await wasmAndCaller(saved("page.emheap", Buffer.from(bytes))),
    "malloc,new_pixels,make_image,draw:4",
  );
});

test("the hotkey downloads an attached module's profile", async (t) => {
  const { page } = await openPage(t, await chromium(), await site(WITH_TAG));
  await whenReady(page);
  const download = await pressHotkey(page);
  assert.match(await wasmAndCaller(await download.path()), /make_image,draw:4$/);
});

test("a bundle that imports emheap/attach has its finding at the line in TypeScript", async () => {
  const folder = await site({
    "main.ts": `import "emheap/attach";
      import create from "pkg/app.js";
      const app: Promise<{ _make_image(size: number): number }> = create();
      Object.assign(window, { draw: async function drawPreview(): Promise<void> {
        (await app)._make_image(300);
      } });`,
    "index.html": '<script src="node_modules/pkg/main.js"></script>',
    "scenario.mjs": 'export default (page) => page.evaluate("draw()");',
  });
  await esbuild.build({
    entryPoints: [`${folder}/main.ts`],
    outfile: `${folder}/node_modules/pkg/main.js`,
    external: ["fs", "path", "node:*"],
    bundle: true,
    minify: true,
    sourcemap: true,
  });
  const run = "run index.html --scenario scenario.mjs --cycles 4 --out run.emheap";
  await succeedWith(run.split(" "), { cwd: folder });
  const [{ findings }] = (await ask(["check", `${folder}/run.emheap`], 1)).checks;
  assert.deepEqual(
    findings.map(({ frame, bytesPerCycle }) => [frame.name, frame.line, bytesPerCycle]),
    [["drawPreview", 5, 300]],
  );
  assert.match(findings[0].frame.file, /main\.ts$/);
});

test("a module that hooks would make too large to compile synchronously loads untouched", async (t) => {
  const folder = await site(WITH_TAG);
  const wasm = readFileSync(`${folder}/node_modules/pkg/app.wasm`);
  // A custom section with no name, whose size takes four bytes, brings it to exactly 8 MB.
  const size = 8 * 2 ** 20 - wasm.length - 5;
  const header = [
    0,
    ...[0, 7, 14, 21].map((shift) => ((size >> shift) & 127) | (shift < 21 ? 128 : 0)),
  ];
  writeFileSync(
    `${folder}/large.wasm`,
    Buffer.concat([wasm, Buffer.from(header), Buffer.alloc(size)]),
  );
  const { page, lines } = await openPage(t, await chromium(), folder);
  await page.evaluate(async () => {
    new WebAssembly.Module(await (await fetch("large.wasm")).arrayBuffer());
  });
  assert.match(lines.join(), /Not profiling .* past the 8 MB/);
});

async function runAttached(folder, ...more) {
  const run = ["run", "index.html", "--attach", "--out", "run.emheap", ...more];
  const { stderr } = await succeedWith(run, { cwd: folder });
  assert.doesNotMatch(stderr, /404/);
  const files = readdirSync(folder).filter((name) => name.endsWith(".emheap"));
  assert.equal(files.length, 1);
  assert.match(await wasmAndCaller(`${folder}/${files[0]}`), /make_image,draw:4$/);
}

testVariants("`run --attach` profiles a page", { browser: RUN_BROWSERS }, async ({ browser }) => {
  const folder = await site({ "index.html": `${PACKAGE}<script src="draw.js"></script>` });
  await runAttached(folder, "--browser", browser.toLowerCase());
});

test("`run --attach` profiles a page's worker", async () => {
  const folder = await site({
    "index.html": '<script>new Worker("node_modules/pkg/worker.js")</script>',
    "node_modules/pkg/worker.js": 'importScripts("app.js", "/draw.js");',
  });
  await runAttached(folder);
});

matrixTest("a worker that attaches by itself serves the hotkey of emheap/page", async (t) => {
  const folder = await site({
    "index.html": `<script type="module">
      import "./node_modules/emheap/js/page/index.js";
      new Worker("node_modules/pkg/worker.js").onmessage = () => { document.title = "ready"; };
    </script>`,
    "node_modules/pkg/worker.js": `importScripts("../emheap/dist/attach.js", "app.js", "/draw.js");
      setInterval(() => globalThis.draw && postMessage(0), 10);`,
  });
  const { page } = await openPage(t, await chromium(), folder);
  await whenReady(page);
  const download = await pressHotkey(page);
  assert.match(await wasmAndCaller(await download.path()), /make_image,draw:4$/);
});

matrixTest("emheap/playwright judges an attached module", async (t) => {
  const folder = await site({
    ...WITH_TAG,
    "draw.js": `const loading = create();
      async function mended() { const app = await loading; app._drop_image(app._make_image(700)); }
      async function forget() { (await loading)._make_image(700); }`,
  });
  const { page } = await openPage(t, await chromium(), folder);
  await expectNoLeak(page, () => page.evaluate("mended()"));
  await assert.rejects(
    expectNoLeak(page, () => page.evaluate("forget()")),
    /700 bytes a cycle.*forget \(draw\.js:3\)/s,
  );
});

// Every way of loading a module under Node, and the modules that are left as they are.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import * as esbuild from "esbuild";
import { publishedApp, stackHolding, use } from "../helpers/attach.js";
import { succeedInNode } from "../helpers/build.js";
import { ask, emheap, succeedWith } from "../helpers/cli.js";
import { test, testVariants } from "../helpers/variants.js";

const RESPONSE = 'new Response(bytes, { headers: { "Content-Type": "application/wasm" } })';

/** Each gives an instance, from `bytes` and `imports`. */
const LOADERS = {
  bytes: "(await WebAssembly.instantiate(bytes, imports)).instance",
  "a view inside a larger buffer":
    "(await WebAssembly.instantiate(Buffer.concat([Buffer.alloc(9), bytes, bytes]).subarray(9, 9 + bytes.length), imports)).instance",
  "compile, then instantiate":
    "await WebAssembly.instantiate(await WebAssembly.compile(bytes), imports)",
  constructors: "new WebAssembly.Instance(new WebAssembly.Module(bytes), imports)",
  streamed: `(await WebAssembly.instantiateStreaming(Promise.resolve(${RESPONSE}), imports)).instance`,
  "streamed, then constructed": `new WebAssembly.Instance(await WebAssembly.compileStreaming(${RESPONSE}), imports)`,
};

const createWith = (loader) =>
  `await create({ instantiateWasm(imports, done) { (async () => done(${loader}))(); return {}; } })`;

testVariants("a module is attached", { loader: { test: Object.keys(LOADERS) } }, async (each) => {
  const { value } = await use(
    await publishedApp(),
    `(${createWith(LOADERS[each.loader])})._make_image(123); return JSON.parse(emheap.getSnapshotJson()).liveBytes;`,
  );
  assert.equal(value, 123);
});

test("a module in base64 that is compiled synchronously is attached", async () => {
  const app = await publishedApp(["-sSINGLE_FILE", "-sWASM_ASYNC_COMPILATION=0"]);
  const { file } = await use(
    app,
    "const draw = (app) => app._make_image(5); draw(await create());",
  );
  assert.ok((await stackHolding(file, 5)).includes("draw:1"));
});

test("the app sees the exports and the classes that it would have", async () => {
  const body = `const module = new WebAssembly.Module(bytes);
    let instance;
    ${createWith("instance = new WebAssembly.Instance(module, imports)")};
    return [Object.keys(instance.exports), WebAssembly.Module.exports(module), WebAssembly.Module.imports(module),
      module instanceof WebAssembly.Module, instance instanceof WebAssembly.Instance, module.constructor === WebAssembly.Module, WebAssembly.instantiate.name];`;
  const app = await publishedApp();
  assert.deepEqual((await use(app, body)).value, (await use(app, body, { attach: false })).value);
});

test("`run --attach` records each instance of one module, also in a worker", async () => {
  const { project } = await publishedApp();
  writeFileSync(
    `${project}/twice.cjs`,
    `const { isMainThread, workerData, Worker } = require("worker_threads"), create = require("pkg/app.js");
    (async () => {
      const module = workerData ?? await WebAssembly.compile(require("fs").readFileSync("node_modules/pkg/app.wasm"));
      for (const size of isMainThread ? [100, 200] : [300])
        (${createWith("await WebAssembly.instantiate(module, imports)")})._make_image(size);
      if (isMainThread) new Worker(__filename, { workerData: module });
    })();`,
  );
  const run = ["run", "twice.cjs", "--out", "run.emheap"];
  const without = await emheap(run, { cwd: project });
  assert.equal(without.status, 2);
  assert.match(without.stderr, /has no profiled module.*run --attach/);
  await succeedWith([...run, "--attach"], { cwd: project });
  const files = readdirSync(project).filter((name) => name.endsWith(".emheap"));
  const tops = await Promise.all(files.map((name) => ask(["top", `${project}/${name}`])));
  assert.deepEqual(tops.map(({ total }) => total).sort(), [100, 200, 300]);
});

test("the global `emheap` marks every attached instance", async () => {
  const { file } = await use(
    await publishedApp(),
    `const older = await create(), newer = await create();
    for (let i = 0; i < 4; i++) { older._make_image(100); newer._make_image(200); emheap.mark("cycle"); }`,
  );
  const growthOf = async (path) => (await ask(["check", path], 1)).checks[0].value;
  assert.equal(await growthOf(file), 100);
  assert.equal(await growthOf(file.replace(/\.emheap$/, "-2.emheap")), 200);
});

test("the import works in a bundle for Node that is an ES module", async () => {
  const { project } = await publishedApp();
  const contents = `import "emheap/attach";
    (await (await import("./node_modules/pkg/app.js")).default())._make_image(5);
    console.log(JSON.parse(emheap.getSnapshotJson()).liveBytes);`;
  await esbuild.build({
    stdin: { contents, resolveDir: project },
    outfile: `${project}/bundle.mjs`,
    external: ["./node_modules/pkg/app.js"],
    bundle: true,
    format: "esm",
    platform: "node",
  });
  assert.equal((await succeedInNode([`${project}/bundle.mjs`])).stdout, "5\n");
});

test("a damaged module fails with the engine's own error", async () => {
  const body = `const errors = [];
    const changed = (at) => Uint8Array.from(bytes, (byte, i) => (i === at ? 0xff : byte));
    for (const damaged of [bytes.subarray(0, -1000), changed(0), changed(9), changed(3000), "text", undefined]) {
      const tries = [(bytes) => new WebAssembly.Module(bytes), WebAssembly.compile, (bytes) => WebAssembly.instantiate(bytes, {}),
        (bytes) => WebAssembly.compileStreaming(${RESPONSE}), (bytes) => WebAssembly.instantiateStreaming(new Response(bytes))];
      for (const attempt of tries) try { await attempt(damaged); } catch (error) { errors.push(String(error)); }
    }
    return errors;`;
  const app = await publishedApp();
  const [plain, attached] = [await use(app, body, { attach: false }), await use(app, body)];
  assert.ok(plain.value.length >= 25);
  assert.deepEqual([attached.value, attached.stderr], [plain.value, ""]);
});

const DECLINED = {
  "-sMALLOC=emmalloc": /no malloc that is plainly Emscripten's dlmalloc/,
  "-sMALLOC=mimalloc": /no malloc that is plainly Emscripten's dlmalloc/,
  "-pthread": /it uses threads/,
};

testVariants(
  "a module that cannot be profiled loads untouched, with one line",
  { flag: { test: ["-sMALLOC=emmalloc", "-pthread"], matrix: ["-sMALLOC=mimalloc"] } },
  async ({ flag }) => {
    const { value, stderr } = await use(
      await publishedApp([flag]),
      "return [(await create())._make_image(5) > 0, typeof emheap];",
    );
    assert.deepEqual(value, [true, "undefined"]);
    assert.match(stderr, /^\[MemoryProfiler\] Not profiling the wasm of pkg: [^\n]*\n$/);
    assert.match(stderr, DECLINED[flag]);
  },
);

test("a module that was linked with emheap keeps its own profiler", async () => {
  const { value, stderr, file } = await use(
    await publishedApp([], { options: "banner=false" }),
    "const app = await create(); app._make_image(5); return [app.emheap === emheap, JSON.parse(emheap.getSnapshotJson()).stacks];",
  );
  assert.deepEqual([value, stderr], [[true, "stamped"], ""]);
  assert.ok((await stackHolding(file, 5)).includes("new_pixels"));
});

test("emheap/test judges an attached module", async () => {
  const { value } = await use(
    await publishedApp(),
    `const { expectNoLeak } = require("emheap/test"), app = await create();
    await expectNoLeak(() => app._drop_image(app._make_image(700)));
    const failure = (options) => expectNoLeak(function forget() { app._make_image(700); }, options).catch((error) => error.message);
    return [await failure(), await failure({ module: app })];`,
  );
  assert.match(value[0], /700 bytes a cycle.*forget \(use\.cjs:3\)/s);
  assert.match(value[1], /attached.*leave `module` out/s);
});

// features=minimal, which preset=production picks: how small it is, what it still does, and what it
// says of the rest.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { instantiate, PTHREADS, productionApp, recordingOf } from "../helpers/apps.js";
import { assertRefused, build, link, ROOT, succeedInNode } from "../helpers/build.js";
import { ask, emheap, namesOf, saved } from "../helpers/cli.js";
import { ingest } from "../helpers/profile-server.js";
import { test, testVariants } from "../helpers/variants.js";

const KB = 1024;
const REMEDY = /Link with features=all/;
const BRIDGE = `${ROOT}dist/minimal-bridge.js`;

// So far above the distance between samples that each block is sampled, and counts as itself.
const LARGE = 20_000_000;

const gzipped = (path) => gzipSync(readFileSync(path)).length;

test("the download is at most 1.15 times the plain build's plus 25 KB, and the bridge 10 KB", async () => {
  const [plain, shipped] = (await Promise.all([productionApp(null), productionApp()])).map(
    ({ script, wasm }) => gzipped(script) + gzipped(wasm),
  );
  assert.ok(shipped <= 1.15 * plain + 25 * KB, `${plain} bytes became ${shipped}`);
  assert.ok(gzipped(BRIDGE) <= 10 * KB, `${gzipped(BRIDGE)} bytes`);
});

test("a call of what is left out says how to get it, and a mark does not throw", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const { emheap: api } = await instantiate(productionApp());
  for (const format of ["speedscope", "recording"]) {
    assert.throws(() => api.exportSnapshot(format), REMEDY);
    assert.throws(() => api.downloadSnapshot(format), REMEDY);
    assert.throws(() => api.uploadEvery("http://127.0.0.1/", { format }), REMEDY);
  }
  for (const call of ["collectHeapDump", "collectPerfCounters", "collectCpuSamples"])
    await assert.rejects(api[call](), REMEDY);
  api.mark("cycle");
  api.mark("cycle", { heapGraph: true });
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /marks are ignored. Link with features=all/);
});

test("`emheap run` says what a minimal build lacks", async () => {
  const { script, folder } = await productionApp();
  const { status, stderr } = await emheap(["run", script, "--out", `${folder}/run.emheap`]);
  assert.equal(status, 2);
  assert.match(stderr, /leaves out what EMHEAP_OUT and `emheap run` need. Link with features=all/);
});

test("the events, the globals and downloads work, with pprof as the format", async (t) => {
  t.mock.method(console, "warn", () => {});
  const app = await productionApp();
  const instance = await instantiate(app);
  assert.equal(globalThis.emheap, instance.emheap);
  const events = [];
  for (const type of ["grow", "limit", "out-of-memory"])
    instance.emheap.on(type, (event) => events.push(event));
  instance.emheap.setLimit(LARGE / 2);
  instance._leak(LARGE);
  assert.equal(instance._leak(2 ** 31 - 1), 0);
  assert.deepEqual(
    events.map(({ type }) => type),
    ["grow", "limit", "out-of-memory"],
  );
  assert.equal(events[2].topHolders[0].bytes, LARGE);

  const program = `require("./app.js")().then((app) => {
    app._leak(${LARGE});
    process.stdout.write(downloadSnapshot());
  })`;
  const { stdout } = await succeedInNode(["--eval", program], { cwd: app.folder });
  assert.match(stdout, /^memory-profile-.*\.pb$/);
  assert.equal(ingest(readFileSync(`${app.folder}/${stdout}`)).samples[0].inuse_space, LARGE);
});

test("a pprof file says that it began with start()", async () => {
  const instance = await instantiate(productionApp("preset=production:enabled=false"));
  const before = instance._leak(LARGE);
  instance.emheap.start();
  instance._leak(2 * LARGE);
  instance._release(before);
  const { total, warnings } = await ask(["top", saved("a.pb", instance.emheap.exportSnapshot())]);
  assert.equal(total, 2 * LARGE);
  assert.match(warnings.join(), /began with start\(\), [\d.]+ s after the app did/);
});

const LINKS = {
  "one thread": { flags: ["-O1"] },
  "two threads": { flags: [...PTHREADS, "-sEXIT_RUNTIME"] },
  "the oldest Emscripten": { flags: ["-O2"], oldest: true },
  "the newest Emscripten": { flags: ["-O2"], newest: true },
};

testVariants(
  "the calls of emheap.h work or say why not, and the bridge has every import",
  { kind: { test: Object.keys(LINKS).slice(0, 1), matrix: Object.keys(LINKS).slice(1) } },
  async ({ kind }) => {
    const app = await build("shipped_calls.c", {
      ...LINKS[kind],
      flags: [...LINKS[kind].flags, "-sINITIAL_MEMORY=64MB"],
      options: "preset=production",
    });
    const { stdout, stderr } = await succeedInNode([app.script], { cwd: app.folder });
    assert.equal(stdout, "1 1 1 1 1\n");
    assert.equal(stderr.match(/Link with features=all/g).length, 3, stderr);
    assert.ok(!existsSync(`${app.folder}/heap.emheap`));
    const top = (...flags) =>
      ask(["top", `${app.folder}/heap.pb`, "--symbols", app.folder, ...flags]);
    const [largest] = (await top()).stacks;
    assert.match(namesOf(largest), /work;realloc$/);
    assert.equal((await top("--focus", "realloc")).total, LARGE);
    assert.equal((await top("--heap", "pool")).total, 300);

    const called = readFileSync(app.script, "utf8").match(/(?<=emheapImports\?\.\[")\w+/g);
    const bridge = readFileSync(BRIDGE, "utf8");
    assert.ok(called.includes("capture"));
    assert.deepEqual(
      called.filter((name) => !new RegExp(`[{,]${name}:`).test(bridge)),
      [],
    );
  },
);

testVariants(
  "an option beside the preset brings back the recording",
  { option: { test: ["features=all"], matrix: ["interval=1000"] } },
  async ({ option }) => {
    const app = await productionApp(`preset=production:${option}`);
    const instance = await instantiate(app);
    instance._leak(LARGE);
    const { stacks } = await ask(["top", recordingOf(instance), "--symbols", app.folder]);
    assert.equal(namesOf(stacks[0]), "leak;make;malloc");
  },
);

test("features=minimal is refused beside an option that needs more", async () => {
  const options = "preset=production:features=minimal:hotkey=true:interval=5";
  assertRefused(await link("library.c", { options }), /needs interval=0, hotkey=false, as in/);
});

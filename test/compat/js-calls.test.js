// The calls, events and globals of the JavaScript API, under Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { countersOf, linkApp, startApp } from "./support/app.js";
import { ask } from "./support/emheap.js";
import { assertHas, atLeast, between, isList, isNumber, MB } from "./support/expect.js";
import {
  assertExport,
  bytesThrough,
  downloadName,
  EXTENSIONS,
  parseJson,
  readPerfetto,
  readPprof,
  readSpeedscope,
} from "./support/formats.js";
import { portFlag } from "./support/link.js";
import { newFolder } from "./support/process.js";
import { listen } from "./support/server.js";

const growing = ["-sALLOW_MEMORY_GROWTH", "-sINITIAL_MEMORY=16MB", "-sMAXIMUM_MEMORY=64MB"];
const folder = await linkApp([...growing, portFlag("banner=false")]);

// Downloads go to the working folder.
process.chdir(newFolder());

const HELD = { take_many: 3000, take: 50 };

/** Holds HELD, after a temporary block of 9,000 bytes. */
async function busyApp() {
  const app = await startApp(folder);
  app._take_many(3, 1000);
  app._give_back(app._take(9000));
  app._take(50);
  return app;
}

function eventsOf(app, type) {
  const events = [];
  const stop = app.emheap.on(type, (event) => events.push(event));
  return { events, stop };
}

test("exportSnapshot and downloadSnapshot, in each format and by default", async () => {
  const { emheap } = await busyApp();
  for (const given of [...Object.keys(EXTENSIONS), undefined]) {
    const format = given ?? "speedscope";
    const bytes = emheap.exportSnapshot(given);
    assert.ok(bytes instanceof Uint8Array);
    await assertExport(format, bytes, HELD);
    const name = emheap.downloadSnapshot(given);
    assert.match(name, downloadName(format));
    await assertExport(format, readFileSync(name), HELD);
  }
  assert.throws(() => emheap.exportSnapshot("unknown"));
  assert.throws(() => emheap.downloadSnapshot("unknown"));
});

test("what each format holds beside the live bytes", async () => {
  const app = await busyApp();
  const exported = (format) => Buffer.from(app.emheap.exportSnapshot(format));
  const exact = { untrackedBlocks: 0, untrackedBytes: 0, sampleBytes: 0 };
  // The six metrics of the function `take`, in the manual's order.
  const metrics = [50, 1, 9050, 2, 9000, 1];

  const speedscope = exported("speedscope");
  assertHas(parseJson(speedscope), {
    emheap: exact,
    profiles: { 0: { name: "Native Memory Allocations", unit: "bytes", type: "sampled" } },
  });
  assert.deepEqual(
    metrics.map((_, i) => bytesThrough(readSpeedscope(speedscope, i), "take")),
    metrics,
  );

  const perfview = parseJson(exported("perfview"));
  assertHas(perfview, { emheap: exact, Samples: [{ Metric: 3000 }, { Metric: 50 }] });
  assert.deepEqual(
    perfview.StackSource.Samples.toSorted((a, b) => b.Metric - a.Metric),
    perfview.Samples,
  );

  const types = "inuse_space inuse_objects alloc_space alloc_objects peak_space temporary_objects";
  assert.deepEqual(
    types.split(" ").map((type) => bytesThrough(readPprof(exported("pprof"), type), "take")),
    metrics,
  );

  app.emheap.mark("before");
  app._take(25);
  const dumps = readPerfetto(exported("perfetto")).map((dump) => bytesThrough(dump, "take"));
  assert.deepEqual(dumps, [50, 75]);
});

test("getSnapshotJson is a string, which tells whether preRun is over", async () => {
  let early;
  const preRun = [(module) => (early = module.emheap.getSnapshotJson())];
  const app = await startApp(folder, { preRun });
  app._take(123);
  assertHas(JSON.parse(early), { pagePreRunIsFinished: false });
  assertHas(countersOf(app), { pagePreRunIsFinished: true, liveBytes: 123 });
});

test("the namespace and the bare globals are the newest instance's", async () => {
  const older = await busyApp();
  const newest = await startApp(folder);
  newest._take(77);
  assert.equal(globalThis.emheap, newest.emheap);
  assertHas(JSON.parse(globalThis.getSnapshotJson()), { liveBytes: 77 });
  await assertExport("perfview", readFileSync(globalThis.downloadSnapshot("perfview")), {
    take: 77,
  });
  assertHas(countersOf(older), { liveBytes: 3050 });
});

test("mark adds a snapshot, with a heap graph if asked", async () => {
  const app = await busyApp();
  app.emheap.mark("graphed", { heapGraph: true });
  app._take(1);
  app.emheap.mark("bare");
  const file = app.emheap.downloadSnapshot("recording");
  const options = { cwd: process.cwd() };
  assertHas(await ask(["top", file, "--at", "bare"], options), { total: 3051 });
  assertHas(await ask(["retainers", file, "--at", "graphed", "--focus", "take_many"], options), {
    totals: { unreachable: { blocks: 3, bytes: 3000 } },
  });
});

test("collectHeapDump", async () => {
  const promise = (await busyApp()).emheap.collectHeapDump();
  await assertExport("heapsnapshot", await promise.then((bytes) => bytes), HELD);
});

test("collectPerfCounters, as JSON and as CSV", async () => {
  const app = await busyApp();
  const collect = (format) => app.emheap.collectPerfCounters({ durationSeconds: 0.2, format });
  const texts = Promise.all([collect("json"), collect(undefined), collect("csv")]);
  app._take(1000);
  const [json, byDefault, csv] = await texts;
  for (const samples of [json, byDefault].map((text) => JSON.parse(text))) {
    assertHas(samples[0], { timeMs: isNumber, liveBytes: 3050, liveBlocks: 4 });
    assertHas(samples.at(-1), { timeMs: isNumber, liveBytes: 4050, liveBlocks: 5 });
  }
  const lines = csv.trim().split("\n");
  const [heading, last] = [lines[0], lines.at(-1)].map((line) => line.split(","));
  assertHas(Object.fromEntries(heading.map((key, i) => [key, Number(last[i])])), {
    timeMs: isNumber,
    liveBytes: 4050,
  });
});

test("collectCpuSamples", async () => {
  const { emheap } = await busyApp();
  assertHas(parseJson(await emheap.collectCpuSamples({ durationSeconds: 0.05 })), {
    nodes: { 0: { callFrame: { functionName: "(root)" } } },
    samples: isList,
    timeDeltas: isList,
  });
});

test("upload posts the export, and rejects unless the status is 2xx", async () => {
  const { emheap } = await busyApp();
  const requests = [];
  const url = await listen(async (request, response) => {
    requests.push({ method: request.method, body: await buffer(request) });
    response.writeHead(Number(request.url.slice(1)), { Connection: "close" }).end();
  });
  assert.equal((await emheap.upload(`${url}201`)).status, 201);
  await emheap.upload(new URL(`${url}200`), "pprof");
  await assert.rejects(emheap.upload(`${url}500`));
  assertHas(requests, Array(3).fill({ method: "POST" }));
  await assertExport("speedscope", requests[0].body, HELD);
  await assertExport("pprof", requests[1].body, HELD);
});

test("setLimit arms the limit event, which fires once, and 0 disarms it", async () => {
  const app = await startApp(folder);
  const { events } = eventsOf(app, "limit");
  app.emheap.setLimit(2500);
  app._take_many(5, 1000);
  assertHas(events, [{ type: "limit", limitBytes: 2500, liveBytes: 3000 }]);
  app.emheap.setLimit(6000);
  app.emheap.setLimit(0);
  app._take_many(5, 1000);
  assert.equal(events.length, 1);
});

test("the grow event, until its listener is removed", async () => {
  const app = await startApp(folder);
  const { events, stop } = eventsOf(app, "grow");
  const previousBytes = app.HEAPU8.length;
  app._take(20 * MB);
  const memoryBytes = app.HEAPU8.length;
  stop();
  app._take(30 * MB);
  assertHas(app.HEAPU8.length, atLeast(memoryBytes + 1));
  assertHas(events, [{ type: "grow", previousBytes, memoryBytes }]);
});

test("the out-of-memory event", async () => {
  const app = await busyApp();
  const { events } = eventsOf(app, "out-of-memory");
  assert.equal(app._take(100 * MB), 0);
  const stackIn = (name) => ({ 0: /^malloc/, 1: new RegExp(`^${name}\\b`) });
  assertHas(events, [
    {
      type: "out-of-memory",
      requestedBytes: 100 * MB,
      stack: stackIn("take"),
      // Of the 16 MB, static data and the stack have a little over 1 MB.
      freeBytes: between(14 * MB, 16 * MB),
      largestFreeBlock: between(14 * MB, 16 * MB),
      liveBytes: 3050,
      memoryBytes: app.HEAPU8.length,
      topHolders: [
        { bytes: 3000, blocks: 3, stack: stackIn("take_many") },
        { bytes: 50, blocks: 1, stack: stackIn("take") },
      ],
      aborting: false,
    },
  ]);
});

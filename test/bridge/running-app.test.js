// The JS calls for a running app: counters, uploads, events and CPU samples.
import assert from "node:assert/strict";
import { once as eventFrom } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { pressHotkey } from "../../scripts/browser.js";
import { instantiate } from "../helpers/apps.js";
import { browserNamed, chromium } from "../helpers/browsers.js";
import { AS_MODULE, build, newFolder } from "../helpers/build.js";
import { once, sql } from "../helpers/cli.js";
import { openPage, whenReady, writePage } from "../helpers/pages.js";
import { Profile } from "../helpers/profile.js";
import { speedscopeRow } from "../helpers/speedscope.js";
import { test, testVariants } from "../helpers/variants.js";

const library = once(async () => {
  const flags = ["-O2", ...AS_MODULE, "-sALLOW_MEMORY_GROWTH"];
  const app = await build("library.c", { flags, options: "banner=false" });
  writePage(
    app,
    '<script src="app.js"></script><script>create().then((app) => { window.app = app; document.title = "ready"; });</script>',
  );
  return app;
});
const newInstance = () => instantiate(library());

async function newPage(t, browser) {
  const { page } = await openPage(t, await browserNamed(browser), (await library()).folder);
  await whenReady(page);
  return page;
}

test("collectPerfCounters", async () => {
  const app = await newInstance();
  const both = ["json", "csv"].map((format) =>
    app.emheap.collectPerfCounters({ durationSeconds: 0.2, format }),
  );
  app._leak(1234);
  const [json, csv] = await Promise.all(both);
  assert.deepEqual(
    [0, -1].map((i) => JSON.parse(json).at(i).liveBytes),
    [0, 1234],
  );
  const rows = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  assert.equal(rows.at(-1)[rows[0].indexOf("liveBytes")], "1234");
  await assert.rejects(app.emheap.collectPerfCounters({ format: "xml" }), /Use "json" or "csv"/);
  await assert.rejects(app.emheap.collectPerfCounters({ durationSeconds: -1 }), /above 0/);
});

test("upload, and its failures", async () => {
  const app = await newInstance();
  app._leak(1234);
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ method: request.method, body: await buffer(request) });
    response.writeHead(request.url === "/full" ? 507 : 200, { Connection: "close" }).end();
  });
  await eventFrom(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    await app.emheap.upload(url);
    await assert.rejects(app.emheap.upload(`${url}/full`, "pprof"), /status 507/);
    await assert.rejects(app.emheap.upload(url, "bmp"), /no known format/);
  } finally {
    await eventFrom(server.close(), "close");
  }
  assert.deepEqual(
    [received.length, received[0].method, new Profile(received[0].body).total()],
    [2, "POST", 1234],
  );
  await assert.rejects(app.emheap.upload(url), /The upload to .* failed/);
});

test("the limit and grow events", async () => {
  const app = await newInstance();
  const events = [];
  const memory = () => JSON.parse(app.emheap.getSnapshotJson()).memoryBytes;
  const before = memory();
  const stops = ["limit", "grow"].map((type) => app.emheap.on(type, (event) => events.push(event)));
  app.emheap.setLimit(1000);
  for (const size of [600, 400, 1, 1, 1e8]) app._leak(size);
  assert.deepEqual(events, [
    { type: "limit", limitBytes: 1000, liveBytes: 1001 },
    { type: "grow", previousBytes: before, memoryBytes: memory() },
  ]);
  for (const stop of stops) stop();
  app._leak(1e8);
  assert.equal(events.length, 2);
});

// Runs in a page too, so it uses nothing from this file.
const sample = async (instance = window.app) => {
  const samples = instance.emheap.collectCpuSamples({ durationSeconds: 0.3 });
  // The profiler starts and stops between tasks, so the work goes on in spells until it has stopped.
  const pause = () => new Promise((wake) => setTimeout(wake));
  while (!(await Promise.race([samples, pause()])))
    for (const end = Date.now() + 50; Date.now() < end; ) instance._leak_many(1000, 0);
  return new TextDecoder().decode(await samples);
};

test("collectCpuSamples: the real speedscope opens Node's and Chromium's", async (t) => {
  const page = await newPage(t, "Chromium");
  for (const text of [await page.evaluate(sample), await sample(await newInstance())]) {
    const path = `${newFolder()}/a.cpuprofile`;
    writeFileSync(path, text);
    assert.match(await speedscopeRow(page, path, "a.cpuprofile", "leak_many"), /^[\d.]+m?s \(/);
  }
});

testVariants(
  "collectCpuSamples names the remedy where there is no profiler",
  { browser: { matrix: ["Firefox"] } },
  async ({ browser }, t) => {
    await assert.rejects(
      (await newPage(t, browser)).evaluate(sample),
      /offers no profiler here. Use Chromium/,
    );
  },
);

test("marks and the hotkey reach the recording, and marks and growth the Performance panel", async (t) => {
  const page = await newPage(t, "Chromium");
  await (await chromium()).startTracing(page, { categories: ["blink.user_timing"] });
  await page.evaluate('app._leak(1e8); emheap.mark("loaded")');
  const names = JSON.parse(await (await chromium()).stopTracing()).traceEvents.map(
    ({ name }) => name,
  );
  assert.ok(names.includes("emheap: loaded") && names.includes("emheap: memory grew"));

  await pressHotkey(page);
  const file = `${newFolder()}/a.emheap`;
  writeFileSync(file, Buffer.from(await page.evaluate('[...emheap.exportSnapshot("recording")]')));
  const marks = await sql(file, "SELECT label, live_bytes FROM snapshots");
  assert.deepEqual(
    marks,
    ["loaded", "hotkey", "export"].map((label) => ({ label, live_bytes: 1e8 })),
  );
});

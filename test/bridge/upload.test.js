// uploadEvery, and what an upload may and may not send.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { FORMATS } from "../../dist/formats.js";
import { graphApp, instantiate, libraryApp, productionApp } from "../helpers/apps.js";
import { browserNamed } from "../helpers/browsers.js";
import { ROOT, succeedInNode } from "../helpers/build.js";
import { openPage, whenReady, writePage } from "../helpers/pages.js";
import { ingest } from "../helpers/profile-server.js";
import { startUploadServer } from "../helpers/upload-server.js";
import { BROWSERS, test, testVariants } from "../helpers/variants.js";

const KB = 1024;
const quietApp = () => libraryApp("banner=false");
const sumOf = ({ body }, type) => ingest(body).samples.reduce((sum, each) => sum + each[type], 0);

/** Takes over the timer. `turn` lets one second pass, and waits for the upload that this starts. */
function takeTimer(t) {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const { mock } = t.mock.method(globalThis, "fetch");
  const turn = async () => {
    t.mock.timers.tick(1000);
    await Promise.allSettled(mock.calls.map(({ result }) => result));
    await nextTurn();
  };
  return { turn, requests: () => mock.callCount() };
}

test("uploads have the app's headers, and a mistake shows at the call", async (t) => {
  const server = await startUploadServer(t);
  const { emheap } = await instantiate(quietApp());
  await emheap.upload(server.url, "pprof", { headers: { Authorization: "Bearer a" } });
  await emheap.upload(server.url, undefined, { headers: { "content-type": "text/plain" } });
  assert.deepEqual(
    server.posts.map(({ headers }) => [headers.authorization, headers["content-type"]]),
    [
      ["Bearer a", "application/octet-stream"],
      [undefined, "text/plain"],
    ],
  );
  for (const seconds of [0, -1, "60", Number.NaN, 1e9])
    assert.throws(() => emheap.uploadEvery(server.url, { seconds }), /above 0, and at most a day/);
  assert.throws(() => emheap.uploadEvery(server.url, { format: "bmp" }), /no known format/);
  assert.throws(() => emheap.uploadEvery(server.url, { headers: { "a b": "c" } }), /header name/);
  assert.throws(() => emheap.uploadEvery("no url"), /URL/);
});

test("uploadEvery sends nothing before start(), and nothing once it is stopped", async (t) => {
  const server = await startUploadServer(t);
  const app = await instantiate(productionApp("preset=production:enabled=false"));
  const { turn, requests } = takeTimer(t);
  const stop = app.emheap.uploadEvery(server.url, { seconds: 2 });
  const counts = [];
  for (const act of [() => {}, app.emheap.start, () => {}, stop]) {
    act();
    for (let i = 0; i < 2; i++) await turn();
    counts.push(requests());
  }
  assert.deepEqual(counts, [0, 1, 2, 2]);
});

test("a failing server is asked less and less often, and then gets what it has missed", async (t) => {
  const server = await startUploadServer(t);
  const app = await instantiate(quietApp());
  const warn = t.mock.method(console, "warn", () => {});
  const { turn, requests } = takeTimer(t);
  t.after(app.emheap.uploadEvery(server.url, { seconds: 1 }));
  const sentAt = [];
  for (let second = 1; second <= 48; second++) {
    server.status = second < 40 ? 503 : 200;
    app._leak(10);
    await turn();
    if (requests() > sentAt.length) sentAt.push(second);
  }
  assert.deepEqual(sentAt, [1, 3, 7, 15, 31, 47, 48]);
  const accepted = server.posts.slice(-2).map((post) => sumOf(post, "alloc_space"));
  assert.deepEqual(accepted, [470, 10]);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /failed with status 503/);
});

test("a server that never answers has one request at a time, which is given up", async (t) => {
  const server = await startUploadServer(t);
  const app = await instantiate(quietApp());
  t.mock.method(console, "warn", () => {});
  const timeout = new AbortController();
  const { turn, requests } = takeTimer(t);
  t.mock.method(AbortSignal, "timeout", () => timeout.signal, { times: 1 });
  server.status = 0;
  t.after(app.emheap.uploadEvery(server.url, { seconds: 1 }));
  t.mock.timers.tick(100_000);
  await server.received(1);
  t.mock.timers.tick(100_000);
  assert.equal(requests(), 1);
  server.status = 200;
  timeout.abort();
  for (let i = 0; i < 3; i++) await turn();
  assert.equal(server.posts.length, 2);
});

test("with no server, the app goes on, can be collected, and its process ends", async (t) => {
  const server = await startUploadServer(t);
  server.close();
  const program = `
    const create = require(${JSON.stringify((await quietApp()).script)});
    const sleep = () => new Promise((wake) => setTimeout(wake, 10));
    const warned = new Promise((done) => { console.warn = done; });
    const alive = setInterval(() => {}, 1000);
    async function start() {
      const { emheap } = await create();
      globalThis.stop = emheap.uploadEvery("${server.url}", { seconds: 0.01 });
      console.log(await warned);
      return new WeakRef(emheap);
    }
    start().then(async (dropped) => {
      for (let i = 0; i < 500 && dropped.deref(); i++) await sleep().then(() => gc());
      console.log(dropped.deref() ? "kept" : "collected");
      globalThis.kept = await create();
      kept.emheap.uploadEvery("${server.url}");
      clearInterval(alive);
    });`;
  const { stdout } = await succeedInNode(["--expose-gc", "--eval", program]);
  assert.match(stdout, /^[^\n]*The upload to .* failed .*\ncollected\n$/);
});

test("no format has the contents of the heap", async (t) => {
  const server = await startUploadServer(t);
  const app = await instantiate(graphApp());
  app.build(10);
  const secret = Buffer.from("a user's secret!");
  const block = app._malloc(4096);
  app.HEAPU8.set(Buffer.alloc(4096, secret), block);
  app.emheap.mark("with a graph", { heapGraph: true });
  for (const { name } of FORMATS) await app.emheap.upload(server.url, name);
  assert.equal(server.posts.length, FORMATS.length);
  for (const { body } of server.posts) assert.ok(body.length > 0 && !body.includes("secret"));
});

// Each of 4,096 stacks gets one block, and the last is large. As pprof, they take over 64 KB.
const MANY_STACKS = `
  function left(app, depth, size) { branch(app, depth, 100); }
  function right(app, depth, size) { branch(app, depth, size); }
  function branch(app, depth, size) {
    if (depth === 0) { app._leak(size); return; }
    left(app, depth - 1, size);
    right(app, depth - 1, size);
  }`;
const LIVE_BYTES = 4095 * 100 + 50_000;

testVariants(
  "a page uploads on a timer and as it is left, with no query and within the limit",
  { browser: BROWSERS },
  async ({ browser }, t) => {
    const server = await startUploadServer(t);
    const app = await quietApp();
    writeFileSync(`${app.folder}/work.js`, MANY_STACKS);
    writePage(
      app,
      `<script src="app.js?secret=1"></script><script src="work.js?secret=2#secret"></script><script>
      const options = { headers: { Authorization: "Bearer a" } };
      create({ locateFile: (name) => name + "?secret=3" }).then((app) => {
        window.app = app;
        branch(app, 12, 50000);
        window.stopTimer = emheap.uploadEvery("${server.url}/timer", { seconds: 0.2, ...options });
        document.title = "ready";
      });
      function prepareToLeave() {
        stopTimer();
        emheap.uploadEvery("${server.url}/last", { seconds: 3600, ...options });
        addEventListener("pagehide", () => navigator.sendBeacon("${server.url}/own", "x".repeat(${15 * KB})));
      }</script>`,
    );
    writeFileSync(`${app.folder}/next.html`, "");
    const { page, url } = await openPage(t, await browserNamed(browser), app.folder, "?secret=4");
    await whenReady(page);
    const [first] = await server.received(2);
    assert.ok(first.body.length > 64 * KB && first.body.includes("/work.js"));
    assert.equal(sumOf(first, "inuse_space"), LIVE_BYTES);

    await page.evaluate("prepareToLeave()");
    // A page of the same origin keeps the process. Firefox stops the scripts of one that it ends.
    await page.goto(`${url}next.html`);
    const postsTo = (path) => server.posts.filter((post) => post.path === path);
    while (!postsTo("/last")[0] || !postsTo("/own")[0])
      await server.received(server.posts.length + 1);
    const [last, ...others] = postsTo("/last");
    assert.ok(last.body.length <= 48 * KB && others.length === 0);
    assert.equal(sumOf(last, "inuse_space"), LIVE_BYTES);
    const { samples } = ingest(last.body);
    assert.ok(samples.find((each) => each.inuse_space === 50_000).names.includes("right"));
    assert.equal(samples.filter(({ names }) => names[0] === "(stack not recorded)").length, 1);
    for (const { body, headers } of [first, last]) {
      assert.deepEqual([headers.authorization, headers.referer], ["Bearer a", undefined]);
      assert.ok(!body.includes("secret"));
    }
  },
);

testVariants(
  'with "emheap/page", a module in a Worker uploads when its page is hidden',
  { browser: BROWSERS },
  async ({ browser }, t) => {
    const server = await startUploadServer(t);
    const app = await quietApp();
    for (const name of ["page", "bridge"])
      cpSync(`${ROOT}js/${name}`, `${app.folder}/${name}`, { recursive: true });
    writeFileSync(
      `${app.folder}/worker.js`,
      `importScripts("app.js");
      create().then((app) => {
        self.app = app;
        app._leak(1234);
        emheap.uploadEvery("${server.url}", { seconds: 3600 });
        postMessage(0);
      });`,
    );
    writePage(
      app,
      `<script type="module">import "./page/index.js";
      new Worker("worker.js").onmessage = () => { document.title = "ready"; };</script>`,
    );
    const { page } = await openPage(t, await browserNamed(browser), app.folder);
    await whenReady(page);
    // A browser that is driven by a test never hides its pages.
    await page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    });
    assert.equal(sumOf((await server.received(1))[0], "inuse_space"), 1234);
  },
);

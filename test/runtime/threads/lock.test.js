// No two threads are ever in the tables at once, and none waits for good.

import assert from "node:assert/strict";
import { PTHREADS } from "../../helpers/apps.js";
import { AS_MODULE, build, run, succeedInNode } from "../../helpers/build.js";
import { once } from "../../helpers/cli.js";
import { runIn } from "../../helpers/engines.js";
import { matrixTest, test, testVariants } from "../../helpers/variants.js";

const options = "stacks=engine:banner=false";
const flags = [...PTHREADS, "-sEXPORTED_FUNCTIONS=_main,_malloc"];
const app = once(() => build("stalls.c", { flags: [...flags, "-sEXIT_RUNTIME"], options }));

const INEXACT = /may be off by/;

matrixTest("a slow owner keeps its lock, and the profile stays exact", async () => {
  const { stdout, stderr, profile } = await run(await app(), ["slow"]);
  assert.equal(stdout, "waited\n");
  assert.doesNotMatch(stderr, INEXACT);
  assert.match(profile.stackOf(555), /^thread 1;.*malloc$/);
  assert.equal(profile.stackOf(777), "main thread;main;malloc");
});

testVariants(
  "a lock is taken over from a worker that has been terminated",
  { engine: { test: ["Node"], matrix: ["Chromium", "Firefox", "WebKit"] } },
  async ({ engine }, t) => {
    const inPage = [...flags, ...AS_MODULE, '-DMODE="terminated"'];
    const { profile } = await (engine === "Node"
      ? run(await app(), ["terminated"])
      : runIn(t, engine, await build("stalls.c", { flags: inPage, options })));
    assert.match(profile.stackOf(777), INEXACT);
    assert.match(profile.stackOf(777), /main;malloc$/);
  },
);

test("an idle main thread releases a lock that an exception has made it leave", async () => {
  const { stdout, stderr, profile } = await run(await app(), ["thrown"]);
  assert.equal(stdout, "caught\nwent on\n");
  assert.match(stderr, INEXACT);
  assert.match(profile.stackOf(777), /allocate_later;malloc$/);
});

test("an owner that never moves stops the profiler, and not the app", async () => {
  const { stdout, stderr } = await succeedInNode([(await app()).script, "lost"]);
  assert.equal(stdout, "went on, export -3\n");
  assert.match(stderr, /stood still inside the profiler for 20 seconds. The profiler has stopped/);
});

test("exports finish while other threads allocate without pause", async () => {
  const { stdout, stderr } = await run(await app(), ["busy"]);
  assert.equal(stdout, "20 exports\n");
  assert.doesNotMatch(stderr, INEXACT);
});

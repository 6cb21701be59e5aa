// What "emheap/test" judges and says. runners.test.js has it in users' projects.
import assert from "node:assert/strict";
import { once as eventFrom } from "node:events";
import { readdirSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { Worker } from "node:worker_threads";
import { expectNoLeak as expectNoLeakIn } from "../../js/testing/test.js";
import { instantiate, libraryApp } from "../helpers/apps.js";
import { newFolder } from "../helpers/build.js";
import { once, saved } from "../helpers/cli.js";

const library = once(() => libraryApp());
// A mock would keep each call's stack, and through that the instance which printed its banner.
let lastWarning;
console.warn = (text) => {
  lastWarning = text;
};
let outputDir;
beforeEach(() => {
  outputDir = newFolder();
});
const expectNoLeak = async (action, options) =>
  await expectNoLeakIn(action, { cycles: 4, outputDir, ...options });

/** A worker that runs `body` for each message, with `app` its own instance. */
async function startWorker(t, body) {
  const worker = new Worker(
    `const { parentPort } = require("node:worker_threads");
    require(${JSON.stringify((await library()).script)})().then((app) => {
      const finalizers = new FinalizationRegistry(app._release);
      parentPort.on("message", () => { ${body}; parentPort.postMessage(0); });
    });`,
    { eval: true },
  );
  t.after(() => worker.terminate());
  return () => {
    worker.postMessage(0);
    return eventFrom(worker, "message");
  };
}

test("bad arguments, and a process with no instance", async () => {
  const nothing = () => {};
  await assert.rejects(expectNoLeak(nothing), /This process has no profiled module/);
  await assert.rejects(expectNoLeak(), /takes a function/);
  for (const [options, error] of [
    [{ cycles: 1 }, /cycles must be/],
    [{ warmup: -1 }, /cycles must be/],
    [{ maxGrowth: "lots" }, /maxGrowth cannot be "lots"/],
    [{ suppressions: "missing.txt" }, /no such file/],
    [{ module: {} }, /`module` option has no profiled module/],
    [{ module: null }, /`module` option has no profiled module/],
    [{ module: nothing }, /Give what it returns/],
  ]) {
    await assert.rejects(expectNoLeak(assert.fail, options), error);
  }
});

test("every instance is judged, unless `module` names one", async () => {
  const [first, second] = [await instantiate(library()), await instantiate(library())];
  const action = () => {
    first._release(first._leak(50));
    second._leak(700);
  };
  await assert.rejects(expectNoLeak(action), (error) => {
    assert.ok(error instanceof assert.AssertionError);
    assert.match(error.message, /^Growth over 4 cycles: 700 bytes a cycle/);
    assert.match(/\n +at .*/.exec(error.stack)[0], /node\.test\.js/);
    return true;
  });
  await assert.rejects(expectNoLeak(action, { module: Promise.resolve(second) }), /heap-2/);
  assert.deepEqual(await expectNoLeak(action, { module: first }), {
    bytesPerCycle: 0,
    warnings: [],
  });
  assert.equal((await expectNoLeak(action, { maxGrowth: "1KB" })).bytesPerCycle, 700);
  assert.equal((await expectNoLeak(action, { suppressions: ["leak:^make$"] })).bytesPerCycle, 0);
  assert.deepEqual(readdirSync(outputDir), ["heap-1.emheap", "heap-2.emheap"]);
  await assert.rejects(
    expectNoLeak(action, { outputDir: saved("a-file", "") }),
    /700 bytes a cycle.*could not be saved/s,
  );
});

test("concurrent tests take turns, and an action's own error comes through", async () => {
  const app = await instantiate(library());
  const failure = new Error("the app's own");
  const [thrown, leaky, clean] = await Promise.allSettled([
    expectNoLeak(() => Promise.reject(failure)),
    expectNoLeak(() => app._leak(30)),
    expectNoLeak(() => app._release(app._leak(30))),
  ]);
  assert.equal(thrown.reason, failure);
  assert.match(leaky.reason.message, /^Growth over 4 cycles: 30 bytes a cycle/);
  assert.equal(clean.status, "fulfilled");
});

test("instances that the action makes: dropped ones pass with a warning, and kept ones fail", async () => {
  const { warnings } = await expectNoLeak(async () => void (await instantiate(library())));
  assert.match(warnings.join(), /its heap was not judged/);
  const kept = [];
  await assert.rejects(
    expectNoLeak(async () => kept.push(await instantiate(library()))),
    /Instances pile up: 1 more a cycle.*made by instantiate \(.*apps.js:\d+\)/s,
  );
});

test("garbage that waits for a finalizer is a warning, of the test that made it", async () => {
  const app = await instantiate(library());
  const finalizers = new FinalizationRegistry(app._release);
  const { warnings } = await expectNoLeak(function careless() {
    finalizers.register({}, app._leak(2000));
  });
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /^Up to 2,000 bytes waited .* at 5 of 5 forced.*careless/s);
  assert.equal(lastWarning, `emheap: warning: ${warnings[0]}`);
  assert.deepEqual((await expectNoLeak(() => {})).warnings, []);
});

test("an instance in a worker is collected and judged", async (t) => {
  const work = await startWorker(t, "finalizers.register({}, app._leak(4000)); app._leak(80)");
  await assert.rejects(expectNoLeak(work), /Growth over 4 cycles: 80 bytes a cycle/);
  assert.match(lastWarning, /Up to 4,000 bytes waited/);
});

test("so is the garbage of a worker that has no instance, but holds blocks of one", async (t) => {
  const app = await instantiate(library());
  const worker = new Worker(
    `const { parentPort } = require("node:worker_threads");
    const finalizers = new FinalizationRegistry((block) => parentPort.postMessage(block));
    parentPort.on("message", (block) => { finalizers.register({}, block); parentPort.postMessage(0); });`,
    { eval: true },
  );
  t.after(() => worker.terminate());
  await eventFrom(worker.on("message", app._release), "online");
  const { warnings } = await expectNoLeak(() => {
    worker.postMessage(app._leak(6000));
    return eventFrom(worker, "message");
  });
  assert.match(warnings.join(), /^Up to 6,000 bytes waited/);
});

test("a worker that never answers is a warning", async (t) => {
  const app = await instantiate(library());
  const worker = new Worker("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)", {
    eval: true,
  });
  t.after(() => worker.terminate());
  await eventFrom(worker, "online");
  const { warnings } = await expectNoLeak(() => app._release(app._leak(8)));
  assert.match(
    warnings.join(),
    /^a worker was busy or out of reach, so its garbage could not be collected/,
  );
});

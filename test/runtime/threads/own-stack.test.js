// The profiler works on a C stack of its own, and leaves the app's to the app.
import assert from "node:assert/strict";
import { FORMATS } from "../../../dist/formats.js";
import { PTHREADS } from "../../helpers/apps.js";
import { AS_MODULE, build, ROOT, succeedInNode } from "../../helpers/build.js";
import { once } from "../../helpers/cli.js";
import { ALLOCATORS, test, testVariants } from "../../helpers/variants.js";

const MOST_BYTES_ADDED = 256;

const BUILDS = {
  "-O2": { flags: ["-O2"] },
  pthreads: { flags: [...PTHREADS, "-sEXIT_RUNTIME"] },
  "checks of the stack pointer": { flags: ["-O1", "-sSTACK_OVERFLOW_CHECK=2"] },
  "engine stacks": { flags: ["-O2"], options: "stacks=engine" },
  "snapshots on a timer": { flags: ["-O2"], options: "interval=1" },
  "threads and no budget": { flags: [...PTHREADS, "-sEXIT_RUNTIME"], options: "budget=0" },
  "the oldest Emscripten": { flags: ["-O2"], oldest: true },
};

async function measure({ flags, ...settings }, allocator) {
  const app = await build("stack_use.c", {
    ...settings,
    flags: [...flags, `-sMALLOC=${allocator}`, "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=256MB"],
  });
  const formats = FORMATS.map(({ name }) => name);
  const { stdout } = await succeedInNode([app.script, ...formats], { cwd: app.folder });
  return stdout
    .trim()
    .split("\n")
    .map((line) => line.split(": "));
}

async function checkStackUse({ name = "-O2", allocator = "dlmalloc" }) {
  const settings = BUILDS[name];
  const plain = await measure({ ...settings, options: null }, allocator);
  const flags = [...settings.flags, "-DOWN_STACK", `-I${ROOT}src`];
  const profiled = await measure({ ...settings, flags }, allocator);
  const [used, allowed] = profiled.pop()[1].split(" of ").map(Number);
  assert.ok(used > MOST_BYTES_ADDED && used < allowed, `${used} bytes of its own stack`);
  assert.ok(profiled.length > 20);
  assert.equal(profiled.length, plain.length);
  for (const [i, [call, bytes]] of profiled.entries()) {
    assert.ok(bytes - plain[i][1] <= MOST_BYTES_ADDED, `${call}: ${plain[i][1]} → ${bytes}`);
  }
}

const TITLE = "no call adds more than 256 bytes to the app's C stack";
const [first, ...others] = Object.keys(BUILDS);
testVariants(TITLE, { name: { test: [first], matrix: others } }, checkStackUse);
testVariants(TITLE, { allocator: { matrix: ALLOCATORS.matrix } }, checkStackUse);

const reentering = once(() =>
  build("reenter.c", { flags: ["-O2", ...AS_MODULE], options: "stacks=engine:banner=false" }),
);

/** Runs `act(instance)` in a process of its own. */
async function withInstance(act) {
  const { script } = await reentering();
  const code = `require(${JSON.stringify(script)})().then(${act}).then((value) => console.log(JSON.stringify(value)))`;
  const { stdout, stderr } = await succeedInNode(["--eval", code]);
  return { value: JSON.parse(stdout), stderr };
}

test("exceptions that leave the profiler do not use its stack up", async () => {
  const { value, stderr } = await withInstance((app) => {
    // This stands for the engine's stack overflowing, which can happen at any call.
    const { encode } = TextEncoder.prototype;
    TextEncoder.prototype.encode = () => {
      throw new RangeError("Maximum call stack size exceeded");
    };
    let thrown = 0;
    for (let i = 0; i < 1000; i++) {
      try {
        app._allocate(8);
      } catch {
        thrown++;
      }
    }
    TextEncoder.prototype.encode = encode;
    app._allocate(777);
    return [thrown, JSON.parse(app.emheap.getSnapshotJson()).liveBytes];
  });
  assert.deepEqual(value, [1000, 777]);
  assert.equal(stderr, "");
});

test("sinks may nest, and the profiler stops before they overflow its stack", async () => {
  const { value, stderr } = await withInstance((app) => {
    app._allocate(8);
    const missed = [app._nest_exports(10), app._nest_exports(1000)];
    try {
      app.emheap.exportSnapshot();
    } catch (error) {
      return { missed, message: error.message, canAllocate: app._allocate(8) > 0 };
    }
  });
  assert.equal(value.missed[0], 0);
  assert.ok(value.missed[1] > 900);
  assert.match(value.message, /profiler has stopped/);
  assert.ok(value.canAllocate);
  assert.match(stderr, /^[^\n]*too many levels deep. The profiler has stopped[^\n]*\n$/);
});

// The C stack's high-water mark, and what is said when it overflows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { build, executeNode, newFolder } from "../../helpers/build.js";
import { ask, emheap, succeedWith } from "../../helpers/cli.js";
import { writePage } from "../../helpers/pages.js";
import { Profile } from "../../helpers/profile.js";
import { RUN_BROWSERS, test, testVariants } from "../../helpers/variants.js";

const KB = 1024;

// -O0 puts the stack first in the memory, and the others put it after the static data.
const BUILDS = {
  "-O2": { flags: ["-O2"] },
  "-O0": { flags: ["-O0"] },
  "-Oz": { flags: ["-Oz"] },
  "STACK_OVERFLOW_CHECK=1": { flags: ["-O2", "-sSTACK_OVERFLOW_CHECK=1"] },
  "STACK_OVERFLOW_CHECK=2": { flags: ["-O2", "-sSTACK_OVERFLOW_CHECK=2"] },
  "STACK_OVERFLOW_CHECK=2 at -O0": { flags: ["-O0", "-sSTACK_OVERFLOW_CHECK=2"] },
  Asyncify: { flags: ["-O2", "-sASYNCIFY"] },
  "dynamic linking": { flags: ["-O2", "-sMAIN_MODULE=2"] },
  pthreads: { flags: ["-O2", "-pthread"] },
  "the oldest Emscripten": { flags: ["-O2"], oldest: true },
  "the newest Emscripten": { flags: ["-O2"], newest: true },
  "the newest Emscripten, with its own check": {
    flags: ["-O2", "-sSTACK_OVERFLOW_CHECK=2"],
    newest: true,
  },
};
const EVERY_BUILD = { name: { test: ["-O2", "-O0"], matrix: Object.keys(BUILDS).slice(2) } };

const optimised = () => build("c_stack.c", BUILDS["-O2"]);

/** Runs the app with EMHEAP_OUT. `memory` is what `emheap memory` makes of the recording. */
async function record(app, ...parameters) {
  const file = `${newFolder()}/run.emheap`;
  const result = await executeNode([app.script, ...parameters], { env: { EMHEAP_OUT: file } });
  return { ...result, file, memory: await ask(["memory", file]) };
}

async function recordWithRun(target, ...parameters) {
  const file = `${newFolder()}/run.emheap`;
  const result = await emheap(["run", target, "--out", file, ...parameters]);
  return { ...result, file, memory: await ask(["memory", file]) };
}

function assertOverflow({ stderr, memory }, size, callStack) {
  assert.equal(stderr.match(/The C stack overflowed/g)?.length, 1, stderr);
  assert.match(stderr, new RegExp(`overflowed: it has ${size} bytes[^]*-sSTACK_SIZE`));
  assert.match(stderr, callStack);
  assert.doesNotMatch(stderr, /EMHEAP_OUT:/);
  assert.equal(memory.verdict, "stack-overflow");
  assert.match(memory.findings[0].evidence.join("\n"), callStack);
  assert.equal(memory.warnings.length, 1, `${memory.warnings}`);
}

function assertNoOverflow({ stderr, memory }) {
  assert.doesNotMatch(stderr, /The C stack overflowed/);
  assert.deepEqual(memory.warnings, []);
}

/** The program has printed how deep it went, and how large its stack is. */
function assertHighWaterMark(result, stack) {
  const [highWaterBytes, sizeBytes] = result.stdout.split(" of ").map(Number);
  assertNoOverflow(result);
  assert.ok(highWaterBytes > 20 * KB, result.stdout + result.stderr);
  assert.deepEqual(
    result.memory.cStacks.find((use) => use.stack === stack),
    { stack, sizeBytes, highWaterBytes, isLowerBound: false },
  );
}

const DESCENT = /at descend.*\n +… the frame above, \d+ more times\n +at work/;
const PARSER = /at parse_\w+.*\n +at parse_\w+.*\n +… the 2 frames above, \d+ more times\n/;

testVariants("an overflow is reported before it does harm", EVERY_BUILD, async ({ name }) => {
  const app = await build("c_stack.c", BUILDS[name]);
  assertHighWaterMark(await record(app, "nearly"), "main");
  assertOverflow(await record(app, "once"), 64 * KB, DESCENT);
  assertOverflow(await record(app, "array"), 64 * KB, /at take_array.*\n +at work/);
  const endless = await recordWithRun(app.script, "--", "endless");
  assertOverflow(endless, 64 * KB, PARSER);
  assert.match(endless.stderr, /emheap: warning: .* overflow of the C stack/);
  assert.notEqual(endless.status, 0);
});

test("the engine's own stack overflow, and a stack of the app's making, are not reported", async () => {
  const engine = await record(await optimised(), "engine");
  assert.match(engine.stderr, /RangeError/);
  assertNoOverflow(engine);
  const own = await record(await optimised(), "own");
  assertNoOverflow(own);
  assert.equal(own.status, 0);
});

test("`memory` says that the stack overflowed, or nearly did", async () => {
  const memoryAfter = async (what, ...flags) =>
    (await succeedWith(["memory", (await record(await optimised(), what)).file, ...flags])).stdout;
  assert.match(await memoryAfter("once", "--at", "stack-overflow"), DESCENT);
  assert.match(
    await memoryAfter("nearly"),
    /high-water mark is 60\.\d KB of 64\.0 KB \(9\d%\)\. Link with a larger -sSTACK_SIZE/,
  );
});

test("another format is written at the overflow, while the tables are sound", async () => {
  const out = `${newFolder()}/heap.speedscope.json`;
  await executeNode([(await optimised()).script, "endless"], { env: { EMHEAP_OUT: out } });
  assert.equal(new Profile(readFileSync(out)).under(/work;malloc$/), 100);
});

testVariants("`run` reports an overflow in a page", { name: RUN_BROWSERS }, async ({ name }) => {
  const app = await optimised();
  writePage(
    app,
    '<script>Module = { arguments: ["endless"] };</script><script src="app.js"></script>',
  );
  const result = await recordWithRun(`${app.folder}/index.html`, "--browser", name.toLowerCase());
  assertOverflow(result, 64 * KB, /at parse_value/);
});

const THREADS = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=2", "-sEXIT_RUNTIME"];
const ELSEWHERE = {
  "a thread, while the main thread waits for it": THREADS,
  "a thread, while the main thread is idle": [...THREADS, "-sPROXY_TO_PTHREAD"],
  "a fiber": ["-O2", "-sASYNCIFY", "-DWITH_FIBER"],
};

testVariants(
  "other stacks have a high-water mark, and can overflow",
  { name: { test: Object.keys(ELSEWHERE).slice(0, 1), matrix: Object.keys(ELSEWHERE).slice(1) } },
  async ({ name }) => {
    const app = await build("c_stack.c", { flags: ELSEWHERE[name] });
    const nearly = await record(app, "nearly", "elsewhere");
    assertHighWaterMark(nearly, "other");
    const overflowed = await record(app, "once", "elsewhere");
    assertOverflow(overflowed, nearly.memory.cStacks[1].sizeBytes, DESCENT);
    assert.match(overflowed.stderr, /the stack of a thread or a fiber/);
  },
);

testVariants(
  "without stamps the mark is a lower bound, and Emscripten's own check finds the overflow",
  { options: { matrix: ["stacks=engine"] } },
  async ({ options }) => {
    const app = await build("c_stack.c", { ...BUILDS["STACK_OVERFLOW_CHECK=2"], options });
    const [main] = (await record(app, "nearly")).memory.cStacks;
    assert.ok(main.isLowerBound && main.highWaterBytes < 4 * KB);
    assertOverflow(await record(app, "once"), 64 * KB, DESCENT);
  },
);

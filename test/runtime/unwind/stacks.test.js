// Stacks stay right when control leaves a function by a jump, an exception or deep recursion.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import {
  assertStackMode,
  build,
  buildAndRun,
  PROGRAMS,
  run,
  runUnchecked,
  succeedInNode,
} from "../../helpers/build.js";
import {
  DEFAULT_AND_VERIFY,
  matrixTest,
  STACK_MODES,
  test,
  testVariants,
} from "../../helpers/variants.js";

testVariants(
  "stacks are right after longjmp",
  {
    flags: { test: ["-O2"], matrix: ["-O0", "-O2 -sSUPPORT_LONGJMP=wasm"] },
    options: DEFAULT_AND_VERIFY,
  },
  async ({ flags, options }) => {
    const { profile } = await buildAndRun("jumps.c", { flags: flags.split(" "), options });
    const expected = [
      ["main;attempt;afterwards;malloc", 5000],
      ["main;attempt;descend;descend;descend;malloc", 3000],
      ["main;malloc", 77],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));
  },
);

testVariants(
  "stacks are right during and after an exception",
  {
    kind: { test: ["-fexceptions"], matrix: ["-fwasm-exceptions"] },
    optimization: { test: ["-O2"], matrix: ["-O0"] },
    options: DEFAULT_AND_VERIFY,
  },
  async ({ kind, optimization, options }) => {
    const { profile } = await buildAndRun("throws.cpp", { flags: [kind, optimization], options });
    assert.equal(profile.stackOf(3000), "main;rethrower();guarded();Guard::~Guard();malloc");
    assert.equal(profile.stackOf(5000), "main;rethrower();malloc");
    assert.equal(profile.stackOf(7000), "main;afterwards();malloc");
    assert.equal(profile.stackOf(77), "main;malloc");
  },
);

testVariants(
  "unwinding into JS leaves no phantom frames",
  { stacks: STACK_MODES },
  async ({ stacks }) => {
    const flags = [
      "-O2",
      `--pre-js=${PROGRAMS}/unwinds.js`,
      "-sEXPORTED_RUNTIME_METHODS=wasmTable",
    ];
    const { profile } = await buildAndRun("unwinds.c", { flags, options: `stacks=${stacks}` });
    const expected = [
      ["by_export;malloc", 104],
      ["by_pointer;malloc", 10040],
      ["outer;calls_js;by_export;malloc", 2000],
      ["outer;calls_js;by_pointer;malloc", 3000],
      ["outer;malloc", 4000],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));
  },
);

test("a wasm that was changed after the link gives no wrong frame, and says so", async () => {
  const flags = ["-O1", `--pre-js=${PROGRAMS}/unwinds.js`, "-sEXPORTED_RUNTIME_METHODS=wasmTable"];
  const app = await build("unwinds.c", { flags });
  const wasm = readFileSync(app.wasm);
  const padding = Buffer.from([0, 101, 100, ...Buffer.alloc(100, "x")]);
  writeFileSync(app.wasm, Buffer.concat([wasm.subarray(0, 8), padding, wasm.subarray(8)]));
  const { profile, stderr } = await run(app);
  assert.match(stderr, /The wasm was changed after the link/);
  assert.match(
    profile.stackOf(2000),
    /^(\(outer frames omitted\)|outer;calls_js);by_export;malloc$/,
  );
  assert.equal(profile.stackOf(4000), "outer;malloc");
});

testVariants(
  "a main loop's callback does not have main as its caller",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { profile } = await buildAndRun("main_loop.c", { options });
    assert.equal(profile.stackOf(500), "tick;malloc");
    assert.equal(profile.stackOf(7), "main;malloc");
  },
);

test("stacks that allocate again and again keep their own bytes", async () => {
  const flags = ["-O2", "-sINITIAL_MEMORY=32MB"];
  const { profile, counters } = await buildAndRun("repeats.c", { flags });
  const expected = Array.from({ length: 1024 }, (_, leaf) => {
    const turns = [...leaf.toString(2).padStart(10, "0")].map((bit) => ["left", "right"][bit]);
    const stack = `main;left;${turns.join(";")}`;
    return ["malloc", "calloc"].map((name) => [`${stack};${name}`, 2 * 3 * (1 + leaf)]);
  });
  assert.deepEqual(profile.stacks(), new Map(expected.flat()));
  assert.equal(counters.totalTimesFreeCalled, 2 * 3 * 1024);
});

const DEEP = ["-O1", "-sSTACK_SIZE=8MB"];
const BIG_STACK = { nodeFlags: ["--stack-size=7500"] };

testVariants(
  "a deep stack is whole",
  { stacks: { test: ["stamped", "engine"], matrix: ["verify"] } },
  async ({ stacks }) => {
    const { profile } = await buildAndRun(
      "deep.c",
      { flags: DEEP, options: `stacks=${stacks}` },
      [5000],
    );
    assert.equal(profile.stackOf(4321), `main;${"descend;".repeat(5000)}malloc`);
    assert.equal(profile.stackOf(77), "main;afterwards;malloc");
  },
);

testVariants(
  "recursion past the shadow stack harms nothing, and the profile says so",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const app = await build("deep.c", { flags: DEEP, options: [options, "budget=1MB"] });
    const { profile, stdout, stderr } = await run(app, [40_000], BIG_STACK);
    assert.equal(stdout, "40000\n");
    assert.match(profile.stackOf(4321), /^\(outer frames omitted\);(descend;)+malloc$/);
    assert.equal(profile.stackOf(77), "main;afterwards;malloc");
    assert.match(stderr, /too deep to keep whole/);
  },
);

matrixTest("a depth of 50,000 is whole, and allocating at every depth stays bounded", async () => {
  const app = await build("deep.c", { flags: DEEP });
  const once = await run(app, [50_000], BIG_STACK);
  assert.equal(once.profile.stackOf(4321), `main;${"descend;".repeat(50_000)}malloc`);
  const { profile, stdout } = await run(app, [50_000, "every depth"], BIG_STACK);
  assert.equal(stdout, "50000\n");
  assert.equal(profile.total(), 49_999 * 8 + 4321 + 77);
  assert.ok(profile.under(/^\(outer frames omitted\)/) > 0);
});

testVariants(
  "with millions of distinct stacks, the totals are exact or reported short",
  {
    budget: {
      test: ["budget=96KB", "budget=auto"],
      matrix: ["1KB", "48KB", "160KB", "400KB", "2MB"].map((size) => `budget=${size}`),
    },
  },
  async ({ budget }) => {
    const LEAVES = 2 ** 21;
    const plain = await build("branches.c", { options: null });
    const { stdout: expected } = await succeedInNode([plain.script]);
    const app = await build("branches.c", { options: budget });
    // A budget with no room for the shadow stack gets the JS engine's stacks, so the mode varies.
    const { stdout, stderr, counters, profile } = await runUnchecked(app);
    assert.equal(stdout, expected);
    assert.equal(counters.totalTimesMallocCalled + counters.untrackedBlocks, LEAVES);
    assert.equal(profile.total("total-bytes") + counters.untrackedBytes, LEAVES * 24);
    assert.equal(counters.untrackedBlocks > 0, /table budget has run out/.test(stderr));
    if (["budget=2MB", "budget=auto"].includes(budget)) {
      assertStackMode(counters, "stamped");
      assert.equal(counters.liveBytes, (LEAVES / 1024) * 24);
      assert.ok(profile.names.includes("(recursion folded)") && /recursion folded/.test(stderr));
    }
  },
);

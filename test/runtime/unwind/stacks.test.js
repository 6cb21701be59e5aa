import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, buildAndRun, PROGRAMS, run, succeed } from "../../helpers/build.js";

for (const flags of [["-O0"], ["-O2"], ["-O2", "-sSUPPORT_LONGJMP=wasm"]]) {
  test(`stacks are right after longjmp: ${flags.join(" ")}`, async () => {
    const { profile } = await buildAndRun("jumps.c", { flags });
    const expected = [
      ["main;attempt;afterwards;malloc", 5000],
      ["main;attempt;descend;descend;descend;malloc", 3000],
      ["main;malloc", 77],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));
  });
}

for (const kind of ["-fexceptions", "-fwasm-exceptions"]) {
  for (const level of ["-O0", "-O2"]) {
    test(`stacks are right during and after an exception: ${kind} ${level}`, async () => {
      const { profile } = await buildAndRun("throws.cpp", { flags: [kind, level] });
      assert.equal(profile.stackOf(3000), "main;rethrower();guarded();Guard::~Guard();malloc");
      assert.equal(profile.stackOf(5000), "main;rethrower();malloc");
      assert.equal(profile.stackOf(7000), "main;afterwards();malloc");
      assert.equal(profile.stackOf(77), "main;malloc");
    });
  }
}

for (const stacks of ["stamped", "verify", "engine"]) {
  test(`unwinding into JS leaves no phantom frames: stacks=${stacks}`, async () => {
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
  });
}

test("a wasm that was changed after the link gives no wrong frame, and says so", async () => {
  const flags = ["-O1", `--pre-js=${PROGRAMS}/unwinds.js`, "-sEXPORTED_RUNTIME_METHODS=wasmTable"];
  const app = await build("unwinds.c", { flags, options: "" });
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

test("a main loop's frames do not sit on top of main", async () => {
  const { profile } = await buildAndRun("main_loop.c");
  assert.equal(profile.stackOf(500), "tick;malloc");
  assert.equal(profile.stackOf(7), "main;malloc");
});

test("stacks that allocate again and again keep their own bytes", async () => {
  const flags = ["-O2", "-sINITIAL_MEMORY=32MB"];
  const { profile, counters } = await buildAndRun("repeats.c", { flags, options: "" });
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

for (const stacks of ["verify", "engine"]) {
  test(`a deep stack is whole: stacks=${stacks}`, async () => {
    const { profile } = await buildAndRun(
      "deep.c",
      { flags: DEEP, options: `stacks=${stacks}` },
      [5000],
    );
    assert.equal(profile.stackOf(4321), `main;${"descend;".repeat(5000)}malloc`);
    assert.equal(profile.stackOf(77), "main;afterwards;malloc");
  });
}

test("recursion past the shadow stack harms nothing, and is marked", async () => {
  const app = await build("deep.c", { flags: DEEP, options: "stacks=verify:budget=1MB" });
  const { profile, stdout, stderr } = await run(app, [40_000], BIG_STACK);
  assert.equal(stdout, "40000\n");
  assert.match(profile.stackOf(4321), /^\(outer frames omitted\);(descend;)+malloc$/);
  assert.equal(profile.stackOf(77), "main;afterwards;malloc");
  assert.match(stderr, /too deep to keep whole/);
});

test("a depth of 50,000 is whole, and allocating at every level stays bounded", async () => {
  const app = await build("deep.c", { flags: DEEP, options: "" });
  const once = await run(app, [50_000], BIG_STACK);
  assert.equal(once.profile.stackOf(4321), `main;${"descend;".repeat(50_000)}malloc`);
  const { profile, stdout } = await run(app, [50_000, "every level"], BIG_STACK);
  assert.equal(stdout, "50000\n");
  assert.equal(profile.total(), 49_999 * 8 + 4321 + 77);
  assert.ok(profile.under(/^\(outer frames omitted\)/) > 0);
});

test("millions of distinct stacks, at every budget: the totals are exact or reported short", async () => {
  const LEAVES = 2 ** 21;
  const plain = await build("branches.c", { options: null });
  const { stdout: expected } = await succeed(process.execPath, [plain.script]);
  for (const budget of ["1KB", "48KB", "96KB", "160KB", "400KB", "2MB", "auto"]) {
    const app = await build("branches.c", { options: `budget=${budget}` });
    const { stdout, stderr, counters, profile } = await run(app);
    assert.equal(stdout, expected);
    assert.equal(counters.totalTimesMallocCalled + counters.untrackedBlocks, LEAVES, budget);
    assert.equal(profile.total("total-bytes") + counters.untrackedBytes, LEAVES * 24);
    assert.equal(counters.untrackedBlocks > 0, /table budget has run out/.test(stderr));
    if (["2MB", "auto"].includes(budget)) {
      assert.equal(counters.liveBytes, (LEAVES / 1024) * 24);
      assert.ok(profile.names.includes("(recursion folded)") && /recursion folded/.test(stderr));
    }
  }
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, buildAndRun, PROGRAMS, run } from "./helpers/build.js";
import { parseJson } from "./helpers/profile.js";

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

test("a main loop's frames do not sit on top of main", async () => {
  const { profile } = await buildAndRun("main_loop.c");
  assert.equal(profile.stackOf(500), "tick;malloc");
  assert.equal(profile.stackOf(7), "main;malloc");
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

for (const level of ["-O0", "-O2"]) {
  for (const stacks of ["verify", "engine"]) {
    test(`names are demangled, whole and valid JSON: ${level} stacks=${stacks}`, async () => {
      const flags = [level, "-std=c++17", `--post-js=${PROGRAMS}/save_perfview.js`];
      const app = await build("names.cpp", { flags, options: `stacks=${stacks}` });
      const { profile } = await run(app);
      const numbers = Array.from({ length: 2000 }, (_, i) => i).join(", ");
      const longName = `void shop::longName<${numbers}>(std::__2::integer_sequence<int, ${numbers}>)`;
      const plainNew = "operator new(unsigned long)";
      const expected = [
        ["main;shop::Basket<char>::add(int, char const*);operator new[](unsigned long)", 2001],
        [`main;shop::Apple::restock();${plainNew}`, 2002],
        [`main;${longName};operator new[](unsigned long, std::nothrow_t const&)`, 2003],
        ["main;größe_測定;operator new(unsigned long, std::align_val_t)", 2304],
        [`main;operator"" _bytes(unsigned long long);${plainNew}`, 2005],
        [`main;back\\slash "quoted"\t</script>;${plainNew}`, 2006],
      ];
      assert.deepEqual(profile.stacks(), new Map(expected));

      const { Samples } = parseJson(readFileSync(`${app.folder}/heap.PerfView.json`));
      const name = Samples.find((sample) => sample.Metric === 2003).Stack[1];
      assert.ok(
        name.length <= 8192 && longName.startsWith(name.slice(0, -1)) && name.endsWith("…"),
      );
    });
  }
}

// Which patterns of growth `emheap check` calls a leak.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { LOSE, recordCycles, steady } from "../helpers/apps.js";
import { build, newFolder } from "../helpers/build.js";
import { ask, emheap, namesOf, record } from "../helpers/cli.js";

const guilty = ({ checks }) => checks[0].stacks.map((s) => [namesOf(s), s.bytesPerCycle]);

test("of two loops that churn alike, the one that loses 16 bytes a cycle fails", async () => {
  assert.equal((await ask(["check", await recordCycles("clean", 10)])).passed, true);
  assert.deepEqual(guilty(await ask(["check", await steady()], 1)), [[LOSE, 16]]);
  const { stdout } = await emheap(["check", await steady()], {
    env: { FORCE_COLOR: "1", NO_COLOR: "1" },
  });
  assert.match(stdout, /^FAIL .*16 bytes a cycle in 1 block.*lose \(cycles\.c:\d+\)/s);
  assert.ok(!stdout.includes("\x1b"));
  const coloured = await emheap(["check", await steady()], {
    env: { FORCE_COLOR: "1", NO_COLOR: undefined },
  });
  assert.ok(coloured.stdout.includes("\x1b"));
  await ask(["check", await steady(), "--max-growth", 16]);
  await ask(["check", await steady(), "--max-growth", 15], 1);
});

test("a large block that leaks once in a hundred cycles fails", async () => {
  assert.deepEqual(guilty(await ask(["check", await recordCycles("rare", 101)], 1)), [
    [LOSE, 10_000],
  ]);
});

test("growth in one cycle alone is not called a certain leak", async () => {
  const [{ headline, stacks }] = (await ask(["memory", await recordCycles("rare", 100)])).findings;
  assert.match(`${headline} ${stacks[0].note}`, /may be a leak.*in 1 of 99 cycles/);
});

test("a cache that fills in the first cycle passes, even without a warm-up", async () => {
  const file = await recordCycles("clean", 10);
  await ask(["check", file, "--max-growth", 0]);
  assert.equal((await ask(["check", file, "--warmup", 0])).checks[0].cycles, 10);
});

test("a buffer that comes and goes passes", async () => {
  for (const cycles of [9, 10]) {
    const file = await recordCycles("alternating", cycles);
    await ask(["check", file]);
    assert.equal((await ask(["top", file, "--focus", "^lose$"])).total, (cycles % 2) * 900);
  }
});

test("a stack that shrinks does not hide one that leaks", async () => {
  assert.deepEqual(guilty(await ask(["check", await recordCycles("hidden", 10)], 1)), [[LOSE, 16]]);
});

test("a leak that fills the heap in the warm-up fails", async () => {
  const bounded = await build("cycles.c", { flags: ["-sABORTING_MALLOC=0"] });
  const file = await record(bounded, ["full", 5]);
  const { checks } = await ask(["check", file], 1);
  assert.deepEqual(
    checks.map(({ name, passed }) => [name, passed]),
    [
      ["growth", true],
      ["out-of-memory", false],
    ],
  );
  const { verdict, findings } = await ask(["memory", file]);
  assert.deepEqual([verdict, namesOf(findings[0].stacks[0])], ["out-of-memory", LOSE]);
  const suppressions = `${newFolder()}/leaks.txt`;
  writeFileSync(suppressions, "leak:memory\nleak:out-of-*");
  await ask(["check", file, "--suppressions", suppressions], 1);
  await ask(["check", file, "--max-live", "1GB"], 1);
  writeFileSync(suppressions, "leak:out-of-memory");
  await ask(["check", file, "--suppressions", suppressions]);
});

// The verdict on real apps, and that `check` and `memory` word the same one.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { instantiate, recordingOf } from "../helpers/apps.js";
import { AS_MODULE, build, newFolder } from "../helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, once, record } from "../helpers/cli.js";
import { test, testVariants } from "../helpers/variants.js";

const flags = ["-O1", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=256MB"];
const app = once(() => build("growth_kinds.c", { flags, options: "interval=25" }));
const recorded = async (...parameters) => record(await app(), parameters);
const named = ({ checks }, name) => checks.find((check) => check.name === name);

function suppressing(...patterns) {
  const path = `${newFolder()}/leaks.txt`;
  writeFileSync(path, patterns.map((pattern) => `leak:${pattern}\n`).join(""));
  return ["--suppressions", path];
}

test("a buffer that two callers resize fails, by its growth a cycle", async () => {
  const file = await recorded("shared", 11);
  const { value, stacks } = named(await ask(["check", file], 1), "growth");
  assert.equal(value, (300 + 500) / 2);
  assert.match(namesOf(stacks[0]), /on_save;append;realloc$/);
  await ask(["check", file, "--max-growth", 400]);
  assert.equal((await ask(["memory", file])).verdict, "leak");
});

test("a backlog does not hide a leak that shares its allocation wrapper", async () => {
  assert.equal(named(await ask(["check", await recorded("backlog", 10)], 1), "growth").value, 64);
});

test("a batch that is freed in the last cycle is no growth of the heap", async () => {
  await ask(["check", await recorded("batch", 10)]);
});

test("blocks of no bytes fail", async () => {
  const { value, stacks } = named(await ask(["check", await recorded("empty", 10)], 1), "growth");
  assert.deepEqual([value, stacks[0].blocksPerCycle], [0, 1]);
});

test("growth that is slowing down fails with the advice to run more, and then passes", async () => {
  const { stdout } = await emheap(["check", await recorded("slowing", 10)]);
  assert.match(stdout, /^FAIL.*may be a cache that is still filling. Run more cycles, such as 30/s);
  const { note, couldHide } = named(await ask(["check", await recorded("slowing", 40)]), "growth");
  assert.deepEqual([couldHide, /once in 20 cycles/.test(note)], [0, true]);
});

test("memory takes a mark, a warm-up and suppressions", async () => {
  const file = await recorded("later", 12);
  const verdictWith = async (...more) => (await ask(["memory", file, ...more])).verdict;
  assert.equal(await verdictWith(), "leak");
  assert.equal(await verdictWith("--at", "cycle:6"), "level");
  assert.equal(await verdictWith("--warmup", 11), "undecided");
  assert.equal(await verdictWith(...suppressing("^lose$")), "level");
});

test("suppressions that match nothing are listed", async () => {
  const command = ["check", await recorded("later", 12), ...suppressing("lose", "nothing*here")];
  assert.deepEqual((await ask(command)).unusedSuppressions, ["leak:nothing*here"]);
  assert.match((await emheap(command)).stdout, /matched nothing:\n {2}leak:nothing\*here\n$/);
});

test("--max-unreachable names the lost blocks, and not the reachable ones", async () => {
  const file = `${newFolder()}/run.emheap`;
  await emheap(["run", (await app()).script, "--out", file, "--", "later", 8]);
  const { value, stacks } = named(
    await ask(["check", file, "--max-unreachable", 0], 1),
    "unreachable",
  );
  assert.deepEqual(
    [value, stacks.map(namesOf), stacks[0].blocks],
    [2 * 48, ["main;lose;malloc"], 2],
  );
  await ask(["check", file, "--max-unreachable", 2 * 48]);
});

test("a heap that grows while its live bytes are level", async () => {
  const file = await recorded("creep", 10);
  const verdict = await ask(["check", file], 1);
  assert.ok(named(verdict, "growth").passed);
  const { value, stacks } = named(verdict, "growth-heap");
  assert.ok(value > 2 ** 20, `${value}`);
  assert.equal(namesOf(stacks[0]), "main;creep;malloc");
  assert.equal((await ask(["memory", file])).verdict, "heap growth");
  await ask(["check", file, ...suppressing("growth-heap")]);
  // The ten large blocks take 10 MB, and 45 times 256 KB.
  await ask(["check", file, "--max-heap", "20MB"], 1);
  await ask(["check", file, "--max-heap", "24MB"]);
});

test("a long recording without cycles is judged over time", async () => {
  const [leaky, clean] = await Promise.all([recorded("long", 100), recorded("long", 0)]);
  const { value, seconds, stacks } = named(await ask(["check", leaky], 1), "growth");
  assert.ok(seconds > 0 && value > 0);
  assert.deepEqual(stacks.map(namesOf), ["main;work_for_long;lose;malloc"]);
  assert.equal((await ask(["memory", leaky])).verdict, "leak");
  assert.match(named(await ask(["check", clean]), "growth").message, /seconds: 0 bytes a second/);
  await assertBadInput(["check", clean, "--max-growth", 5], /0 cycles, too few/);
});

testVariants(
  "a stack is not judged by which of its entries got a caller",
  { options: { matrix: ["callers=sampled:banner=false"] } },
  async ({ options }) => {
    const built = await build("growth_kinds.c", { flags: [...flags, ...AS_MODULE], options });
    for (const leaks of [false, true]) {
      const instance = await instantiate(built);
      for (let cycle = 0; cycle < 11; cycle++) {
        for (let i = cycle ? 5 * cycle - 5 : 0; i < (cycle ? 5 * cycle : 50); i++)
          instance._refresh(i);
        for (let i = 0; leaks && i < 100; i++) instance._forget();
        instance.emheap.mark("cycle");
      }
      const { value, stacks } = named(
        await ask(["check", recordingOf(instance)], +leaks),
        "growth",
      );
      assert.deepEqual([value, stacks.length], leaks ? [100 * 8, 1] : [0, 0]);
      if (leaks) assert.ok(stacks[0].frames.some(({ kind }) => kind === "script"));
    }
  },
);

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { launchChromium } from "../scripts/browser.js";
import { build, newFolder } from "./helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, once, record } from "./helpers/cli.js";

const app = once(() => build("cycles.c", { flags: ["-O1", "-g"], options: "" }));
const story = async (...parameters) => record(await app(), parameters);
const steady = once(() => story("steady", 10));
const guilty = ({ checks }) => checks[0].stacks.map((s) => [namesOf(s), s.bytesPerCycle]);
const LOSE = "main;one_cycle;lose;malloc";

test("of two loops that churn alike, the one that loses 16 bytes a cycle fails", async () => {
  assert.equal((await ask(["check", await story("clean", 10)])).passed, true);
  assert.deepEqual(guilty(await ask(["check", await steady()], 1)), [[LOSE, 16]]);
  const { stdout } = await emheap(["check", await steady()], {
    env: { FORCE_COLOR: "1", NO_COLOR: "1" },
  });
  assert.match(stdout, /^FAIL .*16 bytes a cycle in 1 block.*lose \(cycles\.c:\d+\)/s);
  assert.ok(!stdout.includes("\x1b"));
  await ask(["check", await steady(), "--max-growth", 16]);
  await ask(["check", await steady(), "--max-growth", 15], 1);
});

test("a large block that leaks once in a hundred cycles fails", async () => {
  assert.deepEqual(guilty(await ask(["check", await story("rare", 101)], 1)), [[LOSE, 10_000]]);
});

test("growth in one cycle alone is not called a certain leak", async () => {
  const [{ headline, stacks }] = (await ask(["memory", await story("rare", 100)])).findings;
  assert.match(`${headline} ${stacks[0].note}`, /may be a leak.*in 1 of 99 cycles/);
});

test("a cache that fills in the first cycle passes, unless there is no warm-up", async () => {
  const file = await story("clean", 10);
  await ask(["check", file, "--max-growth", 0]);
  assert.deepEqual(guilty(await ask(["check", file, "--warmup", 0], 1)), [
    ["main;one_cycle;fill_cache;malloc", (100 * 500) / 10],
  ]);
});

test("a buffer that comes and goes passes", async () => {
  for (const cycles of [9, 10]) await ask(["check", await story("alternating", cycles)]);
});

test("a stack that shrinks does not hide one that leaks", async () => {
  assert.deepEqual(guilty(await ask(["check", await story("hidden", 10)], 1)), [[LOSE, 16]]);
});

test("limits on live and peak bytes", async () => {
  const file = await story("spike", 20);
  await ask(["check", file, "--max-live", 0, "--max-peak", 5_000_000]);
  const { checks } = await ask(["check", file, "--max-peak", "4MB"], 1);
  assert.deepEqual(
    [checks[0].value, namesOf(checks[0].stacks[0])],
    [5e6, "main;spike;lose;malloc"],
  );
  await ask(["check", await steady(), "--max-live", 50_160]);
  await ask(["check", await steady(), "--max-live", 50_159], 1);
});

test("a baseline", async () => {
  const baseline = ["--baseline", await story("clean", 10)];
  const { checks } = await ask(["check", await steady(), ...baseline], 1);
  assert.deepEqual([checks[0].value, namesOf(checks[0].stacks[0])], [160, LOSE]);
  await ask(["check", await steady(), ...baseline, "--tolerance", "1KB"]);
  await ask(["check", await steady(), "--baseline", await steady()]);
});

test("suppressions, as people save them", async () => {
  const path = `${newFolder()}/leaks (1).txt`;
  const text = "# known\r\n\r\nleak:^lo*e$\r\n";
  for (const bytes of [text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
    writeFileSync(path, bytes);
    const { checks } = await ask(["check", await steady(), "--suppressions", path]);
    assert.equal(checks[0].suppressed, 16);
  }
  writeFileSync(path, "leak:^ose\nleak:l.se\n");
  await ask(["check", await steady(), "--suppressions", path], 1);
  writeFileSync(path, "leak:a\nrace:b\n");
  await assertBadInput(["check", await steady(), "--suppressions", path], /line 2: "race:b"/);
});

test("JUnit XML, read by a real XML parser", async (t) => {
  const folder = newFolder();
  const file = `${folder}/a&<b>"\x1b.emheap`;
  writeFileSync(file, readFileSync(await steady()));
  await ask(
    ["check", file, "--max-growth", 0, "--max-live", "1MB", "--junit", `${folder}/a.xml`],
    1,
  );
  const browser = await launchChromium();
  t.after(() => browser.close());
  const cases = await (await browser.newPage()).evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, "text/xml");
      return [...parsed.querySelectorAll("parsererror, testcase")].map((element) => [
        element.getAttribute("name"),
        /lose/.test(element.querySelector("failure")?.textContent),
      ]);
    },
    readFileSync(`${folder}/a.xml`, "utf8"),
  );
  assert.deepEqual(cases, [
    ["growth", true],
    ["live", false],
  ]);
});

test("too few cycles, or untracked blocks, are never a pass", async () => {
  await assertBadInput(["check", await story("clean", 2)], /2 cycles, too few/);
  const starved = await build("cycles.c", { options: "budget=1KB" });
  const { checks } = await ask(["check", await record(starved, ["clean", 5])], 1);
  assert.match(checks[0].message, /350 untracked blocks/);
});

test("a leak that fills the heap in the warm-up fails", async () => {
  const bounded = await build("cycles.c", { flags: ["-sABORTING_MALLOC=0"], options: "" });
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
  writeFileSync(suppressions, "leak:out-of-memory");
  await ask(["check", file, "--suppressions", suppressions]);
});

test("a focus that matches nothing is warned of", async () => {
  const { warnings } = await ask(["check", await steady(), "--focus", "no_such_function"]);
  assert.match(warnings[0], /matches no frame/);
});

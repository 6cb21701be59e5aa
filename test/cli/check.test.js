// The limits, baselines, suppressions and outputs of `emheap check`.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { LOSE, recordCycles, steady } from "../helpers/apps.js";
import { chromium } from "../helpers/browsers.js";
import { build, newFolder } from "../helpers/build.js";
import { ask, assertBadInput, namesOf, record } from "../helpers/cli.js";

test("limits on live and peak bytes", async () => {
  const file = await recordCycles("spike", 20);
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
  const baseline = ["--baseline", await recordCycles("clean", 10)];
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

test("JUnit XML, read by a real XML parser", async () => {
  const folder = newFolder();
  const file = `${folder}/a&<b>"\x1b.emheap`;
  writeFileSync(file, readFileSync(await steady()));
  await ask(
    ["check", file, "--max-growth", 0, "--max-live", "1MB", "--junit", `${folder}/a.xml`],
    1,
  );
  const cases = await (await (await chromium()).newPage()).evaluate(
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
  await assertBadInput(["check", await recordCycles("clean", 2)], /2 cycles, too few/);
  const starved = await build("cycles.c", { options: "budget=1KB" });
  const { checks } = await ask(["check", await record(starved, ["clean", 5])], 1);
  assert.match(checks[0].message, /350 untracked blocks/);
});

test("a focus that matches nothing is warned of", async () => {
  const { warnings } = await ask(["check", await steady(), "--focus", "no_such_function"]);
  assert.match(warnings[0], /matches no frame/);
});

// How often the verdict is wrong, on the families of scenarios.h. The matrix runs all 300 seeds, and
// holds the table of docs/verdicts.md to the result.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ROOT } from "../../helpers/build.js";
import { test, testVariants } from "../../helpers/variants.js";
import { runNativeTest } from "../native.js";

async function wrongVerdicts(seeds, cycles, sampleBytes = 0) {
  const output = await runNativeTest("analyze/scenarios", [seeds, cycles, sampleBytes].map(String));
  const rows = output.trim().split("\n");
  assert.ok(rows.length >= 20);
  return rows
    .map((row) => row.split("\t"))
    .map(([name, leaks, wrong]) => ({ name, leaks: leaks === "1", wrong: Number(wrong) }));
}

test("a few seeds of each family get the right verdict", async () => {
  const rows = [...(await wrongVerdicts(8, 10)), ...(await wrongVerdicts(2, 30))];
  assert.ok(rows.reduce((sum, { wrong }) => sum + wrong, 0) <= 1, JSON.stringify(rows));
});

const ONCE = { suite: { matrix: [""] } };

testVariants(
  "at most 1% of each family's verdicts are wrong, as the manual says",
  ONCE,
  async () => {
    const [ten, thirty] = await Promise.all([wrongVerdicts(300, 10), wrongVerdicts(300, 30)]);
    const manual = readFileSync(`${ROOT}docs/verdicts.md`, "utf8");
    for (const [i, { name, wrong }] of ten.entries()) {
      assert.ok(wrong <= 3 && thirty[i].wrong <= 3, `${name}: ${wrong}, ${thirty[i].wrong}`);
      const row = `| ${name} | ${wrong} | ${thirty[i].wrong} |`;
      assert.ok(manual.includes(row), `docs/verdicts.md lacks ${row}`);
    }
  },
);

testVariants("sampling fails no clean family, and still shows large leaks", ONCE, async () => {
  for (const sampleBytes of [1024, 65536]) {
    const rows = await wrongVerdicts(100, 10, sampleBytes);
    for (const { name, leaks, wrong } of rows) assert.ok(leaks || wrong <= 1, `${name}: ${wrong}`);
    if (sampleBytes === 1024) assert.ok(rows[1].wrong < 60, `${rows[1].name}: ${rows[1].wrong}`);
  }
});

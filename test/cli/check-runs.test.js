// `emheap check` on whole runs: how they ended, and all of their files.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { libraryApp } from "../helpers/apps.js";
import { executeNode, newFolder, PROGRAMS } from "../helpers/build.js";
import { ask, emheap, saved, succeedWith } from "../helpers/cli.js";
import { writePage } from "../helpers/pages.js";
import { matrixTest, test } from "../helpers/variants.js";

const RUNS = `${PROGRAMS}/runs.cjs`;
const app = await libraryApp();
const newFile = () => `${newFolder()}/a.emheap`;

async function withVariable(plan, file = newFile()) {
  const running = executeNode([RUNS, app.script, plan], { env: { EMHEAP_OUT: file } });
  if (plan.startsWith("killed")) await assert.rejects(running, { signal: "SIGKILL" });
  else await running;
  return file;
}

async function underRun(plan, file = newFile(), flags = []) {
  await emheap(["run", RUNS, "--out", file, ...flags, "--", app.script, plan]);
  return file;
}

async function assertBadEnding(file, reason, flags = []) {
  const { checks } = await ask(["check", file, ...flags], 1);
  assert.match(checks.find(({ name, passed }) => name === "ending" && !passed).message, reason);
}

test("a run that crashed does not pass, whatever the limits", async () => {
  const reasons = {
    trap: /unreachable/,
    abort: /aborted/,
    overflow: /C stack overflowed/,
    throws: /threw .*JSON/,
    killed: /killed/,
  };
  for (const [plan, reason] of Object.entries(reasons)) {
    await assertBadEnding(await withVariable(plan), reason, ["--max-unreachable", "1MB"]);
    await assertBadEnding(await underRun(plan), reason);
  }
  const { findings } = await ask(["memory", await withVariable("trap")]);
  assert.deepEqual(
    findings.map(({ kind }) => kind),
    ["unfinished"],
  );
});

test("--duration ends a run well, and --timeout does not", async () => {
  await ask(["check", await underRun("endless", newFile(), ["--duration", 1])]);
  await assertBadEnding(await underRun("endless", newFile(), ["--timeout", 3]), /timed out/);
});

matrixTest("a page fails if it throws, but not for an instance that it drops", async () => {
  const runPage = async (ending) => {
    const script = `for (let i = 0; i < 2; i++) create().then((app) => {
      for (let cycle = 0; cycle < 5; cycle++) app.emheap.mark("cycle");
      if (i === 0) window.app = app; else ${ending}; });`;
    writePage(app, `<script src="app.js"></script><script>${script}</script>`);
    const file = newFile();
    await emheap(["run", `${app.folder}/index.html`, "--out", file]);
    return file;
  };
  const { files, warnings } = await ask(["check", await runPage("void 0")]);
  assert.deepEqual([files.map(({ passed }) => passed), warnings], [[true, true], []]);
  await assertBadEnding(await runPage("app._trap()"), /the page threw .*unreachable/);
});

test("an old file does not pass for a run that failed to replace it", async () => {
  const file = await underRun("alone");
  const old = readFileSync(file);
  for (const target of [saved("broken.cjs", "throw 1;"), "missing.cjs"]) {
    await emheap(["run", target, "--out", file]);
    assert.deepEqual(readFileSync(file), old);
    await assertBadEnding(file, /old recording/);
    rmSync(`${file}.stale`);
  }
  await emheap(["run", "missing.cjs", "--out", file]);
  await ask(["check", await underRun("alone", file)]);
  assert.ok(!existsSync(`${file}.stale`));
  assert.equal((await emheap(["check", await withVariable("killedEarly", file)])).status, 2);
});

test("--junit is written for bad input and bad usage, but never over an input", async () => {
  const file = await withVariable("alone");
  const errors = [
    [["missing.emheap"], /no such file/],
    [["--max-live", "lots", file], /--max-live/],
    [[file, "--wrong"], /unknown option/],
  ];
  for (const [words, message] of errors) {
    const junit = saved("heap.xml", "old");
    assert.equal((await emheap(["check", ...words, "--junit", junit])).status, 2);
    assert.match(/errors="1".*<error (.*)/s.exec(readFileSync(junit, "utf8"))[1], message);
  }
  for (const words of [[], [file]])
    assert.equal((await emheap(["check", ...words, "--junit", file])).status, 2);
  await ask(["check", file]);
});

matrixTest(
  "every instance, worker and child is judged, and no file of an earlier run",
  async () => {
    for (const play of [withVariable, underRun]) {
      const file = await play("family");
      const second = file.replace(/\.emheap$/, "-2.emheap");
      const suppressions = saved("leaks.txt", "leak:unheard_of\n");
      const verdict = await ask(["check", second, file, "--suppressions", suppressions], 1);
      assert.deepEqual(
        verdict.checks.map(({ name, value }) => `${name} ${value}`).sort(),
        [0, 2000, 3000, 700].map((bytes) => `growth ${bytes}`),
      );
      assert.deepEqual(verdict.unusedSuppressions, ["leak:unheard_of"]);
      assert.equal(verdict.warnings.length, 1);
      assert.match(verdict.warnings[0], /not judged: .*a-3.emheap has 1 cycle/);
      assert.match((await succeedWith(["memory", file])).stdout, /No leak in this instance/);
      const lenient = ["--max-growth", 3000];
      await ask(["check", file, ...lenient]);
      await ask(["check", file, "--baseline", file]);

      const other = newFile();
      copyFileSync(file, other);
      await assertBadEnding(other, /missing.*a-2.emheap/, lenient);
      assert.equal((await ask(["check", await play("alone", file)])).files.length, 1);
      await ask(["check", file, second], 1);
    }
  },
);

test("instances that pile up are blamed on their line, and those that are dropped are not", async () => {
  const repeat = async (limit) => {
    const scenario = saved(
      "scenario.cjs",
      `const kept = [];
      module.exports = async function openPreview() {
        kept.unshift(await require(${JSON.stringify(app.script)})());
        kept.splice(${limit});
      };`,
    );
    const file = newFile();
    await succeedWith(["run", app.script, "--scenario", scenario, "--cycles", 10, "--out", file]);
    return file;
  };
  const { checks } = await ask(["check", await repeat(100)], 1);
  const [failed, ...others] = checks.filter(({ passed }) => !passed);
  assert.deepEqual([failed.name, failed.value, others], ["growth-instances", 1, []]);
  assert.match(failed.growing[0].name, /openPreview \(.*scenario.cjs:3\)/);
  await ask(["check", await repeat(3)]);
});

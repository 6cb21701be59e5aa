// emheap check. Its leaks lose the same in every cycle, and its clean runs lose nothing.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { CLEAN_PEAK, CLOSED, FRAMES, LEAK, LEAKY_END, LEAKY_PEAK } from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, isList, isText, KB, MB, only, stackThrough } from "./support/expect.js";
import { newFolder } from "./support/process.js";

const [PASSES, FAILS, BAD_USAGE] = [0, 1, 2];

const cwd = newFolder({
  "undo.txt": "# A comment.\nleak:^forget_*do$\n",
  "file.txt": "leak:editor.c\n",
  "other.txt": "leak:^undo\nleak:forget$\n",
  "memory.txt": "leak:out-of-memory\n",
  "textures.txt": "leak:textures\n",
});

/** Asserts the status, and returns a function that finds a check by its name. */
async function check(story, status, ...flags) {
  const verdict = await ask(["check", saved(`${story}.emheap`), ...flags], { cwd, status });
  assertHas(verdict, { passed: status === PASSES, warnings: isList });
  return (name) => only(verdict.checks, { name });
}

test("with no flags, a leak fails and a clean run passes", async () => {
  assertHas((await check("leaky", FAILS))("growth"), {
    passed: false,
    message: isText,
    value: LEAK,
    limit: 0,
    cycles: 9,
    suppressed: 0,
    stackCount: 1,
    stacks: [
      { bytes: LEAK, bytesPerCycle: LEAK, blocksPerCycle: 1, grewIn: 9, frames: FRAMES.undo },
    ],
  });
  assertHas((await check("clean", PASSES))("growth"), { passed: true, value: 0, stacks: [] });
});

test("--max-growth and --warmup", async () => {
  const within = await check("leaky", PASSES, "--max-growth", "1kb", "--warmup", 3);
  assertHas(within("growth"), { value: LEAK, limit: KB, cycles: 7 });
  assertHas((await check("leaky", FAILS, "--max-growth", 10))("growth"), { limit: 10 });
  await emheap(["check", saved("leaky.emheap"), "--warmup", 9], { status: BAD_USAGE });
});

test("--max-live and --max-peak", async () => {
  const limits = (less) => ["--max-live", CLOSED - less, "--max-peak", CLEAN_PEAK - less];
  await check("clean", PASSES, ...limits(0));
  const over = await check("clean", FAILS, ...limits(1));
  assertHas(over("live"), { passed: false, value: CLOSED, stacks: { 0: { bytes: 2000 } } });
  assertHas(over("peak"), { passed: false, value: CLEAN_PEAK, stacks: { 0: { bytes: 5000 } } });
  const sized = await check("leaky", PASSES, "--max-live", "1.5MiB", "--max-peak", "2GB");
  assertHas(sized("live"), { value: LEAKY_END, limit: 1.5 * MB });
  assertHas(sized("peak"), { value: LEAKY_PEAK, limit: 2048 * MB });
});

test("--baseline and --tolerance", async () => {
  await check("leaky", PASSES, "--baseline", saved("download.emheap"));
  // The two stories have different JavaScript callers, so only this stack is like for like.
  const against = ["--baseline", saved("clean.emheap"), "--focus", "forget_undo"];
  const over = await check("leaky", FAILS, ...against);
  assertHas(over("baseline-live"), { passed: false, value: 10 * LEAK, limit: 0 });
  assertHas(over("baseline-peak"), { passed: false, value: LEAKY_PEAK - CLEAN_PEAK, limit: 0 });
  await check("leaky", PASSES, ...against, "--tolerance", 10 * LEAK);
});

test("--suppressions", async () => {
  const byName = await check("leaky", PASSES, "--suppressions", "undo.txt");
  assertHas(byName("growth"), { value: 0, suppressed: LEAK });
  await check("leaky", PASSES, "--suppressions", "file.txt");
  await check("leaky", FAILS, "--suppressions", "other.txt");
});

test("--junit", async () => {
  await check("leaky", FAILS, "--max-growth", 0, "--max-live", "1MB", "--junit", "heap.xml");
  const cases = readFileSync(`${cwd}/heap.xml`, "utf8").split("<testcase ");
  const named = (name) => only(cases, (text) => text.includes(` name="${name}"`));
  assert.match(cases[0], /<testsuite [^>]*failures="1"/);
  assert.match(named("growth"), /<failure .*forget_undo/s);
  assert.doesNotMatch(named("live"), /<failure/);
});

test("what grows outside malloc", async () => {
  const found = await check("outside", FAILS);
  const perCycle = { stack: 32, folder: 300, files: 1, webgl: 2, val: 1, embind: 1, smart: 1 };
  for (const [kind, value] of Object.entries(perCycle)) {
    assertHas(found(`growth-${kind}`), {
      passed: false,
      value,
      growing: [{ name: isText, perCycle: value, grewIn: 9 }],
    });
  }
  const flags = ["--max-growth", "1KB", "--suppressions", "textures.txt"];
  const allowed = await check("outside", FAILS, ...flags);
  assertHas(allowed("growth-folder"), { passed: true, limit: KB });
  assertHas(allowed("growth-webgl"), { passed: true, suppressed: 2 });
  assertHas(allowed("growth-embind"), { passed: false, limit: 0 });
});

test("untracked blocks fail, and so does running out of memory unless it is suppressed", async () => {
  assertHas((await check("untracked", FAILS, "--max-live", "1GB"))("complete"), { passed: false });
  assertHas((await check("out-of-memory", FAILS))("out-of-memory"), { passed: false });
  await check("out-of-memory", PASSES, "--suppressions", "memory.txt");
});

test("the filters, --limit and --depth", async () => {
  await check("leaky", PASSES, "--ignore", "forget_undo");
  const glyphs = await check("leaky", FAILS, "--heap", "glyphs", "--max-live", 0);
  assertHas(stackThrough(glyphs("live").stacks, "load_font"), { bytes: 6 * 32 });
  const thread = await check("threads", FAILS, "--thread", "thread 1", "--max-live", 0);
  assertHas(thread("live"), { value: 20 * 200 });
  const brief = ["check", saved("leaky.emheap"), "--max-live", 0, "--limit", 1, "--depth", 2];
  const { stdout } = await emheap(brief, { status: FAILS });
  assert.match(stdout, /add_page/);
  assert.doesNotMatch(stdout, /open_document|forget_undo/);
});

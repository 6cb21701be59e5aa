import assert from "node:assert/strict";
import { instantiate, libraryApp } from "../../helpers/apps.js";
import { newFolder, PROGRAMS, succeedInNode } from "../../helpers/build.js";
import { ask, emheap } from "../../helpers/cli.js";
import { placeOf } from "../../helpers/profile.js";
import { test, testVariants } from "../../helpers/variants.js";

const STEPS = 11 * 20_000;

async function runLoop(scenario, { callers = "auto", options } = {}) {
  const file = `${newFolder()}/run.emheap`;
  const { stdout, stderr } = await succeedInNode(
    [`${PROGRAMS}/hot_loop.cjs`, (await libraryApp(options)).script, callers, scenario],
    { env: { EMHEAP_OUT: file } },
  );
  return { file, captures: Number(stdout), stderr };
}

/** The check of growth, and the innermost JS line of each stack that it blames. */
async function growthOf(file, status) {
  const { checks } = await ask(["check", file], status);
  const growth = checks.find(({ name }) => name === "growth");
  const lines = growth.stacks
    .map(({ frames }) => frames.find(({ kind }) => kind === "script"))
    .map((frame) => `hot_loop.cjs:${frame?.line}`);
  return { value: growth.value, lines };
}

const LOSE = placeOf("hot_loop.cjs", "loses one in a thousand");

testVariants(
  "callers=auto names a leak in one call of a thousand, with few captures",
  {
    scenario: { test: ["periodic+cache"], matrix: ["periodic", "random", "random+cache", "late"] },
  },
  async ({ scenario }) => {
    const { file, captures, stderr } = await runLoop(scenario);
    assert.ok(captures < STEPS / 25, `${captures}`);
    assert.doesNotMatch(stderr, /callers=auto/);
    const { value, lines } = await growthOf(file, 1);
    assert.deepEqual(lines, [LOSE]);
    // A limit's finding keeps the uncaptured blocks apart. With only library code, it has no line.
    const live = await emheap(["check", file, "--max-live", 0, "--library", "*"]);
    assert.match(live.stdout, /not captured\)\n +To get its line, call emheap.setCallers/);
    if (scenario.startsWith("periodic")) assert.equal(value, 20 * 24);
  },
);

test("callers=auto passes a cache that turns over, and keeps a rare call's callers", async () => {
  const tidy = await runLoop("cache");
  assert.ok(tidy.captures < STEPS / 25, `${tidy.captures}`);
  assert.deepEqual(await growthOf(tidy.file, 0), { value: 0, lines: [] });

  const { stacks } = await ask(["top", (await runLoop("rare")).file, "--focus", "leak_many"]);
  assert.deepEqual(
    stacks.map(({ liveBlocks, frames }) => [liveBlocks, `hot_loop.cjs:${frames[3].line}`]),
    [[11, placeOf("hot_loop.cjs", "has a stack of its own")]],
  );
});

testVariants(
  "callers=auto names both callers that leak through one wasm stack",
  { options: { matrix: ["", "callers=auto:stacks=verify"] } },
  async ({ options }) => {
    const { file, stderr } = await runLoop("two", { options });
    const { value, lines } = await growthOf(file, 1);
    assert.equal(value, 20 * (24 + 40));
    assert.deepEqual(lines.sort(), [LOSE, placeOf("hot_loop.cjs", "loses as many")].sort());
    assert.doesNotMatch(stderr, /differs/);
  },
);

test("callers=all says once that it is slow", async () => {
  const { captures, stderr } = await runLoop("tidy", { callers: "all" });
  assert.ok(captures >= 22_000);
  assert.equal(stderr.match(/Link with callers=auto/g).length, 1);
});

test("setCallers changes the entries that follow, and refuses an unknown mode", async () => {
  const app = await instantiate(libraryApp());
  const hasCallers = (size) => {
    app._leak(size);
    const text = Buffer.from(app.emheap.exportSnapshot("collapsed")).toString();
    return new RegExp(`^.*test\\.js.* ${size}$`, "m").test(text);
  };
  app.emheap.setCallers("none");
  assert.equal(hasCallers(101), false);
  app.emheap.setCallers("all");
  assert.equal(hasCallers(102), true);
  assert.throws(() => app.emheap.setCallers("some"), /one of "all", "auto", "sampled", "none"/);
});

// An attached module's blocks are counted exactly, and the app goes on as it would have.

import assert from "node:assert/strict";
import { publishedApp, stackHolding, use } from "../helpers/attach.js";
import { ask, assertBadInput, succeedWith } from "../helpers/cli.js";
import { matrixTest, test, testVariants } from "../helpers/variants.js";

const BUILDS = {
  "-O3": [[]],
  "-O0": [["-O0"]],
  "-Oz -flto": [["-Oz", "-flto"]],
  "an imported memory": [["-sIMPORTED_MEMORY"]],
  "a main module": [["-sMAIN_MODULE=2"]],
  ASYNCIFY: [["-sASYNCIFY"]],
  "the oldest Emscripten": [[], { oldest: true }],
  "the newest Emscripten": [[], { newest: true }],
};

// The loader of a main module has blocks of its own, which are `before`.
const CHURN = `const app = await create();
  const count = () => globalThis.emheap && JSON.parse(emheap.getSnapshotJson());
  const before = count();
  return Array.from({ length: 12 }, (_, round) => {
    if (round >= 6) app._split_heap();
    const checksum = app._churn(2000);
    const own = [0, 1, 2].map((which) => app._account(which));
    return { checksum, own, walked: round < 6 && app._walk_heap(), before, seen: count() };
  });`;

testVariants(
  "live blocks equal a walk of the heap after realloc, memalign and growth, at the same addresses",
  { build: { test: ["-O3"], matrix: Object.keys(BUILDS).slice(1) } },
  async ({ build }) => {
    const app = await publishedApp(...BUILDS[build]);
    const plain = (await use(app, CHURN, { attach: false })).value;
    const { value, stderr } = await use(app, CHURN);
    assert.deepEqual(
      value.map(({ before, seen, ...rest }) => rest),
      plain,
    );
    for (const { own, walked, before, seen } of value) {
      const [blocks, asked, given] = own;
      const [liveBlocks, liveBytes] = ["liveBlocks", "liveBytes"].map(
        (key) => seen[key] - before[key],
      );
      assert.equal(liveBlocks, blocks);
      if (walked) assert.equal(liveBlocks, walked);
      // Only malloc's request is known. Other blocks count with what their chunks have room for.
      assert.ok(liveBytes >= asked - 16 * blocks && liveBytes <= given);
    }
    assert.ok(value.at(-1).seen.memoryBytes > 2 ** 25);
    assert.doesNotMatch(stderr, /ends here/);
  },
);

test("each block has its JS caller and its wasm frames, also through a callback", async () => {
  const { file } = await use(
    await publishedApp(["--profiling-funcs"]),
    `const app = await create();
    const first = () => app._make_image(100);
    const second = () => app._make_image(1000);
    app.onNotify = function listener() { first(); app._drop_image(second()); };
    for (let i = 0; i < 7; i++) second();
    for (let i = 0; i < 3; i++) app._notify_and_make_image(10000);`,
  );
  const start = async (bytes, count) => (await stackHolding(file, bytes)).slice(0, count).join();
  assert.equal(await start(7000, 5), "malloc,new_pixels,make_image,second:3,(anonymous):5");
  assert.equal(await start(30000, 4), "malloc,new_pixels,notify_and_make_image,(anonymous):6");
  assert.match(
    await start(300, 9),
    /^malloc,new_pixels,make_image,first:2,listener:4,.*notify_and_make_image,\(anonymous\):6$/,
  );
});

matrixTest("a leak in one call of 50,000 is named in a hot loop", async () => {
  const { file } = await use(
    await publishedApp(),
    `const app = await create();
    const tidy = () => app._drop_image(app._make_image(64));
    const forgetful = () => app._make_image(64);
    for (let cycle = 0; cycle < 6; cycle++) {
      for (let i = 0; i < 50000; i++) (i === 12345 ? forgetful : tidy)();
      emheap.mark("cycle");
    }`,
  );
  const [{ value, findings }] = (await ask(["check", file], 1)).checks;
  assert.equal(value, 64);
  assert.deepEqual([findings[0].frame.name, findings[0].frame.line], ["forgetful", 3]);
});

test("a damaged heap ends the profile, which says so, and the app goes on", async () => {
  const { file, stderr, value } = await use(
    await publishedApp(),
    `const app = await create();
    app._damage_header([app._make_image(100), app._make_image(100)][0]);
    for (let i = 0; i < 3; i++) emheap.mark("cycle");
    return app._make_image(5) > 0;`,
  );
  assert.equal(value, true);
  assert.equal(stderr.match(/ends here, because the heap no longer matches/g).length, 1);
  assert.match(JSON.stringify(await ask(["check", file], 1)), /the heap no longer matches/);
});

test("every command reads the recording, and what needs the link says so", async () => {
  const app = await publishedApp();
  const { file, value } = await use(
    app,
    `const app = await create();
    for (let i = 0; i < 4; i++) { app._make_image(2 ** 20); emheap.mark("cycle"); }
    try { emheap.mark("graph", { heapGraph: true }); } catch (error) { return error.message; }`,
  );
  assert.match(value, /needs a module that is linked with emheap/);
  assert.equal((await ask(["diff", file, "--from", "cycle:1", "--to", "cycle:3"])).net, 2 ** 21);
  const { verdict, warnings } = await ask(["memory", file]);
  assert.equal(verdict, "leak");
  assert.match(warnings.join(), /its C stack counts as static data/);
  await assertBadInput(["top", file, "--by", "class"], /linked with emheap has classes/);
  await succeedWith(["report", file, "--out", `${app.project}/report.html`]);
  await assertBadInput(["retainers", file], /only one that is linked with emheap/);
  await assertBadInput(["check", file, "--max-unreachable", "0"], /linked with emheap/);
});

// Double and invalid frees, with their stacks.
import assert from "node:assert/strict";
import { build, newFolder, run } from "../../helpers/build.js";
import { ask, emheap, namesOf, record, saved, succeedWith } from "../../helpers/cli.js";
import { DEFAULT_AND_VERIFY, test, testVariants } from "../../helpers/variants.js";

const buildApp = (options) =>
  build("bad_frees.c", { flags: ["-O2", "-sMALLOC=mimalloc"], options });

/** Each report on the console, as its stacks: of the bad free, the first free and the allocation. */
const reportsIn = (stderr) =>
  stderr
    .split("[MemoryProfiler] ")
    .filter((message) => message.startsWith("Double"))
    .map((message) =>
      message.match(/(\n +at .*)+/g).map((stack) =>
        stack
          .split(/\s+at /)
          .slice(1)
          .reverse()
          .join(";"),
      ),
    );

testVariants(
  "a double free and a foreign pointer are counted, get their stacks, and change nothing",
  { options: { test: [""], matrix: ["stacks=verify", "stacks=engine"] } },
  async ({ options }) => {
    const { counters, stderr } = await run(await buildApp(options));
    assert.deepEqual([counters.misuses, counters.liveBytes], [2, 1111 + 64 + 2222]);
    assert.equal(stderr.match(/a double free/g).length, 1);
    assert.deepEqual(reportsIn(stderr), [
      ["main;shut_down;free", "main;close_socket;free", "main;open_two;open_socket;malloc"],
      ["main;drop_foreign;free"],
    ]);
    assert.equal(stderr.match(/No earlier free of it is known/g).length, 1);
  },
);

testVariants(
  "the first free is a realloc that moved the block",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { stderr } = await run(await buildApp(options), ["moved"]);
    assert.deepEqual(reportsIn(stderr), [
      ["main;shut_down;free", "main;grow;realloc", "main;open_two;open_socket;malloc"],
    ]);
  },
);

testVariants(
  "a busy stack's first free is known when the bad free repeats",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { stderr, counters } = await run(await buildApp(options), ["repeated"]);
    const bad = "main;serve;shut_down;free";
    const known = [bad, "main;serve;close_socket;free", "main;serve;open_two;open_socket;malloc"];
    assert.equal(counters.misuses, 3);
    assert.deepEqual(reportsIn(stderr), options ? [known] : [[bad], known]);
  },
);

testVariants(
  "the free of an earlier block at the same address is not taken for the first free",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { stderr } = await run(await buildApp(options), ["reused"]);
    const known = ["main;reuse;close_file;free", "main;reuse;open_socket;malloc"];
    assert.deepEqual(reportsIn(stderr), [["main;reuse;shut_down;free", ...(options ? known : [])]]);
  },
);

/** The bad frees of a verdict, each as its count and the stacks that are known. */
const rowsOf = ({ badFrees }) =>
  badFrees.map(({ count, frames, firstFreeFrames, allocationFrames }) => [
    count,
    ...[frames, firstFreeFrames, allocationFrames].map((each) => each && namesOf({ frames: each })),
  ]);

test("`check` warns of bad frees, and fails on them under --max-unreachable", async () => {
  const file = `${newFolder()}/run.emheap`;
  await succeedWith(["run", (await buildApp("")).script, "--out", file]);
  const expected = [
    [1, "main;shut_down;free", "main;close_socket;free", "main;open_two;open_socket;malloc"],
    [1, "main;drop_foreign;free", null, null],
  ];
  const warned = await ask(["check", file, "--max-live", "1MB"]);
  assert.deepEqual(rowsOf(warned), expected);
  assert.match(warned.warnings[0], /1 double free at free ← shut_down .* free ← close_socket/);
  assert.match(warned.warnings[1], /drop_foreign .* no earlier free known/);

  const strict = ["check", file, "--max-unreachable", "1MB"];
  const failed = await ask(strict, 1);
  assert.deepEqual(
    failed.checks.map(({ name, passed }) => [name, passed]),
    [
      ["unreachable", true],
      ["bad-frees", false],
    ],
  );
  assert.deepEqual([rowsOf(failed.checks[1]), failed.warnings], [expected, []]);
  assert.match(
    (await emheap(strict)).stdout,
    /FAIL Double or invalid frees: 2,.*\s+1 double free\s+free\s+shut_down\s+main\s+first freed at\s+free\s+close_socket/,
  );

  const suppressions = saved("leaks.txt", "leak:close_socket\nleak:drop_foreign");
  const { checks } = await ask([...strict, "--suppressions", suppressions]);
  assert.deepEqual([checks[1].value, checks[1].suppressed], [0, 2]);
});

test("a recording counts the bad frees that repeat", async () => {
  const file = await record(await buildApp(""), ["repeated"]);
  assert.deepEqual(
    rowsOf(await ask(["check", file, "--max-live", "1MB"])).map((row) => [row[0], row[2]]),
    [
      [1, null],
      [2, "main;serve;close_socket;free"],
    ],
  );
});

// Double and invalid frees, with their stacks.
import assert from "node:assert/strict";
import { build, run } from "../../helpers/build.js";
import { DEFAULT_AND_VERIFY, testVariants } from "../../helpers/variants.js";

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

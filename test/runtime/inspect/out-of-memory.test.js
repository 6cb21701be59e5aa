// The report and the event for an allocation that fails.

import assert from "node:assert/strict";
import { build, executeNode, newFolder, PROGRAMS, run } from "../../helpers/build.js";
import { emheap, sql } from "../../helpers/cli.js";
import { DEFAULT_AND_VERIFY, matrixTest, test, testVariants } from "../../helpers/variants.js";

const MB = 2 ** 20;
const WITH_EVENTS = ["-O1", `--post-js=${PROGRAMS}/print_events.js`];

const eventsIn = (stderr) =>
  [...stderr.matchAll(/^event (.*)$/gm)].map(([, json]) => JSON.parse(json));

const BUILDS = {
  dlmalloc: [],
  emmalloc: ["-sMALLOC=emmalloc"],
  mimalloc: ["-sMALLOC=mimalloc", "-sINITIAL_MEMORY=64MB"],
  "a memory that can grow": ["-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=32MB"],
  PROXY_TO_PTHREAD: ["-pthread", "-sPROXY_TO_PTHREAD"],
};

testVariants(
  "a full heap aborts as it would have, with a report and a profile",
  {
    name: { test: ["dlmalloc"], matrix: Object.keys(BUILDS).slice(1) },
    options: DEFAULT_AND_VERIFY,
  },
  async ({ name, options }) => {
    const flags = BUILDS[name];
    const plain = await build("out_of_memory.cpp", { flags: ["-O1", ...flags], options: null });
    const expected = await executeNode([plain.script, "fill"]);
    const app = await build("out_of_memory.cpp", { flags: [...WITH_EVENTS, ...flags], options });
    const { stderr, profile } = await run(app, ["fill"], { status: expected.status });
    assert.ok(stderr.includes(/Aborted\(\w*/.exec(expected.stderr)[0]));

    const held = profile.under(/fill;operator new\[\]/);
    assert.ok(held > 10 * MB && held % 100_000 === 0);
    assert.equal(
      stderr.match(/a request for 100000 bytes failed\n +at operator new\[\].*\n +at fill/g).length,
      1,
    );
    assert.match(stderr, new RegExp(`${held} bytes .* in ${held / 100_000} blocks`));
    assert.match(stderr, /3000000 bytes .* in 1 block\n +at malloc\n +at hoard/);
    assert.match(stderr, /a faulty listener/);
    assert.doesNotMatch(stderr, /^removed/m);

    const event = eventsIn(stderr).at(-1);
    assert.deepEqual(
      [event.type, event.aborting, event.requestedBytes],
      ["out-of-memory", true, 100_000],
    );
    assert.deepEqual(
      event.topHolders.slice(0, 2).map((holder) => holder.bytes),
      [held, 3_000_000],
    );
  },
);

// With 8 MB live above 7 MB of freed steps, neither side of it can hold 16 MB.
testVariants(
  "a vector's next step does not fit, with most of the heap free",
  { allocator: { test: ["dlmalloc"], matrix: ["emmalloc"] }, options: DEFAULT_AND_VERIFY },
  async ({ allocator, options }) => {
    const flags = [...WITH_EVENTS, `-sMALLOC=${allocator}`, "-sINITIAL_MEMORY=28MB"];
    const { stderr } = await run(await build("out_of_memory.cpp", { flags, options }), ["double"], {
      status: 1,
    });
    const [event] = eventsIn(stderr);
    const near = (bytes, megabytes) => Math.abs(bytes / MB - megabytes) < 0.5;
    assert.equal(event.requestedBytes, 16 * MB);
    assert.ok(near(event.freeBytes, 28 - 8) && near(event.largestFreeBlock, 28 - 15), stderr);
    assert.ok(stderr.includes(`Free: ${event.freeBytes} bytes`));
    assert.ok(stderr.includes(`Largest free block: ${event.largestFreeBlock} bytes`));
    assert.match(stderr, /the heap is fragmented/);
  },
);

testVariants(
  "a failure that the app survives is reported once for each stack",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const app = await build("out_of_memory.cpp", {
      flags: [...WITH_EVENTS, "-sABORTING_MALLOC=0"],
      options,
    });
    const { stdout, stderr } = await run(app, ["retry"]);
    assert.equal(stdout, "1111111111 1 1\n");
    assert.deepEqual(
      eventsIn(stderr).map((event) => [event.stack.join(" "), event.aborting]),
      [
        ["malloc retry main", false],
        ["calloc elsewhere main", false],
      ],
    );
    assert.equal(stderr.match(/Out of memory/g).length, 2);
  },
);

testVariants(
  "an abort for another reason gives no report",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { stderr } = await run(await build("endings.c", { options }), ["abort"], { status: 1 });
    assert.match(stderr, /Aborted\(/);
    assert.doesNotMatch(stderr, /Out of memory/);
  },
);

async function marksUnderRun(app, parameter) {
  const file = `${newFolder()}/run.emheap`;
  const { stderr } = await emheap(["run", app.script, "--out", file, "--", parameter]);
  assert.doesNotMatch(stderr, /warning/);
  const rows = await sql(file, "SELECT label FROM snapshots WHERE label NOT NULL");
  return { stderr, marks: rows.map(({ label }) => label) };
}

matrixTest(
  "the message names the app's frame however deep in the library it fails, and marks once",
  async () => {
    const flags = ["-O0", ...WITH_EVENTS.slice(1), ...BUILDS["a memory that can grow"]];
    const app = await build("out_of_memory.cpp", { flags });
    const { stderr, marks } = await marksUnderRun(app, "nested");
    assert.ok(eventsIn(stderr)[0].stack.indexOf("copy_nested") > 20);
    const stack = "\n +at operator new.*\n +at std::.*\n +at copy_nested\n +at main\n";
    assert.match(stderr, new RegExp(`a request for 1000000 bytes failed${stack}`));
    assert.match(stderr, new RegExp(`The top holders:\n.* blocks${stack}`));
    assert.match(stderr, /the app aborts, as above/);
    assert.deepEqual(marks, ["out-of-memory", "exit"]);
  },
);

test("`run` records one exit mark, however the app ends", async () => {
  const app = await build("endings.c", { flags: ["-O0", "-sEXIT_RUNTIME"] });
  for (const ending of ["return", "abort"])
    assert.deepEqual((await marksUnderRun(app, ending)).marks, ["exit"], ending);
});

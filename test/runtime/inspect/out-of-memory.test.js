import assert from "node:assert/strict";
import { test } from "node:test";
import { build, execute, PROGRAMS, run } from "../../helpers/build.js";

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

for (const [name, flags] of Object.entries(BUILDS)) {
  test(`a full heap aborts as it would have, with a report and a profile: ${name}`, async () => {
    const plain = await build("out_of_memory.cpp", { flags: ["-O1", ...flags], options: null });
    const expected = await execute(process.execPath, [plain.script, "fill"]);
    const app = await build("out_of_memory.cpp", { flags: [...WITH_EVENTS, ...flags] });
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
  });
}

// With 8 MB live above 7 MB of freed steps, neither side of it can hold 16 MB.
for (const allocator of ["dlmalloc", "emmalloc"]) {
  test(`a vector's next step does not fit, with most of the heap free: ${allocator}`, async () => {
    const flags = [...WITH_EVENTS, `-sMALLOC=${allocator}`, "-sINITIAL_MEMORY=28MB"];
    const { stderr } = await run(await build("out_of_memory.cpp", { flags }), ["double"], {
      status: 1,
    });
    const [event] = eventsIn(stderr);
    const near = (bytes, megabytes) => Math.abs(bytes / MB - megabytes) < 0.5;
    assert.equal(event.requestedBytes, 16 * MB);
    assert.ok(near(event.freeBytes, 28 - 8) && near(event.largestFreeBlock, 28 - 15), stderr);
    assert.ok(stderr.includes(`Free: ${event.freeBytes} bytes`));
    assert.ok(stderr.includes(`Largest free block: ${event.largestFreeBlock} bytes`));
    assert.match(stderr, /the heap is fragmented/);
  });
}

test("a failure that the app survives is reported once for each stack", async () => {
  const app = await build("out_of_memory.cpp", { flags: [...WITH_EVENTS, "-sABORTING_MALLOC=0"] });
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
});

test("an abort for another reason gives no report", async () => {
  const { stderr } = await run(await build("endings.c"), ["abort"], { status: 1 });
  assert.doesNotMatch(stderr, /Out of memory/);
});

// The room for the profiler's tables never takes the memory past what the build can address.
import assert from "node:assert/strict";
import { assertRefused, build, link, run } from "../helpers/build.js";
import { testVariants } from "../helpers/variants.js";

const MB = 2 ** 20;

// Each has a block that fits the plain build with little to spare.
const BUILDS = {
  "a fixed heap": { flags: ["-sINITIAL_HEAP=1400MB"], block: 1399 },
  "a fixed heap with 3 MB of room": { flags: ["-sINITIAL_HEAP=1845MB"], block: 1844 },
  "a fixed heap, on the oldest Emscripten": {
    flags: ["-sINITIAL_HEAP=1400MB"],
    block: 1399,
    oldest: true,
  },
  "a fixed memory": { flags: ["-sINITIAL_MEMORY=2040MB"], block: 1839 },
  "a heap that can grow": {
    flags: ["-sINITIAL_HEAP=1840MB", "-sALLOW_MEMORY_GROWTH"],
    block: 1820,
  },
  "a fixed memory with no room": { flags: ["-sINITIAL_MEMORY=2GB"], block: 1845, shares: true },
  "a budget that does not fit": {
    flags: ["-sINITIAL_HEAP=1400MB"],
    options: "budget=500MB",
    block: 1397,
    shares: true,
  },
};
const [first, ...others] = Object.keys(BUILDS);

testVariants(
  "a memory near 2 GB stays under it",
  { name: { test: [first], matrix: others } },
  async ({ name }) => {
    const { flags, block, shares = false, ...settings } = BUILDS[name];
    const app = await build("near_limit.c", { flags: ["-O1", ...flags], ...settings });
    assert.equal(/tables take up to \d+ MB of the app's heap/.test(app.stderr), shares, app.stderr);
    const { stdout, counters, profile } = await run(app, [block]);
    assert.equal(stdout, "42\n");
    assert.ok(counters.memoryBytes <= 2048 * MB);
    assert.equal(profile.stackOf(block * MB), "main;malloc");
  },
);

// emcc makes pointers unsigned for these two, but not for a fixed heap of that size.
testVariants(
  "a memory near 4 GB links",
  {
    size: {
      matrix: [
        "-sINITIAL_MEMORY=3700MB",
        "-sINITIAL_HEAP=3700MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB",
      ],
    },
  },
  async ({ size }) => {
    const app = await build("near_limit.c", { flags: ["-O1", ...size.split(" ")] });
    assert.equal((await run(app, [100])).stdout, "42\n");
  },
);

testVariants("a memory that cannot stay under 2 GB is refused", {}, async () => {
  const app = await link("near_limit.c", { flags: ["-O1", "-sINITIAL_HEAP=1848MB"] });
  assertRefused(app, /more than the 2048 MB that this build can address. Lower -sINITIAL_HEAP/);
});

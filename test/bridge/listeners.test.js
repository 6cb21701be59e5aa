// A listener runs inside one of the app's allocations. Whatever it does, the app sees the same.
import assert from "node:assert/strict";
import { AS_MODULE, build, PROGRAMS, succeedInNode } from "../helpers/build.js";
import { testVariants } from "../helpers/variants.js";

const ENOMEM = 48;
const UNHARMED = { aborts: 0, stackLost: 0 };
const LIMIT = { ...UNHARMED, calls: ["limit"], result: 1 };
const ABORTED = { aborts: 1, calls: [true], result: "RuntimeError" };

// In a memory that can grow, malloc returns NULL, and `new` aborts afterwards.
const GROWING = {
  "out-of-memory": { ...UNHARMED, calls: [false], result: -ENOMEM },
  abort: { ...ABORTED, calls: [false, true] },
  grow: { ...UNHARMED, calls: ["grow"], result: 1 },
  limit: LIMIT,
};
const GROWTH = ["-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=128MB"];

const BUILDS = {
  "a memory that can grow": { flags: ["-O1", ...GROWTH], expected: GROWING },
  "a fixed memory": {
    flags: ["-O1", "-sINITIAL_HEAP=64MB"],
    expected: { "out-of-memory": ABORTED, abort: ABORTED, limit: LIMIT },
  },
  "-O0": { flags: ["-O0", ...GROWTH], expected: GROWING },
};

testVariants(
  "a listener that allocates, throws or takes a snapshot is called once, and changes nothing",
  { name: { test: Object.keys(BUILDS).slice(0, 2), matrix: Object.keys(BUILDS).slice(2) } },
  async ({ name }) => {
    const { flags, expected } = BUILDS[name];
    const settings = { flags: [...flags, ...AS_MODULE], options: "banner=false" };
    const app = await build("listeners.cpp", settings);
    const { stdout, stderr } = await succeedInNode([`${PROGRAMS}/listeners.cjs`, app.script]);
    const results = JSON.parse(stdout);
    for (const [action, wanted] of Object.entries(expected)) {
      assert.equal(Object.keys(results[action]).length, 10);
      for (const [listener, seen] of Object.entries(results[action]))
        assert.deepEqual(seen, wanted, `${action}, ${listener}: ${JSON.stringify(seen)}`);
    }
    assert.match(stderr, /A listener for "limit" failed: rejected/);
    assert.match(stderr, /A listener for "limit" failed: there is no room for 1000000000 bytes/);
  },
);

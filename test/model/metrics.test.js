import assert from "node:assert/strict";
import { test } from "node:test";
import { buildAndRun } from "../helpers/build.js";
import { METRICS } from "../helpers/profile.js";

for (const stacks of ["stamped", "engine", "verify"]) {
  test(`all six metrics, per stack: stacks=${stacks}`, async () => {
    const { profile, counters } = await buildAndRun("metrics.c", { options: `stacks=${stacks}` });
    const row = (name) => METRICS.map((m) => profile.stacks(m).get(`main;${name};malloc`) ?? 0);
    assert.deepEqual(row("early"), [0, 0, 5000, 2, 5000, 0]);
    assert.deepEqual(row("steady"), [4000, 4, 5000, 5, 4000, 0]);
    assert.deepEqual(row("brief"), [0, 0, 70, 7, 0, 7]);
    assert.deepEqual(row("late"), [700, 1, 700, 1, 0, 0]);
    const expected = {
      stacks,
      liveBytes: 4700,
      totalMemoryAllocated: 4700,
      liveBlocks: 5,
      peakBytes: 9000,
      totalBytes: 10770,
      totalTimesMallocCalled: 15,
      totalTimesFreeCalled: 10,
      totalTimesReallocCalled: 0,
      allocationSiteCount: 4,
      untrackedBlocks: 0,
      pagePreRunIsFinished: true,
    };
    assert.deepEqual({ ...counters, ...expected }, counters);
  });
}

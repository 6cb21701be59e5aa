import assert from "node:assert/strict";
import { buildAndRun } from "../helpers/build.js";
import { METRICS } from "../helpers/profile.js";
import { STACK_MODES, testVariants } from "../helpers/variants.js";

testVariants("all six metrics, per stack", { stacks: STACK_MODES }, async ({ stacks }) => {
  const { profile, counters } = await buildAndRun("metrics.c", { options: `stacks=${stacks}` });
  const metricsOf = (name) => METRICS.map((m) => profile.stacks(m).get(`main;${name};malloc`) ?? 0);
  assert.deepEqual(metricsOf("early"), [0, 0, 5000, 2, 5000, 0]);
  assert.deepEqual(metricsOf("steady"), [4000, 4, 5000, 5, 4000, 0]);
  assert.deepEqual(metricsOf("brief"), [0, 0, 70, 7, 0, 7]);
  assert.deepEqual(metricsOf("late"), [700, 1, 700, 1, 0, 0]);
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

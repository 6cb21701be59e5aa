import assert from "node:assert/strict";
import { PTHREADS } from "../../helpers/apps.js";
import { build, run } from "../../helpers/build.js";
import { emheap, record, sql } from "../../helpers/cli.js";
import { testVariants } from "../../helpers/variants.js";

testVariants(
  "with enabled=false, only the blocks from after start() count, and the profile says so",
  { threads: { test: ["one thread"], matrix: ["two threads"] } },
  async ({ threads }) => {
    const count = threads === "one thread" ? 1 : 2;
    const flags = count === 1 ? ["-O1"] : [...PTHREADS, "-sEXIT_RUNTIME"];
    const app = await build("late_start.c", { flags, options: "enabled=false" });
    const { profile, counters, stderr } = await run(app);
    assert.equal(profile.under(/before/, "total-bytes"), 0);
    assert.equal(profile.under(/after;malloc$/), count * 30);
    assert.equal(profile.under(/after;realloc$/), count * 2000);
    assert.equal([...profile.stacks("total-blocks", 1).values()].length, count);
    assert.equal(counters.misuses, 0);
    assert.match(stderr, /records nothing until emheap.start\(\)/);
    assert.doesNotMatch(stderr, /not a live block/);
    assert.ok(profile.file.emheap.startedAfterMs >= 0);

    const file = await record(app);
    const labels = (await sql(file, "select label from snapshots")).map(({ label }) => label);
    assert.deepEqual(labels, ["recording-start", "exit"]);
    const top = await emheap(["top", file]);
    assert.match(top.stderr, /began with start\(\), [\d.]+ s after the app did/);

    const never = await run(app, ["never"]);
    assert.deepEqual([never.counters.totalBytes, never.counters.totalTimesReallocCalled], [0, 0]);
    const check = await emheap(["check", await record(app, ["never"]), "--max-live", 0]);
    assert.equal(check.status, 2);
    assert.match(check.stderr, /start\(\)/);
  },
);

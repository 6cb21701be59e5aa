import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, PROGRAMS, run } from "../../helpers/build.js";
import { record } from "../../helpers/cli.js";
import { pprofTop } from "../../helpers/pprof.js";

test("sampled estimates are near the truth, and say that they are estimates", async () => {
  const flags = ["-O2", "-sINITIAL_MEMORY=64MB"];
  const app = await build("mixed_sizes.c", { flags, options: "sample=4KB" });
  const totals = new Set();
  for (const SEED of ["1", "2", "3"]) {
    const seeded = { env: { SEED }, nodeFlags: ["--require", `${PROGRAMS}/seed.cjs`] };
    const { profile, counters, stderr } = await run(app, [], seeded);
    const near = (value, truth) => assert.ok(Math.abs(value / truth - 1) < 0.06, `${value}`);
    near(profile.under(/mixed/), 32_000_000);
    near(profile.under(/mixed/, "live-blocks"), 1_000_016);
    near(profile.under(/churn/, "total-bytes"), 100_000_000);
    near(profile.under(/churn/, "temporary-blocks"), 1_000_000);
    assert.equal(profile.under(/churn/), 0);
    assert.deepEqual(
      [counters.liveBytes, counters.sampleBytes, counters.misuses],
      [profile.total(), 4096, 0],
    );
    assert.match(stderr, /its figures are estimates/);
    assert.match(profile.file.name, /estimates/);
    totals.add(profile.total());
  }
  assert.equal(totals.size, 3);
  for (const name of ["heap.PerfView.json", "heap.folded"]) {
    assert.match(
      readFileSync(await record(app, [], name), "utf8"),
      /\(estimates: .* every 4096 bytes\)/,
    );
  }
  assert.match((await pprofTop(await record(app, [], "heap.pb"))).text, /^\(estimates: /m);
});

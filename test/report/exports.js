// The Export menu saves what is on the screen.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ask, assertBadInput, exported, rowsOfStacks } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { Profile } from "../helpers/profile.js";
import { leaks, leaksReport, recordLeaks, SCOPE } from "./support/reports.js";

const profileOf = async (page) => new Profile(readFileSync(await page.exported("speedscope")));

export default {
  async "an export has the filter, the range, the measure, the zoom and the heap"(open) {
    const page = await open(await leaksReport(), { filter: "lose", at: 5 });
    assert.equal((await profileOf(page)).total(), 5 * (30 + 50 + 20));
    await page.click("lose_label, 150 B");
    await page.see(".breadcrumb", "lose_label");
    assert.deepEqual([...(await profileOf(page)).stacks()], [["main;lose_label;take;calloc", 150]]);
    assert.equal((await pprofTop(await page.exported("pprof"))).get("main").all, 150);

    for (const [measure, bytes] of Object.entries({
      grew: 300,
      shrank: 300,
      allocated: 50_320,
      freed: 50_320,
    })) {
      await page.show({ from: 2, at: 5, filter: "trade|churn", measure });
      assert.equal((await profileOf(page)).total(), bytes, measure);
    }
    await page.show({ heap: "glyphs", from: 2, at: 5 });
    assert.deepEqual([...(await profileOf(page)).stacks("live-bytes", 1).values()], [21]);
  },

  async "the export of two files is their difference"(open) {
    const page = await open(await leaksReport(), { filter: "lose_icon" });
    await page.drop(await recordLeaks(3, "before.emheap"), await recordLeaks(7, "after.emheap"));
    await page.seeBox("all, 200 B");
    assert.deepEqual([...(await profileOf(page)).stacks()], [["main;lose_icon;malloc", 200]]);
    await page.click("Swap");
    await page.see(SCOPE, "−200 B");
    await page.click("shrank");
    await page.seeBox("all, 200 B");
    assert.equal((await profileOf(page)).total(), 200);
  },

  async "a PerfView file keeps its metric"(open) {
    const page = await open(await leaksReport(), { metric: "total-blocks", filter: "churn" });
    const file = await page.exported("PerfView");
    const top = await ask(["top", file]);
    assert.deepEqual(
      [top.metric, rowsOfStacks(top, "totalBlocks", "liveBytes")],
      ["total-blocks", [["main;churn;malloc", 10, undefined]]],
    );
    await assertBadInput(
      ["top", file, "--metric", "live-bytes"],
      /has no live-bytes, only total-blocks/,
    );
    await page.show({});
    await page.drop(file);
    await page.see(SCOPE, "10 total blocks");
    await page.see("h2", "holds total-blocks alone");
    await page.drop(
      file,
      await exported(await leaks(), "peak.PerfView.json", "--metric", "peak-bytes"),
    );
    await page.see("[role=alert]", /share no metric.*total-blocks.*peak-bytes/);
  },
};

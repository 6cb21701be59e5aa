// The card at the top: the verdict, the findings and the caveats.
import assert from "node:assert/strict";
import { build, PROGRAMS } from "../helpers/build.js";
import { record, saved } from "../helpers/cli.js";
import { placeOf } from "../helpers/profile.js";
import {
  CURRENT_LINE,
  leaks,
  leaksReport,
  recordGraph,
  recordLeaks,
  reportOn,
} from "./support/reports.js";

const NOTES = ".findings li > b";
const LINKS = ".findings li button";
const LOST_IN_TRADE = `trade (${placeOf("report.c", "lost in trade")})`;

export default {
  async "one verdict and every finding, for the run, a range and two files"(open) {
    const page = await open(await leaksReport());
    await page.see("h2", ["This is a leak: it keeps growing."]);
    await page.see(NOTES, [
      /^20\d(\.\d)? bytes a cycle/,
      ...[100, 50, 30, 20, 7].map((bytes) => `${bytes} bytes a cycle`),
    ]);
    await page.see(LINKS, [
      /^append/,
      LOST_IN_TRADE,
      /^lose_icon/,
      /^(lose_label|take)/,
      /^lose_title/,
      /^add_glyph/,
    ]);

    await page.show({ from: 2, at: 4 });
    await page.see(
      ".findings p",
      /^What grew from cycle:2 .* to cycle:4 .*grew by 807 B.*shrank by 200 B/,
    );
    await page.see(
      NOTES,
      [203 + 204, 200, 100, 60, 40, 14].map((bytes) => `+${bytes} B`),
    );
    await page.click("", ".findings li:last-child button");
    await page.see(CURRENT_LINE, /^\+14 B.*add_glyph|^\+14 B.*emheap_heap_alloc/);

    await page.drop(await recordLeaks(7, "after.emheap"), await recordLeaks(6, "before.emheap"));
    await page.see("h2", ["Some stacks hold more in the later file."]);
    await page.see(NOTES, /^\+207 B\n.*\+50 B\n\+30 B\n\+20 B\n\+7 B$/s);
  },

  async "what else was found passes no second verdict"(open) {
    const page = await open(await leaksReport());
    for (const [eachCycle, verdict, bytes] of [
      ["", "Nothing grows.", "7,777"],
      ["app.loseTwo();", "This is a leak: it keeps growing.", "31,141"],
    ]) {
      await page.drop(await recordGraph(eachCycle));
      await page.see("h2", [verdict]);
      await page.see(
        ".summary summary",
        `Unreachable blocks. Nothing in the wasm points at ${bytes} bytes`,
      );
      assert.doesNotMatch((await page.texts(".summary"))[0], /No leak|have leaked/);
    }
  },

  async "--library moves a finding out of the library, and folds it"(open) {
    const flags = ["--source-root", PROGRAMS, "--library", "lose_*"];
    const page = await open(await reportOn(await leaks(), flags), { direction: "bottom-up" });
    await page.see(LINKS, `main (${placeOf("report.c", "lose_icon();")})`);
    await page.seeBox("main, 700 B");
  },

  async "bad frees are shown with their stacks"(open) {
    const app = await build("bad_frees.c", { flags: ["-O2", "-sMALLOC=mimalloc"], options: "" });
    const page = await open(await leaksReport());
    await page.drop(await record(app));
    await page.see(".summary details li", [
      /^1 double freeshut_down ← main/,
      /^first freed atclose_socket ← main/,
      /^allocated atopen_socket ← open_two/,
      /^1 double or invalid freedrop_foreign/,
    ]);
  },

  async "the summary says how much is in stacks that lack wasm frames"(open) {
    const bytesUnder = {
      "(recursion folded)": 1,
      "(outer frames omitted)": 20,
      "(stack not recorded)": 300,
      "(JS callers not captured)": 4000,
      main: 50_000,
    };
    const Samples = Object.entries(bytesUnder).map(([outermost, Metric]) => ({
      Stack: ["malloc", outermost],
      Metric,
    }));
    const page = await open(await leaksReport());
    await page.drop(saved("heap.PerfView.json", JSON.stringify({ Samples })));
    await page.see(".caveat", [/^321 B is in stacks that were cut short/]);
  },

  async "caveats stand in the summary"(open) {
    const app = await build("cycles.c", { options: "sample=1KB:stacks=engine" });
    const page = await open(await leaksReport());
    await page.drop(await record(app, ["clean", 3]));
    await page.see(".caveat", [/figures are estimates/, /came from the JS engine/]);
  },
};

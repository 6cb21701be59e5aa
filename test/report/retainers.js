// The Retainers view, and the memory map of the same app.
import {
  leaks,
  leaksReport,
  recordGraph,
  recordLeaks,
  reportOn,
  rowsOf,
} from "./support/reports.js";

export default {
  async "the memory map and the retainers"(open) {
    const page = await open(await reportOn(await recordGraph("new app.Tile();")), {
      view: "memory",
    });
    await page.see(".findings li", /^300 bytes a cycle.*1 Tile, never deleted/);
    await page.see(rowsOf("Accounts"), /^C stack64\.0 KB.*^unexplained0 B/ms);
    await page.see(".view", /C stack's high-water mark is [1-9].* of 64\.0 KB/);
    await page.see(rowsOf("Outside malloc"), ["undeleted embind Tile3"]);
    await page.placeOf(".map .liveBlocks");
    await page.choose("What to plot", "undeleted embind Tile");
    await page.see(".legend", ["undeleted embind Tile3"]);

    await page.click("Retainers");
    for (const tree of ["dominator", "shortest path"]) {
      await page.click(tree);
      await page.click("makePixels(unsigned long), 39.1 KB");
      await page.see(".steps code", [
        "static scene",
        /Circle, 200 bytes/,
        /^\+0x4 → makePixels.*40,000 bytes/,
      ]);
      await page.go(-1);
    }
  },

  async "of several blocks with one name, the one that is clicked opens"(open) {
    const page = await open(await leaksReport(), { view: "retainers" });
    for (const [size, total, caller] of [
      [30, "300 B", "lose_label"],
      [100, "1,000 B", "trade"],
    ]) {
      await page.click(`take, ${total}`);
      await page.see(".steps code", ["(unreachable)", new RegExp(`^take, ${size} bytes`)]);
      await page.reload();
      await page.see(".places", caller);
      await page.click("all", ".breadcrumb button");
      await page.see(".steps", []);
    }
  },

  async "the retainers of a range are its blocks, or say why not"(open) {
    const page = await open(await leaksReport(), { view: "retainers", from: 2, at: 5 });
    await page.see(".note", "between cycle:2 and cycle:5 and are still live at end");
    await page.seeBox(`append, ${203 + 204 + 205} B`);
    await page.seeBox("lose_icon, 150 B");
    await page.drop(await recordLeaks(3, "short.emheap"), await leaks());
    await page.see(".note", /all the blocks at end, because those of \S+ cannot be matched/);
  },
};

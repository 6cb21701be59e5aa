// The flame graph, the treemap, the functions, the source and the memory map.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { threadsApp } from "../helpers/apps.js";
import { build, newFolder, PROGRAMS, ROOT } from "../helpers/build.js";
import { assertBadInput, exported, record } from "../helpers/cli.js";
import { CURRENT_LINE, leaks, leaksReport, reportOn, rowsOf, SCOPE } from "./support/reports.js";

export default {
  async "a stack that grows is not cancelled by a sibling that shrinks"(open) {
    const page = await open(await leaksReport(), { from: 1, at: 10, filter: "trade" });
    await page.see(SCOPE, "0 B live900 B grew 900 B shrank");
    await page.seeBox("trade, 900 B");
    await page.click("bottom-up");
    await page.seeBox("take, 900 B");
    await page.press("2");
    await page.seeBox("take, 900 B");
    await page.click("file");
    await page.seeBox("all, 900 B");
    await page.press("3");
    await page.see(rowsOf("Functions"), /^trade report.c0 B0 B900 B900 B900 B900 B$/m);
    await page.click("take");
    await page.see(CURRENT_LINE, /^\+900 B −900 B\d+FRAME static void \*take/);
  },

  async "zoom, direction, metrics and folding"(open) {
    const page = await open(await leaksReport(), { view: "treemap" });
    await page.click("append, 2.01 KB");
    await page.see(".breadcrumb", ["allmainappend"]);
    await page.click("main", ".breadcrumb button");
    await page.see(".breadcrumb", ["allmain"]);

    await page.press("1");
    await page.seeFocus(/^all/);
    await page.choose("Metric", "total-blocks");
    await page.click("bottom-up");
    await page.seeBox("take, 40");
    await page.click("", ".controls input");
    await page.seeBox("calloc, 40");
    await page.focus(".flame button", "all, 80");
    await page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowLeft", "Enter");
    await page.see(".breadcrumb", ["allcalloctaketrade"]);
    await page.see(".details", "30 total blocks");
  },

  async "one filter narrows every view"(open) {
    const page = await open(await leaksReport(), { view: "functions", at: 5 });
    await page.press("/", ..."lose.i");
    await page.see(SCOPE, "250 B live");
    await page.see(".legend li", /^lose_icon250 B/);
    await page.click("Function");
    await page.see(rowsOf("Functions"), [/^lose_icon/, /^main/]);
    await page.see(rowsOf("Block sizes"), ["≥ 32 B250 B"]);
  },

  async "heaps and threads"(open) {
    let page = await open(await leaksReport());
    await page.choose("Heap", "glyphs");
    await page.seeBox("add_glyph, 70 B");
    page = await open(await reportOn(await record(await threadsApp())), { filter: "^make$" });
    await page.choose("Thread", "main thread");
    await page.see(SCOPE, "777 B live");
  },

  async "a hotkey file of a -g build says why it has no source"(open) {
    const page = await open(await reportOn(await exported(await leaks(), "a.speedscope.json")));
    await page.click("append, 2.01 KB");
    await page.click("Source of append");
    await page.see(".view", /keep no line for each wasm call.*downloadSnapshot\("recording"\)/);
    assert.doesNotMatch((await page.texts(".view"))[0], /link with -g/i);
  },

  async "markup stays text, and bare profiles give a sensible page"(open) {
    const app = await build("markup.c", { flags: ["-O0", "-g"] });
    const file = await record(app, [], "<i>a.emheap");
    let page = await open(await reportOn(file), { view: "source" });
    await page.see(".listing", "</script><img src=x onerror=\"document.title='taken'\">");
    await page.press("1");
    await page.seeBox("</script><img src=x onerror=alert(1)>, 1,000 B");
    await page.focus("[role=slider]");
    await page.press("Home");
    await page.see(SCOPE, "At </script><b>bold</b>");
    await page.see("img", []);
    await page.see("title", ["<i>a.emheap · emheap"]);

    page = await open(await reportOn(file, ["--no-sources"]), { view: "source" });
    await page.see(".view", "made with --no-sources");

    const nonsense = { at: 99, metric: "x", zoom: "[1", span: "9-1", sort: "x", tree: "x" };
    page = await open(await reportOn(await record(app, ["empty"])), nonsense);
    const words = [
      ...Array(3).fill("nothing here"),
      "no source lines",
      "never yet used",
      "no heap graph",
    ];
    for (const [i, each] of words.entries()) {
      await page.press(`${i + 1}`);
      await page.see(`.tabs button:nth-child(${i + 1})[aria-current=true]`, /./);
      await page.see(".view", each);
    }
  },

  async "a report carries no file from outside its source roots"(open) {
    const root = newFolder();
    symlinkSync(`${PROGRAMS}/report.c`, `${root}/report.c`);
    const page = await open(await reportOn(await leaks(), ["--source-root", root]), {
      view: "source",
    });
    await page.see(".view", "report.c is missing");
    const out = ["--out", `${root}/a.html`];
    await assertBadInput(
      ["report", await leaks(), ...out, "--source-root", `${root}/no`],
      /no such file or folder/,
    );
    await assertBadInput(["report", `${ROOT}package.json`, ...out], /not a heap profile/);
  },
};

// The report, in real Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once as eventFrom } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { downloadFrom } from "../../scripts/browser.js";
import { buildGraphApp, cyclesApp, libraryApp, steady, threadsApp } from "../helpers/apps.js";
import { chromium } from "../helpers/browsers.js";
import { build, newFolder, PROGRAMS, ROOT } from "../helpers/build.js";
import { assertBadInput, CLI, once, record, succeedWith } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { Profile, parseJson, placeOf } from "../helpers/profile.js";

const see = expect.configure({ timeout: 30_000 });

async function reportOn(file, flags = ["--source-root", PROGRAMS]) {
  const out = `${newFolder()}/report.html`;
  await succeedWith(["report", file, "--out", out, ...flags]);
  return pathToFileURL(out).href;
}

const steadyReport = once(async () => reportOn(await steady()));

/** Fails the test on an error in the page, or on a request for anything but the page. */
async function open(t, url, fragment = "") {
  const page = await (await chromium()).newPage({ viewport: { width: 1024, height: 900 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  t.after(async () => {
    const overflows = await page.evaluate("document.documentElement.scrollWidth > innerWidth");
    await page.close();
    assert.deepEqual([problems, overflows], [[], false]);
  });
  await page.goto(`${url}#${fragment}`);
  return page;
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const scopeOf = (page) => page.getByLabel("Selection");
const rowsOf = (page, table) => page.getByRole("table", { name: table }).locator("tbody tr");

/** Presses a view's key, from 1 to 6, and waits until that view has replaced the one before. */
async function showView(page, key) {
  await page.keyboard.press(key);
  await see(page.locator(".tabs button").nth(key - 1)).toHaveAttribute("aria-current", "true");
}

test("from the verdict to the line of code", async (t) => {
  const page = await open(t, await steadyReport());
  const summary = page.getByLabel("Summary");
  await see(summary).toContainText(/This is a leak.*Live at the end49.0 KB.*16 bytes a cycle/);
  await summary
    .getByRole("button", { name: `lose (${placeOf("cycles.c", "void *lose")})` })
    .click();
  await see(page.locator(".listing [aria-current=true]")).toContainText(
    /^160 B\d+FRAME static void \*lose/,
  );
  await page.reload();
  await see(page.locator(".listing [aria-current=true]")).toContainText("*lose");
});

test("a drag diffs a range, and every view follows", async (t) => {
  const page = await open(t, await steadyReport());
  await page.getByRole("slider").waitFor();
  const box = await page.locator(".u-over").boundingBox();
  await page.mouse.move(box.x + 1, box.y + 50);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 1, box.y + 50, { steps: 3 });
  await page.mouse.up();
  // Nine cycles lose 16 bytes each, and churn 5,000.
  await see(scopeOf(page)).toContainText(
    /From cycle:1 .*\+144 B live44.1 KB allocated 43.9 KB freed/,
  );
  await see(button(page, "lose, 144 B")).toBeVisible();
  await button(page, "freed").click();
  await see(button(page, "churn, 43.9 KB")).toBeVisible();
  await page.keyboard.press("3");
  await see(rowsOf(page, "Functions").first()).toHaveText(/^lose cycles.c\+144 B\+144 B144 B0 B$/);
  await see(rowsOf(page, "Block sizes")).toHaveText(["≥ 16 B+144 B"]);
  await page.keyboard.press("4");
  await see(page.locator(".listing [aria-current=true]")).toContainText("+144 B");

  await page.mouse.click(box.x + 1, box.y + 50);
  await see(scopeOf(page)).toContainText(/^At cycle:1 /);
  for (const key of ["ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight"])
    await page.getByRole("slider").press(key);
  await see(scopeOf(page)).toContainText(/From cycle:2 .* to cycle:4 .*\+32 B/);
});

test("zoom, direction, metrics and folding", async (t) => {
  const page = await open(t, await steadyReport(), "view=treemap");
  await button(page, "fill_cache, 48.8 KB").click();
  await see(page.getByLabel("Zoom")).toHaveText("allmainone_cyclefill_cache");
  await page.getByLabel("Zoom").getByRole("button", { name: "main" }).click();
  await see(page.locator(".details")).toContainText("main49.0 KB live");
  await button(page, "file").click();
  await see(page.locator(".treemap button")).toHaveText([/^all/, "cycles.c49.0 KB"]);

  await page.keyboard.press("1");
  await page.getByLabel("Metric").selectOption("total-blocks");
  await button(page, "bottom-up").click();
  await see(page.locator(".flame button").nth(1)).toHaveAccessibleName("churn, 500");
  await page.getByLabel("Fold libraries").uncheck();
  await button(page, "all, 610").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"])
    await page.keyboard.press(key);
  await see(page.getByLabel("Zoom")).toHaveText("allmallocfill_cache");
  await see(page.locator(".details")).toContainText("100 total blocks");
});

test("one filter narrows every view, and the export", async (t) => {
  const page = await open(t, await steadyReport(), "view=functions&at=5");
  await page.getByRole("table", { name: "Functions" }).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("^LOSE");
  await see(scopeOf(page)).toContainText("80 B live");
  await see(page.locator(".legend li").first()).toHaveText("lose80 B");
  await button(page, "Function").click();
  await see(rowsOf(page, "Functions")).toHaveText([/^lose/, /^main/, /^one_cycle/]);
  await see(rowsOf(page, "Block sizes")).toHaveText(["≥ 16 B80 B"]);

  const exported = async (format) =>
    (await downloadFrom(page, () => page.getByLabel("Export").selectOption(format))).path();
  assert.equal(new Profile(readFileSync(await exported("speedscope"))).total(), 80);
  assert.deepEqual(
    parseJson(readFileSync(await exported("PerfView"))).Samples.map((s) => s.Metric),
    [80],
  );
  assert.equal((await pprofTop(await exported("pprof"))).get("lose").all, 80);
});

test("the memory map and the retainers", async (t) => {
  const app = await buildGraphApp("-O2");
  writeFileSync(
    `${app.folder}/a.mjs`,
    "export default (app, { cycle }) => { if (cycle === 1) app.build(10); new app.Tile(); };",
  );
  await succeedWith("run app.js --scenario a.mjs --cycles 3 --out a.emheap".split(" "), {
    cwd: app.folder,
  });
  const page = await open(t, await reportOn(`${app.folder}/a.emheap`), "view=memory");
  await see(rowsOf(page, "Accounts").filter({ hasText: /C stack|unexplained/ })).toHaveText([
    /\D64\.0 KB/,
    /[^\d,.]0 B/,
  ]);
  await see(page.getByText(/C stack's high-water mark is [1-9].* of 64\.0 KB/)).toBeVisible();
  await see(rowsOf(page, "Outside malloc")).toHaveText(["undeleted embind Tile3"]);
  await see(
    page.getByRole("img", { name: "by address" }).locator(".liveBlocks").first(),
  ).toBeVisible();
  await page.getByLabel("What to plot").selectOption("undeleted embind Tile");
  await see(page.locator(".legend")).toHaveText("undeleted embind Tile3");

  await button(page, "Retainers").click();
  for (const tree of ["dominator", "shortest path"]) {
    await button(page, tree).click();
    await button(page, "makePixels(unsigned long), 39.1 KB").click();
    await see(page.getByLabel("Path").locator("code")).toHaveText([
      /^static scene$/,
      /Circle, 200 bytes/,
      /^\+0x4 → makePixels.*40,000 bytes/,
    ]);
    await page.goBack();
  }
  await button(page, "Source").click();
  await see(page.locator(".explorer")).toContainText("is missing");
});

test("heaps and threads", async (t) => {
  const pools = await open(t, await reportOn(await record(await build("pools.c"))));
  await pools.getByLabel("Heap").selectOption("glyphs");
  await see(button(pools, "take, 75 B")).toBeVisible();
  const threads = await open(t, await reportOn(await record(await threadsApp())), "filter=^make$");
  await threads.getByLabel("Thread", { exact: true }).selectOption("main thread");
  await see(scopeOf(threads)).toContainText("777 B live");
});

test("dropped files: two from the hotkey, and one that is no profile", async (t) => {
  const page = await open(t, await steadyReport());
  await scopeOf(page).waitFor();
  const drop = (files) =>
    page.evaluate((list) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text, lastModified] of list)
        dataTransfer.items.add(new File([text], name, { lastModified }));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    }, files);
  await drop([["cat.png", "not a profile", 0]]);
  await see(page.getByRole("alert")).toContainText("Cannot read cat.png: it is not a heap profile");
  await see(scopeOf(page)).toContainText("49.0 KB");

  const text = async (count) =>
    readFileSync(await record(await cyclesApp(), ["steady", count], "a.speedscope.json"), "utf8");
  await drop([
    ["new.json", await text(7), 2],
    ["old.json", await text(2), 1],
  ]);
  await see(scopeOf(page)).toContainText("From old.json to new.json:+80 B");
  await see(page.getByLabel("Summary")).toContainText("+80 Blose");
  for (const key of "23456") await showView(page, key);
  await see(page.getByRole("alert")).toHaveCount(0);
});

test("markup stays text, and bare profiles give a sensible page", async (t) => {
  const app = await build("markup.c", { flags: ["-O0", "-g"] });
  const file = await record(app, [], "<i>a.emheap");
  const page = await open(t, await reportOn(file), "view=source");
  await see(page.locator(".listing")).toContainText(
    "</script><img src=x onerror=\"document.title='taken'\">",
  );
  await page.keyboard.press("1");
  await see(button(page, "</script><img src=x onerror=alert(1)>, 1,000 B")).toBeVisible();
  await page.getByRole("slider").press("Home");
  await see(scopeOf(page)).toContainText("At </script><b>bold</b>");
  assert.deepEqual(
    [await page.locator("img").count(), await page.title()],
    [0, "<i>a.emheap · emheap"],
  );

  const without = await open(t, await reportOn(file, ["--no-sources"]), "view=source&theme=dark");
  await see(without.locator(".explorer")).toContainText("made with --no-sources");
  await see(without.locator("html")).toHaveAttribute("data-theme", "dark");

  const empty = await open(
    t,
    await reportOn(await record(app, ["empty"])),
    "at=99&metric=x&zoom=[1",
  );
  for (const [key, words] of Object.entries({
    1: "nothing here",
    2: "nothing here",
    3: "nothing here",
    4: "no source lines",
    5: "never yet used",
    6: "no heap graph",
  })) {
    await scopeOf(empty).waitFor();
    await showView(empty, key);
    await see(empty.locator(".explorer")).toContainText(words);
  }
});

test("the summary says how much is in stacks that lack wasm frames", async (t) => {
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
  const file = `${newFolder()}/heap.PerfView.json`;
  writeFileSync(file, JSON.stringify({ Samples }));
  const page = await open(t, await reportOn(file));
  await see(page.locator(".caveat")).toHaveText([/^321 B is in stacks that were cut short/]);
});

test("caveats stand in the summary", async (t) => {
  const app = await build("cycles.c", { options: "sample=1KB:stacks=engine" });
  const page = await open(t, await reportOn(await record(app, ["clean", 3])));
  await see(page.locator(".caveat")).toHaveText([
    /figures are estimates/,
    /came from the JS engine/,
  ]);
});

test("a report carries no file from outside its source roots", async (t) => {
  const root = newFolder();
  symlinkSync(`${PROGRAMS}/cycles.c`, `${root}/cycles.c`);
  const file = await record(await cyclesApp(), ["steady", 1]);
  const page = await open(t, await reportOn(file, ["--source-root", root]), "view=source");
  await see(page.locator(".explorer")).toContainText("cycles.c is missing");
  await assertBadInput(
    ["report", file, "--out", `${root}/a.html`, "--source-root", `${root}/no`],
    /no such file or folder/,
  );
  await assertBadInput(
    ["report", `${ROOT}package.json`, "--out", `${root}/a.html`],
    /not a heap profile/,
  );
});

test("run --live serves the page, and it follows the app", async (t) => {
  const app = await libraryApp();
  const scenario = `import { once } from "node:events";
    export default async (app) => { await once(process.stdin, "data"); app._leak(100); };`;
  writeFileSync(`${app.folder}/a.mjs`, scenario);
  const child = spawn(
    process.execPath,
    [CLI, ..."run app.js --scenario a.mjs --cycles 2 --out a.emheap --live".split(" ")],
    { cwd: app.folder },
  );
  t.after(() => child.kill());
  const [line] = await eventFrom(createInterface(child.stderr), "line");
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(line);
  const page = await open(t, url);
  for (const text of [":0 B live", ":100 B live"]) {
    await see(scopeOf(page)).toContainText(text);
    child.stdin.write("\n");
  }
  await see(page.locator(".badge")).toHaveText("ended");
  await see(scopeOf(page)).toContainText(":200 B live");
  const [response] = await eventFrom(
    get(url, { headers: { host: "example.test:80" } }),
    "response",
  );
  assert.equal(response.resume().statusCode, 403);
  child.kill("SIGINT");
  assert.deepEqual(await eventFrom(child, "exit"), [0, null]);
});

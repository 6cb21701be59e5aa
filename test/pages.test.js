// Workers, several instances and running out of memory, in Chromium.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { downloadFrom, launchChromium, pressHotkey } from "../scripts/browser.js";
import { build, PROGRAMS, ROOT, succeed } from "./helpers/build.js";
import { AS_MODULE } from "./helpers/engines.js";
import { countDownloads, openPage, whenReady, writePage } from "./helpers/pages.js";
import { Profile } from "./helpers/profile.js";

let chromium;
before(async () => {
  chromium = await launchChromium();
});
after(() => chromium.close());

const profileOf = async (download) => new Profile(readFileSync(await download.path()));

test("one import gives a page the hotkey and downloads of its own worker", async (t) => {
  const app = await build("library.c", { flags: ["-O2", ...AS_MODULE] });
  cpSync(`${ROOT}js`, `${app.folder}/emheap`, { recursive: true });
  writeFileSync(
    `${app.folder}/worker.js`,
    `importScripts("app.js");
    const loading = create();
    onmessage = async ({ data }) => {
      const app = await loading;
      if (data === "download") app.emheap.downloadSnapshot();
      else postMessage(app._leak(data));
    };`,
  );
  writePage(
    app,
    `<script type="module">
      import "./emheap/page/index.js";
      window.messages = 0;
      window.worker = new Worker("worker.js");
      worker.onmessage = () => { messages++; document.title = "ready"; };
      worker.postMessage(Number(location.search.slice(1)));
    </script>`,
  );
  const context = await chromium.newContext();
  const { page, url } = await openPage(t, context, app.folder, "?1111");
  const otherTab = await context.newPage();
  await otherTab.goto(`${url}?2222`);
  await Promise.all([whenReady(page), whenReady(otherTab)]);

  assert.equal((await profileOf(await pressHotkey(page))).total(), 1111);
  assert.equal((await profileOf(await pressHotkey(otherTab))).total(), 2222);
  const own = await downloadFrom(page, () => page.evaluate('worker.postMessage("download")'));
  assert.equal((await profileOf(own)).total(), 1111);
  assert.equal(await countDownloads(page, () => page.keyboard.press("Control+Shift+H")), 1);
  assert.equal(await page.evaluate("messages"), 1);
});

test("twenty instances keep apart, the hotkey covers them, and none stays alive", async (t) => {
  const flags = ["-O2", ...AS_MODULE, "-sEXPORTED_RUNTIME_METHODS=HEAPU8"];
  const app = await build("library.c", { flags, options: "banner=false" });
  const inNode = await succeed(process.execPath, [
    "--expose-gc",
    `${PROGRAMS}/instances.cjs`,
    app.script,
  ]);
  assert.equal(inNode.stdout, "0\n");

  writePage(app, '<script src="app.js"></script>');
  const { page } = await openPage(t, chromium, app.folder);
  await page.evaluate(async () => {
    window.apps = await Promise.all(Array.from({ length: 20 }, () => create()));
    window.memories = apps.map((app) => new WeakRef(app.HEAPU8.buffer));
    for (const [i, app] of apps.entries()) app._leak(1000 + i);
    apps.length = 3;
  });
  const aliveAfterCollecting = async () => {
    for (let i = 0; i < 3; i++) await page.requestGC();
    return page.evaluate(() => memories.filter((memory) => memory.deref()).length);
  };
  assert.equal(await aliveAfterCollecting(), 3);
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  assert.equal(await countDownloads(page, () => page.keyboard.press("Control+Shift+H")), 3);
  const profiles = await Promise.all(downloads.slice(0, 3).map(profileOf));
  assert.deepEqual(profiles.map((profile) => profile.total()).sort(), [1000, 1001, 1002]);
  await page.evaluate("apps.length = 0");
  assert.equal(await aliveAfterCollecting(), 0);
});

for (const [name, flags] of Object.entries({
  "the main thread": [],
  "a pthread": ["-pthread", "-sPROXY_TO_PTHREAD"],
})) {
  test(`when ${name} runs out of memory, the page downloads the profile`, async (t) => {
    const app = await build("out_of_memory.cpp", { flags: ["-O2", ...AS_MODULE, ...flags] });
    writePage(
      app,
      `<script src="app.js"></script><script>
        function fill(listener) {
          window.settings = { arguments: ["fill"], preRun: () => emheap.on("out-of-memory", listener) };
          create(settings).catch(() => {});
        }
      </script>`,
    );
    const { page, lines } = await openPage(t, chromium, app.folder);
    const download = await downloadFrom(page, () =>
      page.evaluate("fill(() => { window.kept = emheap; })"),
    );
    const held = (await profileOf(download)).under(/fill;operator new/);
    assert.ok(held > 10_000_000);
    assert.ok(lines.some((line) => /Out of memory: a request for 100000 bytes/.test(line)));
    assert.equal((await profileOf(await pressHotkey(page))).under(/fill;operator new/), held);

    await page.reload();
    const declined = await countDownloads(page, async () => {
      await page.evaluate(
        'fill((event) => { window.kept = emheap; event.preventDefault(); document.title = "ready"; })',
      );
      await whenReady(page);
    });
    assert.equal(declined, 0);
  });
}

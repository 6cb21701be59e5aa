import assert from "node:assert/strict";
import { downloadFrom, pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { AS_MODULE, build } from "../helpers/build.js";
import { eventually } from "../helpers/eventually.js";
import { expectDownloads, openPage, profileOf, whenReady, writePage } from "../helpers/pages.js";
import { testVariants } from "../helpers/variants.js";

testVariants(
  "a page downloads the profile when it runs out of memory",
  { thread: { test: ["on the main thread"], matrix: ["on a pthread"] } },
  async ({ thread }, t) => {
    const flags = thread === "on a pthread" ? ["-pthread", "-sPROXY_TO_PTHREAD"] : [];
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
    const { page, lines } = await openPage(t, await chromium(), app.folder);
    const download = await downloadFrom(page, () =>
      page.evaluate("fill(() => { window.kept = emheap; })"),
    );
    const held = (await profileOf(download)).under(/fill;operator new/);
    assert.ok(held > 10_000_000);
    await eventually(() => assert.match(lines.join(), /Out of memory: a request for 100000 bytes/));
    assert.equal((await profileOf(await pressHotkey(page))).under(/fill;operator new/), held);

    await page.reload();
    await expectDownloads(page, 0, async () => {
      await page.evaluate(
        'fill((event) => { window.kept = emheap; event.preventDefault(); document.title = "ready"; })',
      );
      await whenReady(page);
    });
  },
);

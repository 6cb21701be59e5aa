import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { downloadFrom, launchChromium, pressHotkey } from "../../scripts/browser.js";
import { build } from "../helpers/build.js";
import { AS_MODULE } from "../helpers/engines.js";
import { countDownloads, openPage, whenReady, writePage } from "../helpers/pages.js";
import { Profile } from "../helpers/profile.js";

let chromium;
before(async () => {
  chromium = await launchChromium();
});
after(() => chromium.close());

const profileOf = async (download) => new Profile(readFileSync(await download.path()));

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

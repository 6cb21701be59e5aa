// From a production build in users' browsers, through a server, to the line that leaks.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { browserNamed } from "../helpers/browsers.js";
import { build, newFolder, PROGRAMS } from "../helpers/build.js";
import { ask } from "../helpers/cli.js";
import { eventually } from "../helpers/eventually.js";
import { openPage, whenReady, writePage } from "../helpers/pages.js";
import { startProfileServer } from "../helpers/profile-server.js";
import { BROWSERS, testVariants } from "../helpers/variants.js";

const SOURCE = "shipped_player.c";
const [CACHE_BYTES, CAPTION_BYTES, SAMPLE_BYTES] = [60_000_000, 2000, 512 * 1024];
const [SESSIONS, FRAMES] = [3, 8000];

const LEAK_LINE =
  readFileSync(`${PROGRAMS}/${SOURCE}`, "utf8")
    .split("\n")
    .findIndex((line) => line.includes("// The leak.")) + 1;

testVariants(
  "sessions of a production build upload, and merge names the leaking line",
  { browser: BROWSERS },
  async ({ browser }, t) => {
    const flags = ["-O2", "-g", "-sENVIRONMENT=web", "-sALLOW_MEMORY_GROWTH"];
    const app = await build(SOURCE, { flags, options: "preset=production" });
    const symbols = newFolder();
    renameSync(`${app.folder}/app.emheap-symbols`, `${symbols}/app.emheap-symbols`);
    for (const file of [app.script, app.wasm])
      assert.doesNotMatch(readFileSync(file, "latin1"), /show_caption|shipped_player/);

    const server = await startProfileServer(t);
    writeFileSync(`${app.folder}/next.html`, "");
    writePage(
      app,
      `<script>
      var Module = { postRun() {
        emheap.setLabels({ release: "1.0" });
        window.stopTimer = emheap.uploadEvery("${server.url}", { seconds: 0.1 });
        document.title = "ready";
      } };
      function watch(stage) {
        Module._advance(${FRAMES});
        emheap.setLabels({ stage });
      }
      function watchUntilLeaving(stage) {
        stopTimer();
        emheap.uploadEvery("${server.url}", { seconds: 3600 });
        watch(stage);
      }</script><script src="app.js"></script>`,
    );
    const hasCome = (stage) =>
      server.profiles.some(({ samples }) => samples[0].labels.stage === stage);
    const uploadOf = (stage) =>
      eventually(() => assert.ok(hasCome(stage), "the upload has not come"), 120_000);
    for (let session = 0; session < SESSIONS; session++) {
      const { page, url, lines } = await openPage(t, await browserNamed(browser), app.folder);
      await whenReady(page);
      await page.evaluate(`watch("timer ${session}")`);
      await uploadOf(`timer ${session}`);
      await page.evaluate(`watchUntilLeaving("leaving ${session}")`);
      assert.deepEqual(lines, []);
      await page.goto(`${url}next.html`);
      await uploadOf(`leaving ${session}`);
    }
    assert.deepEqual(server.refusals, []);

    const out = `${newFolder()}/all.emheap`;
    const merged = await ask(["merge", server.folder, "--symbols", symbols, "--out", out]);
    assert.deepEqual([merged.sessions, merged.damaged], [SESSIONS, []]);

    // WebKit's stacks have no places within a function, and so no lines and no inlined functions.
    const hasLines = browser !== "WebKit";
    const [leaking, caching] = hasLines ? ["show_caption", "fill_cache"] : ["advance", "main"];
    const diff = (...flags) => ask(["diff", out, "--from", "halfway", ...flags]);
    assert.deepEqual((await diff("--ignore", leaking)).findings, []);
    const [finding, ...others] = (await diff()).findings;
    assert.ok(finding && others.length === 0);
    if (hasLines) {
      const { name, file, line } = finding.frame;
      assert.deepEqual([name, file.endsWith(SOURCE), line], [leaking, true, LEAK_LINE]);
    }

    // An estimate's variance is its size times the distance between samples.
    const leaked = SESSIONS * 2 * FRAMES * CAPTION_BYTES;
    const totalOf = async (focus) => (await ask(["top", out, "--focus", `^${focus}$`])).total;
    const error = (await totalOf(leaking)) - leaked;
    assert.ok(Math.abs(error) < 6 * Math.sqrt(leaked * SAMPLE_BYTES), `off by ${error}`);
    assert.equal(await totalOf(caching), SESSIONS * CACHE_BYTES);
  },
);

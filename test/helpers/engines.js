// Runs one build under Node, Chromium and Firefox, through programs/matrix_driver.js.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { after, before } from "node:test";
import { launchChromium } from "../../scripts/browser.js";
import { PROGRAMS, succeed } from "./build.js";
import { launchFirefox, openPage, writePage } from "./pages.js";
import { Profile } from "./profile.js";

export const AS_MODULE = ["-sMODULARIZE", "-sEXPORT_NAME=create"];

/** Keeps both browsers open for the tests of one file. */
export function useBrowsers() {
  const browsers = {};
  before(async () => {
    [browsers.Chromium, browsers.Firefox] = await Promise.all([launchChromium(), launchFirefox()]);
  });
  after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));
  return browsers;
}

async function driveInPage(t, browser, app, how) {
  const name = basename(app.script);
  const isModule = name.endsWith(".mjs");
  copyFileSync(`${PROGRAMS}/matrix_driver.js`, `${app.folder}/matrix_driver.js`);
  writePage(
    app,
    `<script src="matrix_driver.js"></script>${isModule ? "" : `<script src="${name}"></script>`}`,
  );
  const { page } = await openPage(t, browser, app.folder);
  return page.evaluate(`(async () => drive(${isModule ? `(await import("./${name}")).default` : "create"}, {
    how: "${how}",
    fetchWasm: async () => (await fetch("app.wasm")).arrayBuffer(),
  }))()`);
}

async function driveInNode(node, app, how) {
  const { stdout } = await succeed(node, [`${PROGRAMS}/drive_in_node.cjs`, app.script, how]);
  return JSON.parse(stdout);
}

/** Calls `check({profile, counters})` in a subtest for each engine. */
export async function inEveryEngine(t, browsers, app, { how = "", newNode = false }, check) {
  for (const engine of ["Node", ...Object.keys(browsers)]) {
    await t.test(engine, { timeout: 120_000 }, async (t) => {
      const { counters, profile } = await (engine === "Node"
        ? driveInNode(newNode ? "node-new" : process.execPath, app, how)
        : driveInPage(t, browsers[engine], app, how));
      assert.deepEqual(
        [counters.stackMismatches, counters.misuses, counters.untrackedBlocks],
        [0, 0, 0],
      );
      check({ counters, profile: new Profile(Buffer.from(profile)) });
    });
  }
}

// Runs a build in one JS engine, through programs/matrix_driver.js.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { browserNamed } from "./browsers.js";
import { assertStackMode, OFFLINE, PROGRAMS, succeed } from "./build.js";
import { openPage, writePage } from "./pages.js";
import { Profile } from "./profile.js";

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
  const parameters = [`${PROGRAMS}/drive_in_node.cjs`, app.script, how];
  return JSON.parse((await succeed(node, parameters, { env: OFFLINE })).stdout);
}

/**
 * Returns the final profile and counters. `engine` is "Node" or a browser's name, and `app` must
 * be linked with AS_MODULE. `stacks` is the mode to expect, if the link was to fall back to another.
 */
export async function runIn(t, engine, app, { how = "", newNode, stacks = app.stacks } = {}) {
  const { counters, profile } = await (engine === "Node"
    ? driveInNode(newNode ? "node-new" : process.execPath, app, how)
    : driveInPage(t, await browserNamed(engine), app, how));
  assertStackMode(counters, stacks);
  assert.deepEqual([counters.misuses, counters.untrackedBlocks], [0, 0]);
  return { counters, profile: new Profile(Buffer.from(profile)) };
}

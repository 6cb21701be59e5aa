// emheap run, on pages in Chromium.
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkApp } from "./support/app.js";
import { appPage, findChromium, LEAKY_SCENARIO } from "./support/browser.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, isList, only } from "./support/expect.js";
import { parseJson } from "./support/formats.js";
import { portFlag } from "./support/link.js";
import { serve } from "./support/server.js";

const cwd = await linkApp([portFlag()], {
  "scenario.mjs": LEAKY_SCENARIO,
  "throws.html": appPage("app.js", "app._take(900); setTimeout(() => { throw new Error('no'); });"),
  "my-browser": `#!/bin/sh\ntouch "$0.started"\nexec "${findChromium()}" "$@"\n`,
});
chmodSync(join(cwd, "my-browser"), 0o755);

// This page needs a script from above its own folder, and the headers that threads need.
mkdirSync(join(cwd, "pages"));
writeFileSync(
  join(cwd, "pages/index.html"),
  appPage("../app.js", "if (crossOriginIsolated) app._take_many(1, 7);"),
);

test("a local page, with --root, --scenario, --browser, --browser-path and --cpu", async () => {
  const flags = "--root . --scenario scenario.mjs --cycles 5 --cpu a.cpuprofile --out a.emheap";
  const browser = ["--browser", "chromium", "--browser-path", join(cwd, "my-browser")];
  await emheap(["run", "pages/index.html", ...flags.split(" "), ...browser], { cwd });
  const limits = ["--max-growth", 0, "--max-live", 0];
  const { checks } = await ask(["check", "a.emheap", ...limits], { cwd, status: 1 });
  assertHas(only(checks, { name: "growth" }), { value: 64, cycles: 4 });
  assertHas(only(checks, { name: "live" }), { value: 7 + 500 + 5 * 64 });
  assertHas(parseJson(readFileSync(join(cwd, "a.cpuprofile"))), { nodes: isList, samples: isList });
  assert.ok(existsSync(join(cwd, "my-browser.started")));
});

test("a URL with no scenario, whose page throws: status 1, and the recording is kept", async () => {
  const url = `${await serve(cwd)}throws.html`;
  await emheap(["run", url, "--out", "b.emheap"], { cwd, status: 1 });
  assertHas(await ask(["top", "b.emheap"], { cwd }), { total: 900 });
});

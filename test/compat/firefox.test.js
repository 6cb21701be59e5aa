// emheap run --browser firefox.
import { test } from "node:test";
import { linkApp } from "./support/app.js";
import { appPage, LEAKY_SCENARIO } from "./support/browser.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas } from "./support/expect.js";
import { portFlag } from "./support/link.js";

test("--browser firefox records a page in Firefox", async () => {
  const cwd = await linkApp([portFlag()], {
    "index.html": appPage("app.js", "if (/Firefox/.test(navigator.userAgent)) app._take(7);"),
    "scenario.mjs": LEAKY_SCENARIO,
  });
  const flags = "--browser firefox --scenario scenario.mjs --cycles 3 --out a.emheap";
  await emheap(["run", "index.html", ...flags.split(" ")], { cwd });
  assertHas(await ask(["top", "a.emheap", "--at", "cycle:3"], { cwd }), {
    total: 7 + 500 + 3 * 64,
    stacks: { 0: { value: 500, frames: { 0: { name: "malloc" }, 1: { name: "take_many" } } } },
  });
});

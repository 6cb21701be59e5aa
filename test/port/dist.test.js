// A link with a checkout whose dist/ is missing or stale says what to run.
import assert from "node:assert/strict";
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertRefused, build, link, ROOT } from "../helpers/build.js";
import { freshCheckout } from "../helpers/install.js";

const usingPortOf = (checkout) => ({ flags: [`--use-port=${checkout}/emheap.py`], options: null });

test("a checkout that has not been built refuses the link", async () => {
  const checkout = await freshCheckout();
  const result = await link("metrics.c", usingPortOf(checkout));
  assertRefused(result, /has not been built\. Run `make` in .* checkout\.$/);
});

test("a link warns only once a source is newer than dist/", async () => {
  const checkout = await freshCheckout();
  const setTime = (path, seconds) => utimesSync(join(checkout, path), seconds, seconds);
  cpSync(join(ROOT, "dist"), join(checkout, "dist"), { recursive: true });
  for (const path of readdirSync(checkout, { recursive: true }))
    setTime(path, path.startsWith("dist") ? 2000 : 1000);
  assert.doesNotMatch((await build("metrics.c", usingPortOf(checkout))).stderr, /emheap:/);

  setTime("src/wasm/module.c", 3000);
  assert.match(
    (await build("metrics.c", usingPortOf(checkout))).stderr,
    /its sources have changed since it was built\. Run `make` in .* checkout\./,
  );
});

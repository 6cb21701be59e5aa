// Where an attached module's wasm frames get their names.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { publishedApp, stackHolding, use } from "../helpers/attach.js";
import { ask, emheap } from "../helpers/cli.js";
import { test } from "../helpers/variants.js";

async function framesOf(app) {
  const { file, stderr } = await use(app, "(await create())._make_image(5);");
  return { names: (await stackHolding(file, 5)).slice(0, 3).join(), stderr };
}

const ONLY_EXPORTS = /^malloc,wasm-function\[\d+\],make_image$/;

test("minified exports get the names that their script has for them", async () => {
  const app = await publishedApp();
  assert.ok(!readFileSync(app.wasm).includes("make_image"));
  assert.match((await framesOf(app)).names, ONLY_EXPORTS);
});

test("a symbol map names the rest, however it was saved, unless it is another build's", async () => {
  const app = await publishedApp(["--emit-symbol-map"]);
  const path = `${app.project}/node_modules/pkg/app.js.symbols`;
  const map = readFileSync(path, "utf8");
  const windows = `\ufeff${map.replaceAll("\n", "\r\n")}`;
  for (const saved of [map, windows, Buffer.from(windows, "utf16le")]) {
    writeFileSync(path, saved);
    assert.equal((await framesOf(app)).names, "malloc,new_pixels,make_image");
  }
  // The same functions in another order, as another link of the same objects may have them.
  const swapped = map.replace(/:(make_image|churn)$/gm, (_, name) =>
    name === "churn" ? ":make_image" : ":churn",
  );
  for (const stale of [`${map}999:more\n`, swapped]) {
    writeFileSync(path, stale);
    const { names, stderr } = await framesOf(app);
    assert.match(names, ONLY_EXPORTS);
    assert.match(
      stderr,
      /app\.js\.symbols is ignored, because it is not the symbol map of this build/,
    );
  }
});

test("embind's classes and methods name their functions", async () => {
  const app = await publishedApp(["-lembind"], { source: "published_classes.cpp" });
  const { file } = await use(
    app,
    `const app = await create(), kept = new app.Canvas(1);
    const open = () => new app.Canvas(1000);
    for (let i = 0; i < 5; i++) { open(); kept.addLayer(77); app.scratch(9); emheap.mark("cycle"); }`,
  );
  for (const [bytes, name] of [
    [5000, "new Canvas"],
    [5 * 77, "Canvas::addLayer"],
    [5 * 9, "scratch"],
  ]) {
    assert.ok((await stackHolding(file, bytes)).includes(name), name);
  }
  const [first] = (await ask(["check", file], 1)).checks[0].findings;
  assert.deepEqual([first.frame.name, first.frame.line], ["open", 2]);
  const { stdout } = await emheap(["top", file]);
  assert.match(stdout, /Canvas\.addLayer \(<eval in app\.js>:\d+\)/);
});
